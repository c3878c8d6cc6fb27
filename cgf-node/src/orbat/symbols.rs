//! The table that says what each symbol becomes.

use anyhow::{Context, ensure};
use cgf_pdu::Force;
use cgf_sim::internal::built_in_names;
use cgf_text::Document;
use cgf_text::table::Table;

use super::model::Item;

pub const BUILT_IN: &str = include_str!("symbols.csv");
const RULES_MAX: usize = 10_000;
const HEADINGS: [&str; 6] = ["symbol", "force", "echelon", "model", "template", "type"];

/// One row of the table. An empty cell matches anything.
struct Rule {
    /// The start of a symbol, in which `*` stands for any one character.
    symbol: String,
    force: Option<Force>,
    echelon: String,
    /// The start of a word of an equipment type, as [`letters`] gives it.
    model: String,
    /// The first numbers of a DIS entity type, any of which may be `*`.
    dis: String,
    /// The types for an item of equipment, and the templates for a unit: the best first, with `|`
    /// between them.
    results: [String; 2],
}

pub struct Symbols {
    rules: Vec<Rule>,
    /// The types, and the templates, that this build has.
    known: [Vec<String>; 2],
}

/// What is looked for.
#[derive(Clone, Copy)]
pub enum Wanted<'a> {
    Type,
    /// A template for this echelon.
    Template(&'a str),
}

/// The names in a row of the table.
pub struct Found<'a> {
    pub best: &'a str,
    /// The first name that this build has.
    pub available: Option<&'a str>,
}

impl Symbols {
    pub fn read(document: &Document) -> anyhow::Result<Self> {
        let table = Table::parse(document.name(), document, &HEADINGS)?;
        ensure!(
            table.rows.len() <= RULES_MAX,
            "{} has more than the limit of {RULES_MAX} rows",
            table.name
        );
        let columns = HEADINGS
            .iter()
            .map(|it| table.column(it))
            .collect::<Result<Vec<_>, _>>()?;
        let (dis, mut rules) = (table.column("dis").ok(), Vec::new());
        for row in &table.rows {
            let [symbol, force, echelon, model, template, kind] =
                std::array::from_fn(|at| row.text(columns[at]));
            let force = Some(force)
                .filter(|it| !it.is_empty())
                .map(str::parse)
                .transpose();
            rules.push(Rule {
                symbol: symbol.to_owned(),
                force: force.with_context(|| table.place(row, columns[1]))?,
                echelon: level(&echelon.to_lowercase()).to_owned(),
                model: letters(model),
                dis: dis.map_or("", |column| row.text(column)).to_owned(),
                results: [kind, template].map(str::to_owned),
            });
        }
        Ok(Self {
            rules,
            known: built_in_names(),
        })
    }

    /// The type or the template in the first row that matches. If that row has neither, the item is
    /// not mapped.
    pub fn look_up(&self, item: &Item, force: Force, wanted: Wanted) -> Option<Found<'_>> {
        let (column, echelon) = match wanted {
            Wanted::Type => (0, item.echelon.as_str()),
            Wanted::Template(echelon) => (1, echelon),
        };
        let words: Vec<_> = item
            .model
            .split(|c: char| !c.is_alphanumeric())
            .take(20)
            .map(letters)
            .collect();
        let tails: Vec<_> = (0..words.len())
            .map(|first| words[first..].concat())
            .collect();
        let rule = self.rules.iter().find(|rule| {
            (!rule.results[column].is_empty() || rule.results[1 - column].is_empty())
                && rule.fits_symbol(&item.origin.symbol)
                && rule.force.is_none_or(|it| it == force)
                && (rule.echelon.is_empty() || rule.echelon == level(echelon))
                && tails.iter().any(|tail| tail.starts_with(&rule.model))
                && rule.fits_dis(&item.dis)
        })?;
        let mut names = rule.results[column].split('|').map(str::trim);
        let is_known = |name: &&str| {
            self.known[column]
                .iter()
                .any(|it| it.eq_ignore_ascii_case(name))
        };
        Some(Found {
            best: names.clone().next().filter(|it| !it.is_empty())?,
            available: names.find(is_known),
        })
    }
}

impl Rule {
    /// A row with a model asks only that the symbol does not contradict it.
    fn fits_symbol(&self, symbol: &str) -> bool {
        let is_lenient = !self.model.is_empty();
        let found = symbol.bytes().chain(std::iter::repeat(b'-'));
        (is_lenient || self.symbol.len() <= symbol.len())
            && self.symbol.bytes().zip(found).all(|(wanted, found)| {
                wanted == b'*'
                    || wanted.eq_ignore_ascii_case(&found)
                    || is_lenient && b"-*".contains(&found)
            })
    }

    fn fits_dis(&self, dis: &str) -> bool {
        let mut found = dis.split('.');
        let mut wanted = self.dis.split_terminator('.');
        wanted.all(|wanted| {
            found
                .next()
                .is_some_and(|found| wanted == "*" || wanted == found)
        })
    }
}

/// The common name of an echelon whose name differs between arms.
fn level(echelon: &str) -> &str {
    match echelon {
        "crew" => "team",
        "detachment" => "platoon",
        "battery" | "troop" => "company",
        "squadron" => "battalion",
        other => other,
    }
}

/// The letters and digits, in lower case, so that `T-72B` holds `t72`.
fn letters(text: &str) -> String {
    let kept = text.chars().filter(|it| it.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}
