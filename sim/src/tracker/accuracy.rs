//! How well dead reckoning has predicted new fixes, in constant memory.

use std::collections::BTreeMap;

use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::track::Track;

/// Errors are counted in bins this factor wide, from `SMALLEST_M` up.
const BIN_FACTOR: f64 = 1.02;
const SMALLEST_M: f64 = 1e-4;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Accuracy(BTreeMap<u16, u64>);

impl Accuracy {
    /// Counts the distance from a new fix to the old one extrapolated to its time, if that moved.
    pub(super) fn compare(&mut self, old: &Track, new: &Track) {
        let elapsed_s = match (old.stamp, new.stamp) {
            (Some(old), Some(new)) if old != new => new.micros_since(old) as f64 / 1e6,
            _ => new.fixed.seconds_since(old.fixed),
        };
        if elapsed_s <= 0.0 || old.velocity_mps(old.fixed) == DVec3::ZERO {
            return;
        }
        let predicted = DVec3::from(old.fix.position_after(elapsed_s));
        let error_m = predicted.distance(new.fix.position_m.into());
        let bin = (libm::log(error_m / SMALLEST_M) / libm::log(BIN_FACTOR)).round();
        *self.0.entry(bin.min(2_000.0) as u16).or_default() += 1;
    }

    /// The median, to 1%.
    pub(super) fn median_m(&self) -> Option<f64> {
        let half = self.0.values().sum::<u64>().div_ceil(2);
        let mut below = 0;
        let (bin, _) = self.0.iter().find(|(_, count)| {
            below += **count;
            below >= half
        })?;
        Some(SMALLEST_M * BIN_FACTOR.powi(i32::from(*bin)))
    }
}
