//! The table that says what each symbol becomes.

use anyhow::{Context, ensure};
use cgf_pdu::Force;
use cgf_text::table::Table;

use super::orbat::Item;

pub const BUILT_IN: &str = include_str!("symbols.csv");
const RULES_MAX: usize = 10_000;

/// One row of the table. An empty cell matches anything.
struct Rule {
    /// The start of a symbol, in which `*` stands for any one character.
    symbol: String,
    force: Option<Force>,
    echelon: String,
    /// Part of an equipment type, as [`letters`] gives it.
    model: String,
    /// The template that a matching unit gets.
    template: String,
    /// For an item of equipment.
    kind: String,
}

pub struct Symbols(Vec<Rule>);

impl Symbols {
    pub fn read(table: &Table) -> anyhow::Result<Self> {
        ensure!(
            table.rows.len() <= RULES_MAX,
            "{} has more than the limit of {RULES_MAX} rows",
            table.name
        );
        let headings = ["symbol", "force", "echelon", "model", "template", "type"];
        let columns = headings
            .iter()
            .map(|it| table.column(it))
            .collect::<Result<Vec<_>, _>>()?;
        let mut rules = Vec::new();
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
                template: template.to_owned(),
                kind: kind.to_owned(),
            });
        }
        Ok(Self(rules))
    }

    /// The template or the type in the first row that matches. If that row has neither, the item is
    /// not mapped.
    pub fn look_up(&self, item: &Item, force: Force) -> Option<&str> {
        let model = letters(item.model);
        let matches = |rule: &&Rule| {
            let mut pairs = rule.symbol.bytes().zip(item.symbol.bytes());
            rule.symbol.len() <= item.symbol.len()
                && pairs
                    .all(|(wanted, found)| wanted == b'*' || wanted.eq_ignore_ascii_case(&found))
                && rule.force.is_none_or(|it| it == force)
                && (rule.echelon.is_empty() || rule.echelon == level(&item.echelon))
                && model.contains(&rule.model)
        };
        let mut results = self
            .0
            .iter()
            .filter(matches)
            .map(|rule| match item.is_unit {
                true => (&rule.template, &rule.kind),
                false => (&rule.kind, &rule.template),
            });
        let (result, _) = results.find(|(wanted, other)| !wanted.is_empty() || other.is_empty())?;
        Some(result.as_str()).filter(|it| !it.is_empty())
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
