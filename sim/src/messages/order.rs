//! Orders: what an entity can be told to do, who told it, and how that ended.

use cgf_pdu::EntityId;
use cgf_terrain::{Arena, Preference};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::events::{EventData, OrderEnd};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Order {
    /// Come to this speed; negative backs up.
    Speed {
        mps: f64,
    },
    /// Use this rate for speeding up and slowing down.
    Acceleration {
        mps2: f64,
    },
    /// Keep turning, clockwise.
    Turn {
        radps: f64,
    },
    Heading {
        rad: f64,
    },
    /// Drive straight to a point, and stop there unless `through`.
    Goto {
        to: DVec2,
        speed_mps: Option<f64>,
        through: bool,
    },
    /// Reverse in a straight line.
    Back {
        distance_m: f64,
    },
    Route(Box<Itinerary>),
    Halt,
    /// Does nothing. Queued, it tells when the orders before it are over.
    Mark,
    /// Clockwise from the hull's heading.
    Turret {
        rad: f64,
    },
    Gun {
        rad: f64,
    },
    /// Fly this high above the ground, or above sea level.
    Altitude {
        m: f64,
        #[serde(default)]
        is_msl: bool,
    },
    Fly(Vec<Waypoint>),
    Land {
        at: DVec2,
    },
    TakeOff,
    /// Keep a station that is to the right of another aircraft, and ahead of it.
    Wing {
        leader: EntityId,
        station: DVec2,
    },
    /// Fire one shot or burst.
    Fire {
        target: EntityId,
    },
}

/// A point of a flight plan.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Waypoint {
    pub(crate) at: DVec2,
    /// The height for the leg to it, and whether that is above sea level.
    pub(crate) height: Option<(f64, bool)>,
    pub(crate) speed_mps: Option<f64>,
}

impl Waypoint {
    /// Whether an aircraft may be at a point, which is up to 400 km beyond the arena's edge.
    pub(crate) fn is_in_reach(arena: &Arena, at: DVec2) -> bool {
        at.distance(arena.clamp(at.into()).into()) <= 400_000.0
    }
}

/// Where a route is to go, and how.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Itinerary {
    pub(crate) to: DVec2,
    /// The points still to pass through.
    pub(crate) via: Vec<DVec2>,
    pub(crate) speed_mps: Option<f64>,
    pub(crate) preference: Preference,
    pub(crate) threats: Vec<DVec2>,
}

impl Itinerary {
    /// The fastest way there.
    pub(crate) fn to(to: DVec2, speed_mps: Option<f64>) -> Self {
        Self {
            to,
            via: Vec::new(),
            speed_mps,
            preference: Preference::default(),
            threats: Vec::new(),
        }
    }
}

/// The controls that orders work. A new order cancels only those that hold a control it needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Control {
    Throttle,
    Steering,
    Turret,
    Gun,
}

impl Control {
    pub(crate) const HULL: &[Self] = &[Self::Throttle, Self::Steering];
    pub(crate) const ALL: &[Self] = &[Self::Throttle, Self::Steering, Self::Turret, Self::Gun];
}

impl Order {
    pub(crate) fn controls(&self) -> &'static [Control] {
        match self {
            Self::Acceleration { .. } | Self::Altitude { .. } | Self::Mark => &[],
            Self::Speed { .. } => &[Control::Throttle],
            Self::Turn { .. } | Self::Heading { .. } => &[Control::Steering],
            Self::Goto { .. } | Self::Back { .. } | Self::Route(_) | Self::Halt => Control::HULL,
            Self::Fly(_) | Self::Land { .. } | Self::TakeOff | Self::Wing { .. } => Control::HULL,
            Self::Turret { .. } => &[Control::Turret],
            Self::Gun { .. } | Self::Fire { .. } => &[Control::Gun],
        }
    }

    pub(crate) fn drives_hull(&self) -> bool {
        self.controls().iter().any(|c| Control::HULL.contains(c))
    }
}

/// Who is told when an order ends.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum Issuer {
    /// The console, by an event with this order number.
    Operator(u64),
    /// The entity's behaviour, by a message with this token.
    Behavior(u64),
    /// The entity's unit, by a message.
    Unit,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum OrderOutcome {
    Arrived,
    Completed,
    Cancelled,
    Failed(Box<Failure>),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Failure {
    /// A word for programs.
    pub(crate) code: String,
    /// A sentence for people.
    pub(crate) reason: String,
}

impl OrderOutcome {
    pub(crate) fn failed(code: impl AsRef<str>, reason: impl Into<String>) -> Self {
        let (code, reason) = (code.as_ref().to_owned(), reason.into());
        Self::Failed(Box::new(Failure { code, reason }))
    }

    /// The event that tells the operator of this outcome.
    pub(crate) fn event(&self, end: OrderEnd) -> EventData {
        match self {
            Self::Arrived => EventData::Arrived(end),
            Self::Completed => EventData::Completed(end),
            Self::Cancelled => EventData::Cancelled(end),
            Self::Failed(failure) => EventData::Failed(OrderEnd {
                code: Some(failure.code.clone()),
                reason: Some(failure.reason.clone()),
                ..end
            }),
        }
    }
}

impl Itinerary {
    /// The quickest way to a place.
    pub(crate) fn direct(to: DVec2, speed_mps: f64) -> Self {
        Self {
            to,
            speed_mps: Some(speed_mps),
            via: Vec::new(),
            preference: Preference::Fast,
            threats: Vec::new(),
        }
    }
}
