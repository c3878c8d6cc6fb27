//! The height of an aircraft: a climb or a descent at one rate, like a turret's slew.

use cgf_terrain::Terrain;
use serde::{Deserialize, Serialize};

use super::activity::Activity;
use super::ramp::Ramp;
use crate::types::VehicleType;

/// The ground is looked at this many seconds ahead, once for each.
const AHEAD_S: u32 = 12;
/// An aircraft climbs as steeply as it must to stay this far above the ground.
const CLEARANCE_M: f64 = 4.0;
/// A change of height that is not worth making.
const LEVEL_M: f64 = 2.0;
/// How fast one with no power comes down.
const SINK_MPS: f64 = 12.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Flight {
    /// Its height in the terrain's datum. Where that is under the ground, it has landed.
    pub(crate) z: Ramp,
    /// The height above the ground that it is to keep.
    pub(crate) altitude_m: f64,
    /// How many metres of its range it burns in a second.
    pub(crate) burn_mps: f64,
}

impl Flight {
    pub(crate) fn new(kind: &VehicleType) -> Self {
        Self {
            z: Ramp::default(),
            altitude_m: kind.altitude_m,
            burn_mps: kind.cruise_speed_mps,
        }
    }

    /// The law of height: the climb that goes with an activity. It keeps its altitude above the
    /// highest ground ahead, or with no rate of climb, comes down.
    pub(crate) fn climb(&self, activity: &Activity, terrain: &Terrain, climb_mps: f64) -> Ramp {
        let ground_m = |t: f64| {
            // Beyond the activity, it is taken to go straight on.
            let end = activity.state_after(t.min(activity.duration_s()));
            let more_s = (t - activity.duration_s()).max(0.0);
            let at = end.position + end.direction * end.speed_mps * more_s;
            terrain.ground(at.into()).z_m
        };
        let now = activity.start;
        let z_m = self.z.value_at(now).max(ground_m(0.0));
        let from = Ramp::fixed(z_m);
        if climb_mps == 0.0 {
            return from.slew(now, -z_m.abs() - 20_000.0, SINK_MPS);
        }
        let (mut highest_m, mut rate_mps) = (ground_m(0.0), climb_mps);
        for t in (1..=AHEAD_S * 2).map(|half| f64::from(half) / 2.0) {
            highest_m = highest_m.max(ground_m(t));
            rate_mps = rate_mps.max((highest_m + CLEARANCE_M - z_m) / t);
        }
        match highest_m + self.altitude_m - z_m {
            change_m if (-LEVEL_M..=0.0).contains(&change_m) => from,
            change_m => from.slew(now, change_m, rate_mps),
        }
    }
}
