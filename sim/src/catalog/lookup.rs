//! The types, munitions and templates that a scenario can use, by name.

use std::ops::Index;
use std::sync::{Arc, LazyLock};

use cgf_pdu::EntityType;
use serde::{Deserialize, Serialize};

use super::munition::{Munition, MunitionDefinition, MunitionIndex};
use super::names::{LaterNames, define, find, put_first};
use super::platform::{Armor, PlatformType, TypeDefinition};
use super::template::{Template, TemplateDefinition};
use crate::text::{Document, KeyError};

/// A type's place in the catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct TypeIndex(u16);

impl TypeIndex {
    pub(crate) fn place(self) -> usize {
        self.0.into()
    }

    pub(crate) fn is_below(self, count: usize) -> bool {
        usize::from(self.0) < count
    }
}

/// What one file defines.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Definitions {
    pub(crate) version: Option<u32>,
    #[serde(rename = "munition")]
    pub(crate) munitions: Vec<MunitionDefinition>,
    #[serde(rename = "type")]
    pub(crate) types: Vec<TypeDefinition>,
    #[serde(rename = "template")]
    pub(crate) templates: Vec<TemplateDefinition>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Catalog {
    pub(super) types: Vec<PlatformType>,
    pub(super) munitions: Vec<Munition>,
    pub(super) templates: Vec<Arc<Template>>,
    pub(super) later: LaterNames,
}

static BUILT_IN: LazyLock<Catalog> = LazyLock::new(|| {
    let text = [
        include_str!("builtin/munitions.toml"),
        include_str!("builtin/types.toml"),
        include_str!("builtin/templates.toml"),
        include_str!("builtin/air_and_sea.toml"),
    ];
    let document = Document::decode("built-in types", text.concat().as_bytes());
    let definitions = document.and_then(|it| it.parse());
    let mut catalog = Catalog::default();
    let extended = catalog.extend(&definitions.expect("every test reads the built-in types"));
    extended.expect("every test checks the built-in types");
    catalog.sealed()
});

