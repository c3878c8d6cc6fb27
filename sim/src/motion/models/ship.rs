//! Floating. A ship turns only as it makes way, and the shore stops it.

use cgf_executive::Time;
use cgf_pdu::Appearance;
use cgf_terrain::{Ground, Terrain};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Abilities, MotionModel};
use crate::catalog::PlatformType;
use crate::motion::activity::{Activity, State};
use crate::motion::body::Body;
use crate::motion::pose::Pose;
use crate::motion::reaction::Limits;

pub(super) const ABILITIES: Abilities = Abilities {
    is_grounded: false,
    plans_routes: false,
    keeps_altitude: false,
    can_stop: true,
    floats: true,
};

/// The least speeds of a small, a medium and a large wake.
const WAKES_MPS: [f64; 3] = [1.0, 5.0, 11.0];

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct ShipModel {}

impl MotionModel for ShipModel {
    fn limits(&self, kind: &PlatformType, _: &State, _: &Ground, powered: bool) -> Limits {
        let power = f64::from(powered);
        Limits {
            greatest_mps: power * kind.top_speed_mps,
            least_mps: power * -kind.reverse_speed_mps,
            acceleration_mps2: kind.acceleration_mps2,
            braking_mps2: kind.braking_mps2,
            turn_radps: power * kind.turn_rate_radps,
            radius_m: kind.turn_radius_m,
        }
    }

    fn pose(&self, activity: &Activity, state: State, mut ground: Ground, _: Time) -> Pose {
        ground.gradient = [0.0; 2];
        Pose::grounded(activity, state, ground)
    }

    fn height_m(&self, _: DVec2, ground_m: f64, _: Time) -> f64 {
        ground_m
    }

    fn is_climbing(&self, _: Time) -> bool {
        false
    }

    fn range_used_m(&self, activity: &Activity, seconds: f64) -> f64 {
        activity.distance_after_m(seconds)
    }

    fn seconds_to_empty(&self, body: &Body) -> Option<f64> {
        let burns = body.activity.travels() && body.range_m > 0.0;
        burns
            .then(|| body.activity.seconds_to_cover(body.range_m))
            .filter(|it| it.is_finite())
    }

    fn appearance(&self, body: &Body, kind: &PlatformType, pose: &Pose) -> Appearance {
        let wake = WAKES_MPS
            .iter()
            .filter(|mps| pose.state.speed_mps >= **mps)
            .count() as u32;
        Appearance(body.platform_appearance(kind).0 | wake << 7)
    }

    fn place(&mut self, _: &PlatformType, _: &mut Activity, _: &Terrain, _: bool) {}

    fn follow(&mut self, _: &PlatformType, _: &Activity, _: &Terrain, _: bool) -> bool {
        false
    }

    fn set_altitude(&mut self, _: f64, _: bool) {}
}
