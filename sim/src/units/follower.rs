//! One member of a march: how it gets on to its line.

use cgf_executive::{BlockId, Time};
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Context;
use super::guide::Guide;
use super::lanes::Lane;
use crate::driving::{Convoy, Node, line_from, mark_back_from, node_where};
use crate::messages::Failure;
use crate::motion::is_drivable;
use crate::world::World;

/// A member this near to its line is on it.
const ON_LINE_M: f64 = 6.0;
/// One that has been held up this long is no longer waited for on the way.
const LEFT_BEHIND_S: f64 = 120.0;
/// How long a member waits after a failed route.
const RETRY_S: f64 = 20.0;
/// After so many failed routes in a row, it is given up.
const FAILURES_MAX: u8 = 3;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Follower {
    pub(super) entity: BlockId,
    /// To the right of the leader, and ahead of it.
    pub(super) station: DVec2,
    /// How far along the leader's line it is; nothing until the order has reached it.
    pub(super) mark_m: Option<f64>,
    /// The mark at which it gets on to its line; nothing while it needs a new line.
    pub(super) join_m: Option<f64>,
    /// Its distance from its station.
    pub(super) error_m: f64,
    /// When it last moved, or had no need to.
    pub(super) progressed: Time,
    pub(super) failures: u8,
    /// Its latest failed route, and when that was.
    pub(super) failure: Option<(Failure, Time)>,
    /// Whether it is at its last station.
    pub(super) there: bool,
}

impl Follower {
    pub(super) fn new(entity: BlockId, station: DVec2, now: Time) -> Self {
        Self {
            entity,
            station,
            mark_m: None,
            join_m: None,
            error_m: 0.0,
            progressed: now,
            failures: 0,
            failure: None,
            there: false,
        }
    }

    pub(super) fn is_given_up(&self) -> bool {
        self.failures >= FAILURES_MAX
    }

    pub(super) fn is_waited_for(&self, now: Time) -> bool {
        !self.is_given_up() && now.seconds_since(self.progressed) < LEFT_BEHIND_S
    }

    pub(super) fn has_joined(&self) -> bool {
        self.mark_m
            .zip(self.join_m)
            .is_some_and(|(mark_m, join_m)| mark_m >= join_m - 1.0)
    }

    /// Whether it has heard the order, and is not resting after a failed route.
    pub(super) fn can_set_off(&self, now: Time) -> bool {
        let is_resting = self
            .failure
            .as_ref()
            .is_some_and(|(_, time)| now.seconds_since(*time) < RETRY_S);
        self.mark_m.is_some() && !is_resting && !self.is_given_up()
    }

    /// Its lane. After a failure it keeps to the leader's tracks.
    pub(super) fn lane<'a>(&self, world: &'a World, guide: &'a Guide) -> Lane<'a> {
        let aside_m = if self.failures == 0 {
            self.station.x
        } else {
            0.0
        };
        Lane {
            guide,
            terrain: world.known_ground(self.entity),
            mobility: &world.kind(self.entity).mobility,
            aside_m,
        }
    }

    /// Gives the member's driver its lane as far as a mark, and a way on to it.
    pub(super) fn take_lane(
        &mut self,
        cx: &mut Context,
        guide: &Guide,
        to_m: f64,
        convoy: Option<Convoy>,
    ) {
        let (world, entity) = (&*cx.world, self.entity);
        let (from, level) = cx.driving.free_from(world, entity);
        let (abeam_m, off_m) = guide.locate(from.position, level, self.mark_m.unwrap_or_default());
        let lane = self.lane(world, guide);
        let line = lane.line(abeam_m - if lane.aside_m == 0.0 { 50.0 } else { 0.0 }, to_m);
        let node_at = |mark_m: f64| node_where(&line, |node| node.mark_m, mark_m);
        let can_drive = |from: DVec2, to: DVec2| is_drivable(lane.terrain, from, to, lane.mobility);

        let (nearest, last) = (node_at(abeam_m), line[line.len() - 1]);
        let astray_m = nearest.at.distance(from.position);
        let is_on_line = lane.aside_m == 0.0
            && off_m.max(astray_m) < ON_LINE_M
            && (nearest.road.is_some() || astray_m < 1.0);
        let is_usable =
            guide.route.is_some() || line.windows(2).all(|leg| can_drive(leg[0].at, leg[1].at));
        // It edges over towards a lane that is beside it, and makes for the start of one that is ahead.
        let lead_m = 1.5 * astray_m + 15.0 + 20.0 * f64::from(self.failures);
        let target = node_at((abeam_m + lead_m).min(
            abeam_m.max(line[0].mark_m)
                + lead_m.min(1.5 * (off_m - lane.aside_m.abs()).abs() + 15.0),
        ));
        let target = if nearest.road.is_some() && abeam_m < line[0].mark_m {
            node_at(line[0].mark_m + 10.0)
        } else {
            target
        };
        let is_by_road = target.road.is_some()
            && (level != 0.0
                || world.terrain.ground(from.position.into()).surface.is_way()
                || astray_m > 30.0);

        let (line, plan_m, join_m) = if !is_usable {
            (vec![last], Some(last.mark_m), last.mark_m)
        } else if is_on_line {
            (line_from(&line, nearest.mark_m), None, nearest.mark_m)
        } else if !is_by_road && self.failures == 0 && can_drive(from.position, target.at) {
            let mut way = vec![
                Node::new(from.position, 1.0),
                Node {
                    cut_m: target.cut_m.max(2.0),
                    ..target
                },
            ];
            mark_back_from(&mut way, target.mark_m);
            way.extend(&line_from(&line, target.mark_m)[1..]);
            (way, None, target.mark_m)
        } else {
            (line, Some(target.mark_m), target.mark_m)
        };
        (self.join_m, self.there) = (Some(join_m), false);
        cx.driving.follow(cx.world, entity, line, plan_m, convoy);
    }
}