impl Catalog {
    /// What is built in, and on top of that what each of these defines, in turn.
    pub(crate) fn new<'a>(
        files: impl IntoIterator<Item = &'a Definitions>,
    ) -> Result<Self, KeyError> {
        BUILT_IN.clone().with(files)
    }

    /// Takes all that it has now for built in.
    fn sealed(mut self) -> Self {
        self.later.note(&self.types);
        self.later.note(&self.munitions);
        self.later.note(&self.templates);
        self
    }

    fn with<'a>(
        mut self,
        files: impl IntoIterator<Item = &'a Definitions>,
    ) -> Result<Self, KeyError> {
        files.into_iter().try_for_each(|file| self.extend(file))?;
        // The first of two equally good matches wins, and that must be the one that won before.
        let (types, munitions) = (
            self.later.others(&self.types),
            self.later.others(&self.munitions),
        );
        self.ordered_as(&types, &munitions)
    }

    /// Puts these types and munitions first, so that indices which another build saved mean the same.
    pub(crate) fn ordered_as(
        mut self,
        types: &[String],
        munitions: &[String],
    ) -> Result<Self, KeyError> {
        let before: Vec<_> = self.munitions.iter().map(|it| it.name.clone()).collect();
        put_first(&mut self.types, types)?;
        put_first(&mut self.munitions, munitions)?;
        for weapon in self.types.iter_mut().flat_map(|it| &mut it.weapons) {
            let moved = find(&self.munitions, &before[usize::from(weapon.munition.0)]);
            weapon.munition = MunitionIndex(moved.expect("none was dropped") as u16);
        }
        Ok(self)
    }

    fn extend(&mut self, file: &Definitions) -> Result<(), KeyError> {
        let heads = file.munitions.iter();
        let heads = heads.map(|it| (it.name.as_str(), it.like()));
        define(
            &mut self.munitions,
            &mut self.later,
            heads,
            |index, _, like| file.munitions[index].resolve(like),
        )?;
        let munition = |name: &str| Ok(MunitionIndex(find(&self.munitions, name)? as u16));
        let heads = file.types.iter();
        let heads = heads.map(|it| (it.name.as_str(), it.like.as_deref()));
        define(&mut self.types, &mut self.later, heads, |index, _, like| {
            file.types[index].resolve(like, munition)
        })?;
        let kind = |name: &str| Ok(self.types[find(&self.types, name)?].name.clone());
        let heads = file.templates.iter().map(|it| (it.name.as_str(), None));
        define(
            &mut self.templates,
            &mut self.later,
            heads,
            |index, known, _| {
                let template = |name: &str| Ok(Arc::clone(&known[find(known, name)?]));
                file.templates[index].resolve(kind, template).map(Arc::new)
            },
        )?;
        for (index, munition) in file.munitions.iter().enumerate() {
            for target in munition.damage.keys().filter(|it| self.find(it).is_err()) {
                let key = format!("munition[{index}].damage.{target}");
                let fault = |cause| KeyError::new(key, format!("no type has this name: {cause}"));
                target.parse::<Armor>().map_err(fault)?;
            }
        }
        Ok(())
    }

    pub(crate) fn find(&self, name: &str) -> Result<TypeIndex, String> {
        Ok(TypeIndex(find(&self.types, name)? as u16))
    }

    pub(crate) fn find_munition(&self, name: &str) -> Result<MunitionIndex, String> {
        Ok(MunitionIndex(find(&self.munitions, name)? as u16))
    }

    pub(crate) fn munitions(&self) -> impl Iterator<Item = &Munition> {
        self.munitions.iter()
    }

    pub(crate) fn template(&self, name: &str) -> Result<&Arc<Template>, String> {
        Ok(&self.templates[find(&self.templates, name)?])
    }

    /// The type that has exactly this DIS type.
    pub(crate) fn exact(&self, dis: EntityType) -> Option<&PlatformType> {
        self.iter().find(|known| known.dis == dis)
    }

    /// The known type of the same kind and domain that is most like a remote entity's.
    pub(crate) fn nearest(&self, dis: EntityType) -> Option<&PlatformType> {
        let related = self.iter().rev();
        let related = related.filter(|t| (t.dis.kind, t.dis.domain) == (dis.kind, dis.domain));
        related.max_by_key(|known| {
            let same_category = known.dis.category == dis.category;
            let same_country = known.dis.country == dis.country;
            (known.dis == dis, same_category, same_country)
        })
    }

    /// The built-in artillery shell, or what has taken its place.
    pub(crate) fn shell(&self) -> MunitionIndex {
        self.find_munition("155mm").expect("it is built in")
    }

    pub(crate) fn iter(&self) -> std::slice::Iter<'_, PlatformType> {
        self.types.iter()
    }

    pub(crate) fn templates(&self) -> impl Iterator<Item = &Template> {
        self.templates.iter().map(Arc::as_ref)
    }
}

/// The names of the built-in types, and those of the built-in templates.
pub fn built_in_names() -> [Vec<String>; 2] {
    [
        BUILT_IN.iter().map(|it| it.name.to_string()).collect(),
        BUILT_IN.templates().map(|it| it.name.clone()).collect(),
    ]
}

/// Whether a name is that of a built-in type that needs water.
pub fn is_built_in_ship(name: &str) -> bool {
    BUILT_IN
        .iter()
        .any(|it| *it.name == *name && it.abilities().floats)
}

impl Index<TypeIndex> for Catalog {
    type Output = PlatformType;

    fn index(&self, index: TypeIndex) -> &PlatformType {
        &self.types[usize::from(index.0)]
    }
}

impl Index<MunitionIndex> for Catalog {
    type Output = Munition;

    fn index(&self, index: MunitionIndex) -> &Munition {
        &self.munitions[usize::from(index.0)]
    }
}

#[cfg(test)]
mod tests {
    use super::super::names::{ENTRIES_MAX, Named};
    use super::super::released;
    use super::*;

