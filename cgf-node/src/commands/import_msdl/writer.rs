//! The tables of the scenario, as text.

use std::collections::HashMap;
use std::fmt::Write;

use cgf_pdu::Force;
use cgf_terrain::Position;
use toml::Value;

use super::orbat::Item;

/// The longest name, which leaves room for a suffix that makes it unique and for its members'
/// numbers.
const NAME_CHARS_MAX: usize = 40;
/// The most levels of headquarters. A unit that lies deeper reports to the lowest level.
const LEVELS_MAX: usize = 7;
const FORMATIONS: [&str; 5] = ["column", "line", "wedge", "vee", "echelon"];

pub struct Writer<'a> {
    items: &'a [Item<'a>],
    pub text: String,
    /// How often each name has been asked for, by the name in lower case.
    names: HashMap<String, usize>,
    /// The names of the headquarters that have been written, by their index among the items.
    headquarters: HashMap<usize, String>,
}

impl<'a> Writer<'a> {
    pub fn new(title: &str, items: &'a [Item<'a>]) -> Self {
        Self {
            items,
            text: format!("version = 1\nname = {}\n", Value::from(title)),
            names: HashMap::new(),
            headquarters: HashMap::new(),
        }
    }

    pub fn terrain(&mut self, center: Position, size_m: f64) {
        let _ = write!(self.text, "\n[terrain]\nkind = \"flat\"\n");
        self.key("center", format!("{center:.5}"));
        self.key("size", size_m);
    }

    /// Writes a unit of this template, or an entity of this type.
    pub fn item(&mut self, item: &Item, kind: &str, force: Force, at: Position) {
        if item.is_unit {
            let parent = self.parent(item, force);
            self.begin("unit", item, force, parent);
            self.key("template", kind);
            let formation = item.formation.to_lowercase();
            if let Some(known) = FORMATIONS.iter().find(|it| formation.contains(*it)) {
                self.key("formation", *known);
            }
        } else {
            self.begin("entity", item, force, None);
            self.key("type", kind);
        }
        self.key("at", format!("{at:.7}"));
        self.key("heading", (item.heading_deg * 10.0).round() / 10.0);
    }

    /// Writes any headquarters above a unit that are not yet written, and returns the name of the
    /// lowest.
    fn parent(&mut self, unit: &Item, force: Force) -> Option<String> {
        let items = self.items;
        let above = std::iter::successors(unit.superior, |it| items[*it].superior);
        let above: Vec<_> = above
            .take_while(|it| items[*it].force == Some(force))
            .collect();
        let mut parent = None;
        for index in above.into_iter().rev().take(LEVELS_MAX) {
            if !self.headquarters.contains_key(&index) {
                let name = self.begin("unit", &items[index], force, parent);
                self.headquarters.insert(index, name);
            }
            parent = self.headquarters.get(&index).cloned();
        }
        parent
    }

    /// Opens an item's table, and returns the name that the item was given.
    fn begin(&mut self, table: &str, item: &Item, force: Force, parent: Option<String>) -> String {
        let name = self.claim(item.name, table);
        let _ = write!(self.text, "\n[[{table}]]\n");
        self.key("name", name.as_str());
        self.key("force", force.to_string());
        if let Some(parent) = parent {
            self.key("parent", parent);
        }
        name
    }

    fn key(&mut self, key: &str, value: impl Into<Value>) {
        let _ = writeln!(self.text, "{key} = {}", value.into());
    }

    /// Returns an unused name that is close to the wanted name, and that a command can refer to.
    fn claim(&mut self, wanted: &str, fallback: &str) -> String {
        let is_break = |c: char| c.is_whitespace() || c.is_control() || "\":#".contains(c);
        let words: Vec<_> = wanted.split(is_break).filter(|it| !it.is_empty()).collect();
        let name: String = words.join("_").chars().take(NAME_CHARS_MAX).collect();
        let mut name = if name.is_empty() {
            fallback.to_owned()
        } else {
            name
        };
        // Names like `A-1` and `A.1` are those of unit A's members and subunits.
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        if stem.len() < name.len() && stem.ends_with(['-', '.']) {
            name.replace_range(stem.len() - 1..stem.len(), "_");
        }
        loop {
            let count = self.names.entry(name.to_lowercase()).or_default();
            *count += 1;
            match *count {
                1 => return name,
                count => name = format!("{name}_{count}"),
            }
        }
    }
}
