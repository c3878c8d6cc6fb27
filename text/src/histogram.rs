//! The medians and percentiles that reports give, from any number of values in fixed memory.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// The bins of a [`Histogram`]. Bin `n` is centred on `unit * growth^n`.
#[derive(Clone, Copy, Debug)]
pub struct Scale {
    /// The centre of bin 0.
    pub unit: f64,
    /// Each bin is this many times as wide as the one below it.
    pub growth: f64,
    /// The bin that also counts every smaller value.
    pub first_bin: i32,
    /// The bin that also counts every larger value, and NaN.
    pub last_bin: i32,
}

/// How many values fell in each bin. Give every call on one histogram the same [`Scale`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Histogram(BTreeMap<i32, u64>);

impl Histogram {
    /// Counts a value, which must not be negative.
    #[inline]
    pub fn add(&mut self, scale: Scale, value: f64) {
        let bin = (libm::log(value / scale.unit) / libm::log(scale.growth)).round();
        let bin = (bin.min(scale.last_bin.into()) as i32).max(scale.first_bin);
        *self.0.entry(bin).or_default() += 1;
    }

    /// How many values have been counted.
    pub fn count(&self) -> u64 {
        self.0.values().sum()
    }

    /// The value that `share` of the values are at or below, or `None` if there are no values.
    pub fn quantile(&self, scale: Scale, share: f64) -> Option<f64> {
        let (rank, mut below) = ((share * self.count() as f64).ceil() as u64, 0);
        let (&bin, _) = self.0.iter().find(|&(_, count)| {
            below += count;
            below >= rank
        })?;
        Some(scale.unit * scale.growth.powi(bin))
    }
}
