//! The seeds of a batch, and the shard of its runs that this process makes.

use std::ops::RangeInclusive;

/// The most runs of one batch.
pub const RUNS_MAX: u64 = 1_000_000;

pub type Seeds = RangeInclusive<u64>;

/// Reads `FIRST..LAST`, or `N` for `1..N`.
pub fn parse_seeds(text: &str) -> Result<Seeds, String> {
    let ends = text.split_once("..").or(text.split_once('-'));
    let (first, last) = ends.unwrap_or(("1", text));
    let number = |text: &str| text.trim().trim_start_matches('=').parse::<u64>();
    match (number(first), number(last)) {
        (Ok(first), Ok(last)) if first <= last && last - first < RUNS_MAX => Ok(first..=last),
        (Ok(_), Ok(_)) => Err(format!("give from 1 to {RUNS_MAX} seeds")),
        _ => Err("give a count, or a range such as 101..200".into()),
    }
}

/// Every `count`th run.
#[derive(Clone, Copy, Debug)]
pub struct Shard {
    index: usize,
    count: usize,
}

impl Shard {
    /// Reads `I/N`. Shard 0 is shard N, so that jobs can be numbered from 0 or from 1.
    pub fn parse(text: &str) -> Result<Self, String> {
        let numbers = text
            .split_once('/')
            .map(|(i, n)| (i.trim().parse(), n.trim().parse()));
        match numbers {
            Some((Ok(index), Ok(count @ 1..))) if index <= count => Ok(Self { index, count }),
            _ => Err("give I/N, such as 2/8, with I at most N".into()),
        }
    }

    /// `I`, from 1, and `N`.
    pub fn numbers(self) -> [usize; 2] {
        [
            if self.index == 0 {
                self.count
            } else {
                self.index
            },
            self.count,
        ]
    }

    /// Whether the shard includes a run, given the run's index from 0 in the whole batch.
    pub fn holds(self, run: usize) -> bool {
        (run + 1) % self.count == self.index % self.count
    }
}
