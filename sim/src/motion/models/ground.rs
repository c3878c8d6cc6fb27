//! Moving over the ground: on tracks, on wheels or on foot.

use cgf_executive::Time;
use cgf_pdu::Appearance;
use cgf_terrain::{Ground, RoadUser, Surface, Terrain};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::{Abilities, MotionModel};
use crate::catalog::{Locomotion, PlatformType};
use crate::motion::activity::{Activity, State};
use crate::motion::appearance::dust;
use crate::motion::body::Body;
use crate::motion::pose::Pose;
use crate::motion::reaction::Limits;

pub(super) const ABILITIES: Abilities = Abilities {
    is_grounded: true,
    plans_routes: true,
    keeps_altitude: false,
    can_stop: true,
    floats: false,
};

/// The ground gives the hull its height and attitude, except on a bridge or in a tunnel.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct GroundModel {
    pub(super) road: Option<Box<RoadContact>>,
}

/// The road under a hull. Its grade and surface count in place of the ground's, whose posts are too far
/// apart to show a road.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct RoadContact {
    /// Zero on the ground, more on a bridge and less in a tunnel.
    pub(crate) level: f64,
    /// The rise per metre ahead.
    pub(crate) grade: f64,
    pub(crate) surface: Surface,
    pub(crate) deck: Option<Deck>,
}

/// The plane of a bridge or of a tunnel's floor.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Deck {
    pub(crate) at: DVec2,
    /// Its height there, in the terrain's datum.
    pub(crate) height_m: f64,
    pub(crate) gradient: DVec2,
}

impl Deck {
    fn height_at_m(&self, at: DVec2) -> f64 {
        self.height_m + self.gradient.dot(at - self.at)
    }
}

impl GroundModel {
    pub(super) fn set_road(&mut self, road: Option<RoadContact>) {
        match (&mut self.road, road) {
            (Some(known), Some(road)) => **known = road,
            (known, road) => *known = road.map(Box::new),
        }
    }

    fn deck(&self) -> Option<&Deck> {
        self.road.as_ref()?.deck.as_ref()
    }
}

impl PlatformType {
    /// The type as the road network sees it, driven by soldiers.
    pub(crate) fn road_user(&self) -> RoadUser {
        let mut user = RoadUser::new(self.mobility.clone());
        (user.mass_kg, user.speed_mps) = (self.mass_kg, self.cruise_speed_mps.max(0.1));
        user.turn_radius_m = self.turning_circle_m();
        user.on_foot = self.moves == Locomotion::Foot;
        user
    }

    /// The radius of its tightest turn; zero if it pivots.
    fn turning_circle_m(&self) -> f64 {
        self.turn_radius_m * f64::from(self.moves == Locomotion::Wheeled)
    }
}

impl MotionModel for GroundModel {
    fn limits(&self, kind: &PlatformType, state: &State, ground: &Ground, powered: bool) -> Limits {
        let power = f64::from(powered);
        let mut ground = *ground;
        if let Some(road) = &self.road {
            (ground.surface, ground.gradient) =
                (road.surface, (state.direction * road.grade).into());
        }
        let factor = |direction: DVec2| kind.mobility.speed_factor(&ground, direction.into());
        Limits {
            greatest_mps: power * kind.top_speed_mps * factor(state.direction),
            least_mps: -(power * kind.reverse_speed_mps * factor(-state.direction)),
            acceleration_mps2: kind.acceleration_mps2,
            braking_mps2: kind.braking_mps2,
            turn_radps: power * kind.turn_rate_radps,
            radius_m: kind.turning_circle_m(),
        }
    }

    fn pose(&self, activity: &Activity, state: State, mut ground: Ground, _: Time) -> Pose {
        if let Some(deck) = self.deck() {
            (ground.z_m, ground.gradient) =
                (deck.height_at_m(state.position), deck.gradient.into());
        }
        Pose::grounded(activity, state, ground)
    }

    fn height_m(&self, at: DVec2, ground_m: f64, _: Time) -> f64 {
        self.deck().map_or(ground_m, |deck| deck.height_at_m(at))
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

    fn appearance(&self, body: &Body, kind: &PlatformType, pose: &Pose) -> Appearance {
        let speed_mps = pose.state.speed_mps;
        if kind.moves == Locomotion::Foot {
            return body.person_appearance(kind, speed_mps);
        }
        let surface = self
            .road
            .as_ref()
            .map_or(pose.ground.surface, |road| road.surface);
        Appearance(body.platform_appearance(kind).0 | dust(kind, surface, speed_mps).0)
    }

    fn place(&mut self, _: &PlatformType, _: &mut Activity, _: &Terrain, _: bool) {
        self.road = None;
    }

    fn follow(&mut self, _: &PlatformType, _: &Activity, _: &Terrain, _: bool) -> bool {
        false
    }

    fn set_altitude(&mut self, _: f64, _: bool) {}
}
