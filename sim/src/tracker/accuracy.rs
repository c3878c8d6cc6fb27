//! How well dead reckoning has predicted new fixes, in constant memory.

use cgf_text::histogram::{Histogram, Scale};
use glam::DVec3;
use serde::{Deserialize, Serialize};

use super::track::Track;

/// The bins that errors are counted in, in metres. Checkpoints store the counts by bin number.
const SCALE: Scale = Scale {
    unit: 1e-4,
    growth: 1.02,
    first_bin: 0,
    last_bin: 2_000,
};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(super) struct Accuracy(Histogram);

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
        self.0.add(SCALE, error_m);
    }

    /// The median, to 1%.
    pub(super) fn median_m(&self) -> Option<f64> {
        self.0.quantile(SCALE, 0.5)
    }
}
