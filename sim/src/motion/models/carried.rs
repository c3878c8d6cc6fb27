//! Riding in a carrier. The rider has a copy of the carrier's activity, and the carrier's pose.

use cgf_executive::{BlockId, Time};
use cgf_pdu::Appearance;
use cgf_terrain::{Ground, Terrain};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::MotionModel;
use crate::catalog::PlatformType;
use crate::motion::activity::{Activity, State};
use crate::motion::body::Body;
use crate::motion::pose::Pose;
use crate::motion::reaction::Limits;

/// A life form's bit for being mounted, and its four bits of posture with their value for sitting.
const MOUNTED: u32 = 1 << 22;
const POSTURE: u32 = 15 << 16;
const SITTING: u32 = 10 << 16;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct CarriedModel {
    pub(super) carrier: BlockId,
}

impl MotionModel for CarriedModel {
    fn limits(&self, kind: &PlatformType, _: &State, _: &Ground, _: bool) -> Limits {
        Limits {
            greatest_mps: 0.0,
            least_mps: 0.0,
            acceleration_mps2: kind.acceleration_mps2,
            braking_mps2: kind.braking_mps2,
            turn_radps: 0.0,
            radius_m: 0.0,
        }
    }

    fn pose(&self, activity: &Activity, state: State, ground: Ground, _: Time) -> Pose {
        Pose::grounded(activity, state, ground)
    }

    fn height_m(&self, _: DVec2, ground_m: f64, _: Time) -> f64 {
        ground_m
    }

    fn is_climbing(&self, _: Time) -> bool {
        false
    }

    fn range_used_m(&self, _: &Activity, _: f64) -> f64 {
        0.0
    }

    fn seconds_to_empty(&self, _: &Body) -> Option<f64> {
        None
    }

    fn appearance(&self, body: &Body, kind: &PlatformType, _: &Pose) -> Appearance {
        Appearance(body.person_appearance(kind, 0.0).0 & !POSTURE | SITTING | MOUNTED)
    }

    fn place(&mut self, _: &PlatformType, _: &mut Activity, _: &Terrain, _: bool) {}

    fn follow(&mut self, _: &PlatformType, _: &Activity, _: &Terrain, _: bool) -> bool {
        false
    }

    fn set_altitude(&mut self, _: f64, _: bool) {}
}
