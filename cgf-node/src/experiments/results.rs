//! A batch's CSV file: the varied values, `seed`, the measures, and last the `setup`.
//!
//! The setup is a checksum of the files and options. It tells whether rows belong together, and as
//! it comes last, whether a row was written to its end.

use std::cmp::Ordering;
use std::path::Path;

use anyhow::{Context, bail, ensure};
use cgf_text::printable;
use cgf_text::table::{Table, csv_text, has_decimal_comma, unguarded};
use serde::Serialize;
use serde_json::{Map, Value, json};

use super::statistics::Estimate;
use crate::storage::files::read_document;

/// A setup is this letter, which keeps a spreadsheet from reading a number, and eight hex digits.
const SETUP_CHARS: usize = 9;

pub fn setup_name(fingerprint: u32) -> String {
    format!("s{fingerprint:08x}")
}

pub struct Run {
    /// The value of each varied key, as [`plain`] spells it.
    pub values: Vec<String>,
    pub seed: u64,
    pub measures: Vec<Option<f64>>,
}

/// What the runs with one set of values say about one measure.
#[derive(Serialize)]
pub struct SummaryRow<'a> {
    /// The value of each varied key.
    #[serde(flatten)]
    values: Map<String, Value>,
    pub measure: &'a str,
    #[serde(flatten)]
    pub estimate: Estimate,
}

pub struct Results {
    pub keys: Vec<String>,
    pub measures: Vec<String>,
    /// Unknown in a file with no rows.
    pub setup: Option<String>,
    pub runs: Vec<Run>,
}

/// A varied value in the one spelling that survives a spreadsheet: `1.50` is `1.5`.
pub fn plain(value: &str) -> String {
    number(value).map_or_else(|| value.trim().to_owned(), |number| number.to_string())
}

fn number(value: &str) -> Option<f64> {
    value.trim().parse().ok().filter(|it: &f64| it.is_finite())
}

impl Results {
    pub fn read(path: &Path) -> anyhow::Result<Self> {
        let table = Table::parse(
            &path.display().to_string(),
            &read_document(path)?,
            &["seed", "setup"],
        )?;
        let columns = table
            .column("seed")
            .and_then(|seed| Ok((seed, table.column("setup")?)));
        let (seed, setup) = columns.context("this is not the file of a batch")?;
        ensure!(
            seed < setup && setup + 1 == table.header.len(),
            "{}: `setup` must be the last column",
            table.name
        );
        let headings = |range: std::ops::Range<usize>| {
            table.header[range]
                .iter()
                .map(|it| unguarded(it).to_lowercase())
                .collect()
        };
        let mut results = Self {
            keys: headings(0..seed),
            measures: headings(seed + 1..setup),
            setup: None,
            runs: Vec::new(),
        };
        for (index, row) in table.rows.iter().enumerate() {
            let name = row.text(setup).to_lowercase();
            if index + 1 == table.rows.len() && name.len() < SETUP_CHARS {
                tracing::warn!(
                    "{}:{}: this row was cut short, and is left out",
                    table.name,
                    row.line
                );
                break;
            }
            ensure!(
                name.len() == SETUP_CHARS,
                "{}: this is not as a batch wrote it",
                table.place(row, setup)
            );
            let is_unclear =
                |column: &usize| table.decimal_comma && has_decimal_comma(row.text(*column));
            if let Some(column) = (0..seed).find(is_unclear) {
                bail!(
                    "{}: this could be a number or a position; save the file with commas between its cells",
                    table.place(row, column)
                );
            }
            let is_the_same = *results.setup.get_or_insert_with(|| name.clone()) == name;
            ensure!(
                is_the_same,
                "{}: this row is of another batch than the first",
                table.place(row, setup)
            );
            let not_a_seed = || format!("{}: this is not a whole number", table.place(row, seed));
            let measures = (seed + 1..setup).map(|column| table.number(row, column));
            results.runs.push(Run {
                values: (0..seed)
                    .map(|column| plain(unguarded(row.text(column))))
                    .collect(),
                seed: row.text(seed).parse().with_context(not_a_seed)?,
                measures: measures.collect::<Result<_, _>>()?,
            });
        }
        Ok(results)
    }

    /// Takes in the runs of another part of the same batch.
    pub fn merge(&mut self, other: Self) -> anyhow::Result<()> {
        let setups = self.setup.as_ref().zip(other.setup.as_ref());
        ensure!(
            (&self.keys, &self.measures) == (&other.keys, &other.measures)
                && setups.is_none_or(|(a, b)| a == b),
            "its rows come from other files, options or columns"
        );
        self.setup = self.setup.take().or(other.setup);
        self.runs.extend(other.runs);
        self.sort();
        Ok(())
    }

    /// Puts the runs in order of their values and seeds, each once.
    pub fn sort(&mut self) {
        let compare = |(a, b): (&String, &String)| match (number(a), number(b)) {
            (Some(a), Some(b)) => a.total_cmp(&b),
            (x, y) => (x.is_none(), a).cmp(&(y.is_none(), b)),
        };
        self.runs.sort_by(|a, b| {
            let values = a.values.iter().zip(&b.values).map(compare);
            values
                .fold(Ordering::Equal, Ordering::then)
                .then(a.seed.cmp(&b.seed))
        });
        self.runs
            .dedup_by(|a, b| (&a.values, a.seed) == (&b.values, b.seed));
    }

    /// One row of the file.
    pub fn line(&self, run: &Run) -> String {
        let value = |it: &String| number(it).map_or_else(|| csv_text(it), |it| it.to_string());
        let measure = |it: &Option<f64>| it.map(|it| it.to_string()).unwrap_or_default();
        let cells = run.values.iter().map(value).chain([run.seed.to_string()]);
        let cells = cells.chain(run.measures.iter().map(measure));
        let cells: Vec<_> = cells.chain(self.setup.as_deref().map(csv_text)).collect();
        cells.join(",") + "\n"
    }

    /// The whole file.
    pub fn text(&self) -> String {
        let names = |names: &[String]| {
            names
                .iter()
                .map(|it| csv_text(&printable(it)) + ",")
                .collect::<String>()
        };
        let header = format!("{}seed,{}setup\n", names(&self.keys), names(&self.measures));
        self.runs
            .iter()
            .fold(header, |text, run| text + &self.line(run))
    }

    /// A row for each set of values and each measure. The runs must be sorted.
    pub fn summary(&self) -> Vec<SummaryRow<'_>> {
        let mut rows = Vec::new();
        for group in self.groups() {
            for (index, name) in self.measures.iter().enumerate() {
                rows.push(SummaryRow {
                    values: self.values(group),
                    measure: name,
                    estimate: Estimate::of(&sample(group, index)),
                });
            }
        }
        rows
    }

    /// The runs of each set of values. The runs must be sorted.
    pub fn groups(&self) -> impl Iterator<Item = &[Run]> {
        self.runs.chunk_by(|a, b| a.values == b.values)
    }

    /// The value that each varied key has in a group.
    pub fn values(&self, group: &[Run]) -> Map<String, Value> {
        let value = |it: &String| number(it).map_or_else(|| json!(it), |it| json!(it));
        let keys = self.keys.iter().map(|key| printable(key));
        keys.zip(group[0].values.iter().map(value)).collect()
    }
}

/// The values that a measure has in a group of runs.
pub fn sample(group: &[Run], measure: usize) -> Vec<f64> {
    group
        .iter()
        .filter_map(|run| run.measures[measure])
        .collect()
}
