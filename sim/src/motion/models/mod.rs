//! The ways to move. Each model answers the same questions, and nothing outside this folder and the
//! catalog knows which model an entity has.
//!
//! A new way to move is one file that implements [`MotionModel`], a word in [`Locomotion`], and its
//! variant of [`Model`]. The compiler then names every match that must handle it.

mod air;
mod carried;
mod flight;
mod ground;
mod ship;

use cgf_executive::{BlockId, Time};
use cgf_pdu::Appearance;
use cgf_terrain::{Ground, Terrain};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::activity::{Activity, State};
use super::body::Body;
use super::hull::Hull;
use super::pose::Pose;
use super::reaction::Limits;
use crate::catalog::{Locomotion, PlatformType};
use air::AirModel;
use carried::CarriedModel;
pub(crate) use flight::{FlightModel, GRAVITY_MPS2};
use ground::GroundModel;
pub(crate) use ground::{Deck, RoadContact};
use ship::ShipModel;

/// What follows for drivers, units and scenarios from a type's way to move.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Abilities {
    /// Whether it stands on the ground: it needs a free place, barriers and the arena's edge stop
    /// it, and it stops dead when its fuel runs out.
    pub(crate) is_grounded: bool,
    /// Whether it needs a planned route, as opposed to going straight over whatever is in the way.
    pub(crate) plans_routes: bool,
    /// Whether it can be ordered to keep an altitude.
    pub(crate) keeps_altitude: bool,
    /// Whether it can stay in one place.
    pub(crate) can_stop: bool,
    /// Whether it needs open water, and keeps to the rules of the road at sea.
    pub(crate) floats: bool,
}

/// The questions that every way to move answers.
pub(crate) trait MotionModel {
    /// What the hull can do, here and now.
    fn limits(&self, kind: &PlatformType, state: &State, ground: &Ground, powered: bool) -> Limits;

    /// The hull in three dimensions, given its state in plan and the ground under it.
    fn pose(&self, activity: &Activity, state: State, ground: Ground, time: Time) -> Pose;

    /// The height of the hull's underside in the terrain's datum, at a place whose ground has this height.
    fn height_m(&self, at: DVec2, ground_m: f64, time: Time) -> f64;

    /// Whether the height is changing in a way that the ground does not explain.
    fn is_climbing(&self, time: Time) -> bool;

    /// How much of its range the hull uses in the first seconds of an activity.
    fn range_used_m(&self, activity: &Activity, seconds: f64) -> f64;

    /// When the fuel runs out, counted from the start of the body's activity; nothing if it never does.
    fn seconds_to_empty(&self, body: &Body) -> Option<f64>;

    /// The appearance bits that other simulators see.
    fn appearance(&self, body: &Body, kind: &PlatformType, pose: &Pose) -> Appearance;

    /// Takes up a new place, given as an activity at rest, which the model may set in motion.
    fn place(&mut self, kind: &PlatformType, rest: &mut Activity, terrain: &Terrain, powered: bool);

    /// Follows the start of a new activity, and says whether that changed the model's own motion.
    fn follow(
        &mut self,
        kind: &PlatformType,
        activity: &Activity,
        terrain: &Terrain,
        powered: bool,
    ) -> bool;

    /// Takes the order to keep a height above the ground, or with `is_msl` above sea level.
    fn set_altitude(&mut self, altitude_m: f64, is_msl: bool);
}

/// One entity's motion model. The rare ones are boxed, so that a ground entity stays small.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Model {
    Ground(GroundModel),
    Air(Box<AirModel>),
    Carried(Box<CarriedModel>),
    Flight(Box<FlightModel>),
    Ship(ShipModel),
}

/// Calls a method of whichever model it is, with no dynamic dispatch.
macro_rules! delegate {
    ($self:ident.$method:ident($($argument:ident),*)) => {
        match $self {
            Model::Ground(model) => model.$method($($argument),*),
            Model::Air(model) => model.$method($($argument),*),
            Model::Carried(model) => model.$method($($argument),*),
            Model::Flight(model) => model.$method($($argument),*),
            Model::Ship(model) => model.$method($($argument),*),
        }
    };
}

impl Model {
    pub(crate) fn new(kind: &PlatformType) -> Self {
        match kind.moves {
            Locomotion::Tracked | Locomotion::Wheeled | Locomotion::Foot => {
                Self::Ground(GroundModel::default())
            }
            Locomotion::Ship => Self::Ship(ShipModel {}),
            Locomotion::Rotary | Locomotion::Fixed if kind.flight.is_some() => {
                Self::Flight(Box::new(FlightModel::new(kind)))
            }
            Locomotion::Rotary | Locomotion::Fixed => Self::Air(Box::new(AirModel::new(kind))),
        }
    }

    pub(super) fn carried_by(carrier: BlockId) -> Self {
        Self::Carried(Box::new(CarriedModel { carrier }))
    }

