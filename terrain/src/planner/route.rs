//! What the planner gives back.

use serde::{Deserialize, Serialize};

/// Straight legs that a hull can drive, pivoting where they meet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Route {
    /// The end of each leg. The first leg starts where the hull is; there is always one.
    pub waypoints: Vec<Waypoint>,
    /// The length of all the legs.
    pub length_m: f64,
    /// Its cost under its preference, as the length of level road that would cost the same.
    pub cost_m: f64,
    /// How far its end is from the goal, if there was no room for the hull there.
    pub goal_moved_m: f64,
    /// The places on it where two such hulls cannot pass, in order.
    pub passages: Vec<Passage>,
}

/// The end of a leg.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Waypoint {
    /// Where it is.
    pub at: [f64; 2],
    /// The least distance from the leg to a barrier, steep ground or the arena's edge, up to 20 m.
    pub leg_room_m: f64,
    /// Whether the hull backs along the leg, to get out of a place where it cannot turn.
    pub reverse: bool,
}

/// A stretch of a route that is too narrow for two hulls to pass.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Passage {
    /// The same number for every route through it by hulls of one width, in either direction.
    pub id: u64,
    /// The same point in it for each of those routes.
    pub at: [f64; 2],
    /// Which of its two directions this route takes.
    pub forward: bool,
    /// The distance along the route at which the hull's centre is about to bring the hull into it.
    pub start_m: f64,
    /// The distance along the route at which the hull has left it.
    pub end_m: f64,
    /// Its least width.
    pub width_m: f64,
}

/// Why there is no route.
#[derive(Debug, Clone, Copy, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum RouteError {
    /// The request breaks a limit.
    #[error("{0}")]
    Invalid(&'static str),
    /// The start, the goal or a via point is outside the arena.
    #[error("{:.0},{:.0} is outside the arena", .0[0], .0[1])]
    OutsideArena([f64; 2]),
    /// The hull cannot get to ground on which it can turn.
    #[error("the hull cannot leave {:.0},{:.0}: {}", .0[0], .0[1], .1)]
    StartBlocked([f64; 2], &'static str),
    /// There is no room for the hull at the goal or a via point, or near it.
    #[error("there is no free ground at or near {:.0},{:.0}: {}", .0[0], .0[1], .1)]
    GoalBlocked([f64; 2], &'static str),
    /// No way leads to the goal or a via point.
    #[error("no way leads to {:.0},{:.0}: barriers or steep ground cut it off from the start", .0[0], .0[1])]
    Unreachable([f64; 2]),
    /// The search grew too large.
    #[error("the search for a route grew too large; shorten it with via points")]
    TooFar,
}

impl RouteError {
    /// A word for the cause, which stays the same in later versions.
    pub fn code(&self) -> &'static str {
        match self {
            Self::Invalid(_) => "invalid_route",
            Self::OutsideArena(_) => "outside_arena",
            Self::StartBlocked(..) => "start_blocked",
            Self::GoalBlocked(..) => "goal_blocked",
            Self::Unreachable(_) => "unreachable",
            Self::TooFar => "too_far",
        }
    }
}
