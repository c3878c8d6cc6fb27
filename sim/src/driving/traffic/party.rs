//! A hull on a journey, as the rules of the right of way see it.

use cgf_executive::{BlockId, Time};

use super::zones::{Side, Zone};
use crate::driving::journey::Journey;
use crate::motion::Hull;
use crate::world::World;

/// A hull that has stood this long is taken to be waiting.
const SETTLED_S: f64 = 2.5;
/// The room that is left before a one-lane stretch, for those that come out of it.
pub(super) const MOUTH_M: f64 = 30.0;

/// One of the two hulls of a zone, as it is now.
#[derive(Clone, Copy)]
pub(super) struct Party<'a> {
    pub(super) entity: BlockId,
    pub(super) journey: &'a Journey,
    pub(super) hull: Hull,
    pub(super) at_m: f64,
    /// The rearmost place that it claims.
    pub(super) tail_m: f64,
    pub(super) speed_mps: f64,
    /// How far it would still go if it braked as hard as it can.
    pub(super) stopping_m: f64,
}

impl<'a> Party<'a> {
    pub(super) fn new(world: &World, entity: BlockId, journey: &'a Journey) -> Self {
        let (now, body) = (world.now(), &world.bodies[entity]);
        let (at_m, retreat) = (journey.at_m(now), journey.claim.retreat);
        let speed_mps = body.activity.speed_at(now).abs() * f64::from(retreat.is_none());
        let stopping_m = speed_mps * speed_mps / (2.0 * world.kind(entity).braking_mps2);
        let tail_m = retreat.map_or(at_m, |retreat| retreat.tail_m.min(at_m));
        Self {
            entity,
            journey,
            hull: body.hull,
            at_m,
            tail_m,
            speed_mps,
            stopping_m,
        }
    }

    pub(super) fn claim_m(&self) -> f64 {
        self.journey.claim.end_m.max(self.at_m)
    }

    /// How far the head of its file has claimed.
    pub(super) fn head_m(&self) -> f64 {
        self.claim_m()
            .max(self.at_m + self.journey.convoy.map_or(0.0, |convoy| convoy.head_m))
    }

    /// How far the other hull may go while this one goes first. In a shared lane, the other may
    /// count on the distance that this one needs to stop.
    pub(super) fn limit_for_other_m(&self, zone: &Zone, side: &Side) -> f64 {
        let is_well_in =
            zone.is_shared_lane && self.tail_m > side.entry_m + 2.0 * self.hull.half_length_m;
        let assured_m =
            (self.tail_m + self.stopping_m * f64::from(is_well_in)).min(side.exit_m - 0.01);
        side.limit_for_other_m(assured_m.max(self.tail_m))
    }

    pub(super) fn waits_in_the_open(&self, now: Time) -> bool {
        self.journey.stride.is_rest()
            && self.stood_s(now) > SETTLED_S
            && self.journey.is_in_the_open(now)
    }

    /// Whether it is in a one-lane stretch, or has claimed its way into one.
    pub(super) fn holds_narrow(&self) -> bool {
        let path = &self.journey.path;
        let mut claimed = path
            .nodes_after(self.at_m)
            .iter()
            .take_while(|node| node.path_m <= self.claim_m() + MOUTH_M / 2.0);
        path.node_at(self.at_m).is_narrow || claimed.any(|node| node.is_narrow)
    }

    pub(super) fn is_mate(&self, other: &Self) -> bool {
        let convoys = self.journey.convoy.zip(other.journey.convoy);
        convoys.is_some_and(|(ours, theirs)| ours.unit == theirs.unit)
    }

    /// How far along its unit's route it is.
    pub(super) fn mark_m(&self) -> f64 {
        self.journey.path.node_at(self.at_m).mark_m
    }

    /// Whether another hull drives on along this one's path, so far ahead, and the path does not bend
    /// back on itself between the two.
    pub(super) fn is_in_file_behind(&self, front: &Self, ahead_m: f64) -> bool {
        let (ours, theirs) = (&self.journey.path.curve, &front.journey.path.curve);
        let claimed_m = front.claim_m() - front.at_m;
        let is_on_path = |beyond_m: f64| {
            let own = ours.state_at(self.at_m + ahead_m + beyond_m);
            let other = theirs.state_at(front.at_m + beyond_m);
            own.position.distance_squared(other.position) < 1.0
                && own.direction.dot(other.direction) > 0.98
        };
        [self, front]
            .iter()
            .all(|it| it.journey.claim.retreat.is_none())
            && ours.is_gentle(self.at_m, self.at_m + ahead_m + claimed_m)
            && is_on_path(0.0)
            && is_on_path(claimed_m)
    }

    pub(super) fn stood_s(&self, now: Time) -> f64 {
        now.seconds_since(self.journey.patience.moved)
    }
}