    /// What the entity rides in, if it does.
    pub(crate) fn carrier(&self) -> Option<BlockId> {
        match self {
            Self::Carried(model) => Some(model.carrier),
            Self::Ground(_) | Self::Air(_) | Self::Flight(_) | Self::Ship(_) => None,
        }
    }

    /// The road that the hull is driving on or has stopped on, if its driver keeps to one.
    pub(crate) fn road(&self) -> Option<&RoadContact> {
        match self {
            Self::Ground(model) => model.road.as_deref(),
            Self::Air(_) | Self::Carried(_) | Self::Flight(_) | Self::Ship(_) => None,
        }
    }

    pub(super) fn set_road(&mut self, road: Option<RoadContact>) {
        match self {
            Self::Ground(model) => model.set_road(road),
            Self::Air(_) | Self::Carried(_) | Self::Flight(_) | Self::Ship(_) => {}
        }
    }

    /// The state of an aircraft that has a `flight` table.
    pub(crate) fn flight(&self) -> Option<&FlightModel> {
        match self {
            Self::Flight(model) => Some(model),
            _ => None,
        }
    }

    /// The height that an aircraft is to keep, and whether that is above sea level.
    pub(crate) fn kept_altitude(&self) -> Option<(f64, bool)> {
        match self {
            Self::Air(model) => Some((model.altitude_m, model.is_msl)),
            Self::Flight(model) => Some((model.altitude_m, model.is_msl)),
            Self::Ground(_) | Self::Carried(_) | Self::Ship(_) => None,
        }
    }

    /// Whether it keeps to the ground or to the water, so that barriers and the arena's edge stop it.
    pub(crate) fn is_on_surface(&self) -> bool {
        matches!(self, Self::Ground(_) | Self::Ship(_))
    }

    /// Zero on the ground, more on a bridge and less in a tunnel.
    pub(crate) fn level(&self) -> f64 {
        self.road().map_or(0.0, |road| road.level)
    }

    /// The same as [`Abilities::is_grounded`], for where the type is not at hand. A rider is not.
    pub(crate) fn is_grounded(&self) -> bool {
        match self {
            Self::Ground(_) => true,
            Self::Air(_) | Self::Carried(_) | Self::Flight(_) | Self::Ship(_) => false,
        }
    }
}

impl PlatformType {
    pub(crate) fn abilities(&self) -> Abilities {
        match self.moves {
            Locomotion::Tracked | Locomotion::Wheeled | Locomotion::Foot => ground::ABILITIES,
            Locomotion::Rotary => air::ROTARY_WING,
            Locomotion::Fixed => air::FIXED_WING,
            Locomotion::Ship => ship::ABILITIES,
        }
    }
}

impl Hull {
    /// A type's outline in plan. An aircraft is a point, which other hulls pass through.
    pub(crate) fn of(kind: &PlatformType) -> Self {
        match kind.abilities().is_grounded || kind.abilities().floats {
            true => Self {
                half_length_m: kind.length_m / 2.0,
                half_width_m: kind.width_m / 2.0,
            },
            false => Self::default(),
        }
    }
}

impl MotionModel for Model {
    fn limits(&self, kind: &PlatformType, state: &State, ground: &Ground, powered: bool) -> Limits {
        delegate!(self.limits(kind, state, ground, powered))
    }

    fn pose(&self, activity: &Activity, state: State, ground: Ground, time: Time) -> Pose {
        delegate!(self.pose(activity, state, ground, time))
    }

    fn height_m(&self, at: DVec2, ground_m: f64, time: Time) -> f64 {
        delegate!(self.height_m(at, ground_m, time))
    }

    fn is_climbing(&self, time: Time) -> bool {
        delegate!(self.is_climbing(time))
    }

    fn range_used_m(&self, activity: &Activity, seconds: f64) -> f64 {
        delegate!(self.range_used_m(activity, seconds))
    }

    fn seconds_to_empty(&self, body: &Body) -> Option<f64> {
        delegate!(self.seconds_to_empty(body))
    }

    fn appearance(&self, body: &Body, kind: &PlatformType, pose: &Pose) -> Appearance {
        delegate!(self.appearance(body, kind, pose))
    }

    fn place(
        &mut self,
        kind: &PlatformType,
        rest: &mut Activity,
        terrain: &Terrain,
        powered: bool,
    ) {
        delegate!(self.place(kind, rest, terrain, powered));
    }

    fn follow(
        &mut self,
        kind: &PlatformType,
        activity: &Activity,
        terrain: &Terrain,
        powered: bool,
    ) -> bool {
        delegate!(self.follow(kind, activity, terrain, powered))
    }

    fn set_altitude(&mut self, altitude_m: f64, is_msl: bool) {
        delegate!(self.set_altitude(altitude_m, is_msl));
    }
}