    /// What a later release might build in.
    const LATER: &str = r#"
        munition = [{ name = "smoke", like = "155mm", dis = "2.9.225.9.9.0.0", blast = 77 }]
        template = [{ name = "battery", members = ["2 m109"] }]
        type = [
          { name = "m109", like = "m1a1", dis = "1.1.225.4.3.0.0", weapons = [{ munition = "smoke", rounds = 1, reload = "1s" }] },
          { name = "car", like = "hmmwv", dis = "1.1.0.27.0.0.0", mass = 1234 },
        ]"#;
    const FIGURES: &str = "dis = '1.1.225.4.3.0.0', length = 5, width = 2, top_speed = 9, \
        acceleration = 1, braking = 2, turn_rate = 9, fuel = 50, range = 9000";

    fn definitions(text: &str) -> Definitions {
        let document = Document::decode("test", text.as_bytes()).unwrap();
        document.parse().unwrap()
    }

    /// The user's file on the catalog of today, and on that of the later release.
    fn today_and_later(user: &str) -> [Result<Catalog, KeyError>; 2] {
        let mut later = BUILT_IN.clone();
        later.extend(&definitions(LATER)).unwrap();
        [BUILT_IN.clone(), later.sealed()].map(|built_in| built_in.with([&definitions(user)]))
    }

    #[test]
    fn a_users_type_inherits_nothing_from_a_later_one_of_its_name() {
        for name in ["m109", "Car", "howitzer"] {
            let user = format!("type = [{{ name = '{name}', {FIGURES} }}]");
            let [today, later] = today_and_later(&user).map(|catalog| {
                let catalog = catalog.unwrap();
                let own = &catalog[catalog.find(name).unwrap()];
                // A remote entity of its DIS type is still taken for the user's type.
                assert_eq!(catalog.exact(own.dis).unwrap().name, name);
                assert_eq!(catalog.nearest(own.dis).unwrap().name, name);
                assert!(own.weapons.is_empty() && own.mass_kg == 1_000.0);
                format!("{own:?}")
            });
            assert_eq!(today, later);
        }
        assert!(
            today_and_later("type = [{ name = 'car' }]")
                .iter()
                .all(Result::is_err)
        );
    }

    #[test]
    fn a_released_name_or_like_still_inherits() {
        let user = "type = [{ name = 'm1a1', fuel = 7 }, { name = 'car', like = 'car', fuel = 7 }]";
        let [_, later] = today_and_later(user);
        let later = later.unwrap();
        assert!(later[later.find("m1a1").unwrap()].has_turret());
        assert_eq!(later[later.find("car").unwrap()].mass_kg, 1_234.0);
    }

    #[test]
    fn a_users_munition_is_its_own_and_built_in_weapons_keep_theirs() {
        let user = "munition = [{ name = 'smoke', dis = '2.9.225.9.9.0.0', range = 9, speed = 99, hit = [0, 0] }]";
        let [_, later] = today_and_later(user);
        let later = later.unwrap();
        let own = &later[later.find_munition("smoke").unwrap()];
        let class = later.classify(own.dis, Default::default());
        assert_eq!((own.blast_m, later[class.munition].blast_m), (0.0, 0.0));
        let howitzer = &later[later.find("m109").unwrap()];
        assert_eq!(later[howitzer.weapons[0].munition].blast_m, 77.0);
    }

    #[test]
    fn later_entries_take_none_of_a_users_room() {
        let count = ENTRIES_MAX - released::TYPES.split(' ').count();
        let types = (0..count).map(|n| format!("[[type]]\nname = 't{n}'\nlike = 't72'\n"));
        assert!(
            today_and_later(&types.collect::<String>())
                .iter()
                .all(Result::is_ok)
        );
    }

    /// Such a row would also hold for a user's own type of that name.
    #[test]
    fn no_built_in_table_of_damage_names_a_later_type() {
        for target in BUILT_IN.munitions.iter().flat_map(|it| it.damage.keys()) {
            assert!(
                target.parse::<Armor>().is_ok() || PlatformType::is_released(target),
                "{target}"
            );
        }
    }
}
