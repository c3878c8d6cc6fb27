//! How far each sender's ground is above ours, as its entities on land show.

use std::collections::{BTreeMap, VecDeque};

use cgf_executive::Time;
use cgf_pdu::EntityId;
use serde::{Deserialize, Serialize};

/// The most senders. Others are taken to have our ground.
const SENDERS_MAX: usize = 10_000;
/// The estimate is the median of this many of the latest heights, so one vehicle on a roof is outvoted.
const SAMPLES: usize = 9;
/// Once it has those, it takes one more in this time.
const PERIOD_S: f64 = 1.0;
/// An estimate is forgotten this long after its last height.
const MEMORY_S: f64 = 600.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Estimate {
    /// Oldest first.
    heights_m: VecDeque<f32>,
    median_m: f32,
    /// The link time of the latest height.
    sampled: Time,
}

/// By site and application, as one number.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct SenderGrounds(BTreeMap<u32, Estimate>);

pub(super) fn sender(id: EntityId) -> u32 {
    u32::from(id.site) << 16 | u32::from(id.application)
}

impl SenderGrounds {
    /// The metres by which the ground of an entity's simulator is above ours, if that is known.
    pub(crate) fn offset_m(&self, id: EntityId) -> Option<f64> {
        Some(self.0.get(&sender(id))?.median_m.into())
    }

    /// Whether the estimate for an entity's simulator has room for another height.
    pub(crate) fn wants(&self, id: EntityId, now: Time) -> bool {
        match self.0.get(&sender(id)) {
            Some(it) => it.heights_m.len() < SAMPLES || now.seconds_since(it.sampled) >= PERIOD_S,
            None => self.0.len() < SENDERS_MAX,
        }
    }

    /// Takes in the height of an entity above our ground.
    pub(crate) fn add(&mut self, id: EntityId, height_m: f64, now: Time) {
        let estimate = self.0.entry(sender(id)).or_default();
        if estimate.heights_m.len() >= SAMPLES {
            estimate.heights_m.pop_front();
        }
        estimate.heights_m.push_back(height_m as f32);
        let mut sorted = Vec::from(estimate.heights_m.clone());
        sorted.sort_by(f32::total_cmp);
        (estimate.median_m, estimate.sampled) = (sorted[sorted.len() / 2], now);
    }

    pub(super) fn expire(&mut self, now: Time) {
        self.0
            .retain(|_, estimate| now.seconds_since(estimate.sampled) < MEMORY_S);
    }
}
