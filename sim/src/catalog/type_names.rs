//! DIS entity types in words.

use std::collections::BTreeMap;
use std::sync::LazyLock;

use cgf_pdu::EntityType;

use super::prefix::numbers;

/// The numbers in the prefix of a category, and in the shortest prefix that names a model.
const CATEGORY: usize = 4;
const SUBCATEGORY: usize = 5;
const COUNTRY: usize = 2;
const MUNITION: u8 = 2;
/// A longer name is cut.
const CHARACTERS_MAX: usize = 120;

/// The built-in names. A prefix of up to four numbers has country 0, and holds for every country.
static BUILT_IN: LazyLock<TypeNames> = LazyLock::new(|| {
    let mut names = TypeNames::default();
    let lines = include_str!("builtin/names.tsv").lines();
    for (key, name) in lines.filter_map(|line| line.split_once('\t')) {
        let number = |text: &str| text.parse().expect("a test reads the built-in names");
        match key.strip_prefix("country ") {
            Some(country) => names.add_country(number(country), name),
            None => names.add(&key.split('.').map(number).collect::<Vec<_>>(), name),
        }
    }
    names
});

/// Names from a file of enumerations, which count before the short built-in list.
#[derive(Clone, Debug, Default)]
pub struct TypeNames {
    /// The name of each kind, domain, category, subcategory, specific and extra, by its numbers.
    levels: BTreeMap<Vec<u16>, String>,
    countries: BTreeMap<u16, String>,
}

impl TypeNames {
    /// Names the last number of a prefix.
    pub fn add(&mut self, prefix: &[u16], name: &str) {
        self.levels.insert(prefix.to_vec(), shortened(name));
    }

    /// Names a country. Of a name such as `Germany (DEU)`, only the code is kept.
    pub fn add_country(&mut self, number: u16, name: &str) {
        let code = name.strip_suffix(')').and_then(|it| it.rsplit_once('('));
        let name = code.map_or(name, |(_, code)| code);
        self.countries.insert(number, shortened(name));
    }

    /// How many prefixes have been named.
    pub fn count(&self) -> usize {
        self.levels.len()
    }

    /// The model, such as `155 mm, M795 HE`, or else the category and country, such as `Tank (DEU)`.
    pub fn describe(&self, dis: EntityType) -> String {
        let numbers = numbers(dis);
        let given = numbers
            .iter()
            .rposition(|it| *it != 0)
            .map_or(0, |it| it + 1);
        let mut parts = Vec::<&str>::new();
        for name in (SUBCATEGORY..=given).filter_map(|length| self.level(&numbers[..length])) {
            parts.retain(|earlier| !repeats(name, earlier));
            parts.push(name);
        }
        if !parts.is_empty() {
            return parts.join(", ");
        }
        let country = [self, &BUILT_IN].map(|names| names.countries.get(&dis.country));
        match (self.category(dis), country[0].or(country[1])) {
            (category, _) if dis.country == 0 => category,
            (category, Some(country)) => format!("{category} ({country})"),
            (category, None) => format!("{category} (country {})", dis.country),
        }
    }

    /// The narrowest of the category, the domain and the kind that has a name.
    fn category(&self, dis: EntityType) -> String {
        let own = numbers(dis);
        let mut general = own;
        general[COUNTRY] = 0;
        let wider = self.level(&general[..2]).or(self.level(&general[..1]));
        let wider = wider.unwrap_or("Unknown type");
        let category = match (dis.kind, dis.category) {
            (_, 0) => None,
            (MUNITION, 1) => return format!("{wider}, guided"),
            (MUNITION, 2) => return format!("{wider}, ballistic"),
            (MUNITION, 3) => return format!("{wider}, fixed"),
            _ => self
                .level(&own[..CATEGORY])
                .or(self.level(&general[..CATEGORY])),
        };
        category.unwrap_or(wider).to_owned()
    }

    fn level(&self, prefix: &[u16]) -> Option<&str> {
        let name = self.levels.get(prefix).or(BUILT_IN.levels.get(prefix));
        name.map(String::as_str)
    }
}

fn shortened(name: &str) -> String {
    name.trim().chars().take(CHARACTERS_MAX).collect()
}

/// Whether a model's name has a word of its family's name, and so needs no other.
fn repeats(model: &str, family: &str) -> bool {
    let tells = |word: &&str| word.len() > 3 || word.contains(|it: char| it.is_ascii_digit());
    let mut words = family.split([' ', ',', '(', ')']).filter(tells);
    words.any(|word| word.len() > 1 && model.contains(word))
}
