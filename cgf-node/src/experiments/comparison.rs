//! How each course of action differs from a baseline.
//!
//! Runs with the same seed share their luck, so a difference is taken seed by seed. Its interval is
//! then narrower than that of the difference between two means.

use anyhow::{Context, ensure};
use cgf_text::printable;
use serde::Serialize;
use serde_json::{Map, Value};

use super::results::{Results, Run};
use super::statistics::Estimate;

pub struct Comparison<'a> {
    results: &'a Results,
    /// In order of seed.
    pub baseline: &'a [Run],
}

/// What the pairs of runs say about one measure with one set of values.
#[derive(Serialize)]
pub struct Difference<'a> {
    #[serde(flatten)]
    values: Map<String, Value>,
    pub measure: &'a str,
    #[serde(flatten)]
    estimate: Estimate,
    verdict: &'static str,
}

/// Whether the whole interval of a difference is on one side of 0.
pub fn verdict(difference: &Estimate) -> &'static str {
    match (difference.low, difference.high) {
        (Some(low), _) if low > 0.0 => "higher",
        (_, Some(high)) if high < 0.0 => "lower",
        (Some(0.0), Some(0.0)) => "same",
        _ => "unclear",
    }
}

impl<'a> Comparison<'a> {
    /// The baseline is the first set of values that has each key's first value in `wanted`. The runs
    /// must be sorted.
    pub fn of(results: &'a Results, wanted: &[(String, String)]) -> anyhow::Result<Self> {
        for (key, _) in wanted {
            ensure!(
                results.keys.contains(key),
                "the batch does not vary {}",
                printable(key)
            );
        }
        let fits = |group: &&[Run]| {
            results
                .keys
                .iter()
                .zip(&group[0].values)
                .all(|(key, value)| {
                    let first = wanted.iter().find(|(wanted, _)| wanted == key);
                    first.is_none_or(|(_, wanted)| wanted == value)
                })
        };
        let baseline = results
            .groups()
            .find(fits)
            .context("no run has the baseline's values")?;
        ensure!(
            baseline.len() < results.runs.len(),
            "there is no other set of values to compare with the baseline"
        );
        Ok(Self { results, baseline })
    }

    /// A measure in a group of runs, less the same in the baseline. `None` for the baseline itself.
    pub fn difference(&self, group: &[Run], measure: usize) -> Option<Estimate> {
        let difference = |run: &Run| {
            let twin = self
                .baseline
                .binary_search_by_key(&run.seed, |it| it.seed)
                .ok()?;
            Some(run.measures[measure]? - self.baseline[twin].measures[measure]?)
        };
        let differences: Vec<_> = group.iter().filter_map(difference).collect();
        (group[0].values != self.baseline[0].values).then(|| Estimate::of(&differences))
    }

    /// A row for each other set of values and each measure.
    pub fn differences(&self) -> Vec<Difference<'a>> {
        let mut rows = Vec::new();
        for group in self.results.groups() {
            for (index, measure) in self.results.measures.iter().enumerate() {
                rows.extend(self.difference(group, index).map(|estimate| Difference {
                    values: self.results.values(group),
                    measure,
                    verdict: verdict(&estimate),
                    estimate,
                }));
            }
        }
        rows
    }
}
