//! A journey: a hull's path, how far along it is, and what it has claimed of the way ahead.

use cgf_executive::{BlockId, Time};
use cgf_terrain::RoadUser;
use serde::{Deserialize, Serialize};

use super::path::{Node, Path};
use super::throttle::{REACHED_M, Stride};
use crate::kernel::UnitId;
use crate::messages::Itinerary;
use crate::motion::Bounds;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Journey {
    pub(super) purpose: Purpose,
    /// The speed to keep, where the way allows it.
    pub(super) speed_mps: f64,
    /// While a route is being planned, it ends where that route begins.
    pub(super) path: Path,
    /// Tells the path from every other of the exercise.
    pub(super) path_number: u64,
    pub(super) stride: Stride,
    pub(super) planning: Option<Planning>,
    /// The number of the path that the planner last gave, which tells a unit of a new route.
    pub(super) planned_path: u64,
    pub(super) claim: Claim,
    pub(super) convoy: Option<Convoy>,
    pub(super) patience: Patience,
}

/// Where a journey leads.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Purpose {
    /// To the goal of an order. A unit's leader plans for a hull that holds all its members' hulls.
    Itinerary {
        itinerary: Itinerary,
        unit: Option<Box<UnitProfile>>,
    },
    /// Along a line that the hull's unit has given.
    Line,
    /// Only to a stop, after which the driver is under manual control.
    Stop,
}

/// What a unit's route must suit.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct UnitProfile {
    /// A vehicle as large and as clumsy as any member.
    pub(crate) user: RoadUser,
    /// Whether the unit moves in one file, and so can use roads as one vehicle would.
    pub(crate) is_column: bool,
}

/// A route that has been asked for.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Planning {
    pub(super) ticket: u64,
    /// Whether it is planned round other hulls. If that fails, it is planned through them.
    pub(super) avoids_hulls: bool,
    /// For a member of a unit: the line that the route is to join, and the mark that it aims at.
    pub(super) onward: Option<(Vec<Node>, f64)>,
}

/// A member's place in its unit's order of march.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Convoy {
    pub(crate) unit: UnitId,
    /// From 0 at the head. Of two members whose ways meet, the lower goes first.
    pub(crate) rank: u32,
    /// How far ahead the head of its file is. A file takes a junction or a gap as a whole.
    pub(crate) head_m: f64,
    /// The length of the file at a halt.
    pub(crate) length_m: f64,
    /// Whether its unit stands to let another through. That one steers round it, as round a parked hull.
    pub(crate) is_halted: bool,
}

/// What a hull has told the traffic around it. Distances are along its path.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Claim {
    /// The way is the hull's own up to here, and it can always stop by here.
    pub(super) end_m: f64,
    /// Where it expects to have to wait.
    pub(super) halt_m: Option<f64>,
    /// The speed that lets it follow the hull ahead smoothly.
    pub(super) following_mps: Option<f64>,
    /// What keeps it from claiming more.
    pub(super) wait: Option<Wait>,
    /// While it backs up along its path to make way.
    pub(super) retreat: Option<Retreat>,
    /// The ground in which it looks for others, and they find it.
    pub(super) reach: Option<Bounds>,
    /// When it next looks at the traffic.
    pub(super) review: Time,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Wait {
    /// Nothing for another node's vehicle.
    pub(super) on: Option<BlockId>,
    pub(super) cause: Cause,
    /// Where the hull has to stop.
    pub(super) at_m: f64,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Cause {
    /// It could go, but lets the other go first, or keeps a junction clear.
    Courtesy,
    /// The other is ahead in the same lane.
    Queue,
    /// The other is in a junction or a one-lane stretch.
    Crossing,
    /// Each is in the other's way.
    Deadlock,
    /// The other stands in the way, and is on no journey.
    Parked,
    /// The other moves in the way, and is on no journey.
    Moving,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Retreat {
    /// Where it means to get to.
    pub(super) to_m: f64,
    /// The way is its own back to here.
    pub(super) tail_m: f64,
}

/// How a journey is getting on.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Patience {
    /// When the hull was last seen moving.
    pub(super) moved: Time,
    /// The least distance that has been left to go.
    pub(super) nearest_m: f64,
    /// When that last fell, or the hull last waited for traffic that moves.
    pub(super) progressed: Time,
    /// When the driver last did something about being held up.
    pub(super) acted: Time,
    /// How often it has done so since the hull last got on.
    pub(super) attempts: u32,
    /// How often a collision has stopped the hull since then.
    pub(super) setbacks: u32,
    /// How often parked hulls have made it plan another way, in the whole journey.
    pub(super) diversions: u32,
    /// Until then the driver gives way only where it must.
    pub(super) insists: Time,
    /// Until then it stays where it has retreated to.
    pub(super) rests: Time,
}

impl Patience {
    pub(super) fn new(now: Time) -> Self {
        Self {
            moved: now,
            nearest_m: f64::MAX,
            progressed: now,
            acted: Time::ZERO,
            attempts: 0,
            setbacks: 0,
            diversions: 0,
            insists: Time::ZERO,
            rests: Time::ZERO,
        }
    }
}

impl Journey {
    /// A journey that begins at the start of a path, and claims all of it.
    pub(super) fn new(path: Path, path_number: u64, now: Time) -> Self {
        Self {
            purpose: Purpose::Stop,
            speed_mps: 0.0,
            stride: Stride::resting(now, 0.0),
            planning: None,
            planned_path: 0,
            claim: Claim {
                end_m: path.end_m(),
                halt_m: None,
                following_mps: None,
                wait: None,
                retreat: None,
                reach: None,
                review: now,
            },
            convoy: None,
            patience: Patience::new(now),
            path,
            path_number,
        }
    }

    /// How far along its path the hull is.
    pub(super) fn at_m(&self, now: Time) -> f64 {
        self.stride
            .at_m(now)
            .min(self.path.end_m())
            .max(self.path.curve.start_m())
    }

    /// Whether the hull stands and claims nothing: at the end of its path, as while it waits for a
    /// route, or because its unit has halted.
    pub(super) fn is_spent(&self, now: Time) -> bool {
        let is_at_end = self.at_m(now) > self.path.end_m() - REACHED_M;
        self.stride.is_rest() && (is_at_end || self.is_halted()) && self.claim.retreat.is_none()
    }

    /// Whether the hull is on no road, and in no gap.
    pub(super) fn is_in_the_open(&self, now: Time) -> bool {
        let node = self.path.node_at(self.at_m(now));
        node.road.is_none() && !node.is_narrow
    }

    pub(super) fn is_halted(&self) -> bool {
        self.convoy.is_some_and(|convoy| convoy.is_halted)
    }

    pub(super) fn itinerary(&self) -> Option<&Itinerary> {
        match &self.purpose {
            Purpose::Itinerary { itinerary, .. } => Some(itinerary),
            Purpose::Line | Purpose::Stop => None,
        }
    }

    /// Whether a stored journey can be driven.
    pub(super) fn is_valid(&self) -> bool {
        let onward = self
            .planning
            .as_ref()
            .and_then(|planning| planning.onward.as_ref());
        self.path.is_valid()
            && self.stride.is_valid()
            && (0.0..1e4).contains(&self.speed_mps)
            && self.claim.end_m.abs() < 1e7
            && self
                .claim
                .retreat
                .is_none_or(|retreat| retreat.tail_m.abs() < 1e7 && retreat.to_m.abs() < 1e7)
            && onward.is_none_or(|(line, _)| !line.is_empty())
    }
}
