//! Moving over the ground: on tracks, on wheels or on foot.

use cgf_executive::Time;
use cgf_pdu::Appearance;
use cgf_terrain::{Ground, Terrain};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Abilities, MotionModel};
use crate::catalog::{Damage, Locomotion, PlatformType};
use crate::motion::activity::{Activity, State};
use crate::motion::body::Body;
use crate::motion::pose::Pose;
use crate::motion::reaction::Limits;

pub(super) const ABILITIES: Abilities = Abilities {
    is_grounded: true,
    plans_routes: true,
    keeps_altitude: false,
    can_stop: true,
};

/// The ground gives the hull its height and attitude, so the model has no state of its own.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct GroundModel;

impl MotionModel for GroundModel {
    fn limits(&self, kind: &PlatformType, state: &State, ground: &Ground, powered: bool) -> Limits {
        let power = f64::from(powered);
        let factor = |direction: DVec2| kind.mobility.speed_factor(ground, direction.into());
        Limits {
            greatest_mps: power * kind.top_speed_mps * factor(state.direction),
            least_mps: -(power * kind.reverse_speed_mps * factor(-state.direction)),
            acceleration_mps2: kind.acceleration_mps2,
            braking_mps2: kind.braking_mps2,
            turn_radps: power * kind.turn_rate_radps,
            radius_m: kind.turn_radius_m * f64::from(kind.moves == Locomotion::Wheeled),
        }
    }

    fn pose(&self, activity: &Activity, state: State, ground: Ground, _: Time) -> Pose {
        Pose::grounded(activity, state, ground)
    }

    fn height_m(&self, ground_m: f64, _: Time) -> f64 {
        ground_m
    }

    fn is_climbing(&self, _: Time) -> bool {
        false
    }

    fn range_used_m(&self, activity: &Activity, seconds: f64) -> f64 {
        activity.distance_after_m(seconds)
    }

    fn seconds_to_empty(&self, body: &Body) -> Option<f64> {
        let activity = &body.activity;
        activity
            .travels()
            .then(|| activity.seconds_to_cover(body.range_m))
    }

    fn appearance(&self, body: &Body, kind: &PlatformType, speed_mps: f64) -> Appearance {
        if kind.moves != Locomotion::Foot {
            return body.platform_appearance();
        }
        // A life form has its posture in bits 16 to 19: standing, walking, running or prone.
        let posture = match speed_mps.abs() {
            _ if body.damage == Damage::Destroyed => 5,
            0.0 => 1,
            ..=2.0 => 2,
            _ => 3,
        };
        Appearance(body.damage_appearance().0 | posture << 16)
    }

    fn place(&mut self, _: &PlatformType, _: &mut Activity, _: &Terrain, _: bool) {}

    fn follow(&mut self, _: &PlatformType, _: &Activity, _: &Terrain, _: bool) -> bool {
        false
    }

    fn set_altitude(&mut self, _: f64) {}
}
