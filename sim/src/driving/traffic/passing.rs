//! Steering round hulls that stand in the way, and parking beside those that stand on the goal.

use cgf_executive::BlockId;
use glam::DVec2;

use super::lookout::{bystanders, standing_hulls};
use super::right_of_way::{PASSING_M, bounds_along};
use crate::driving::drivers::Driving;
use crate::driving::helm::Helm;
use crate::driving::path::{Chassis, Footprint, Node, Path};
use crate::kernel::sunflower;
use crate::motion::{Hull, State, is_drivable};
use crate::world::World;

/// How far along its path a driver looks for the end of a row of standing hulls.
const ROW_MAX_M: f64 = 400.0;
/// The sideways shifts that are tried, in widths of the hull.
const SHIFTS: [f64; 10] = [0.35, 0.7, 1.0, 1.3, 1.7, 2.2, 3.0, 4.5, 6.5, 9.0];
/// How far a hull drives while it gets off the course of one that comes towards it.
const SWERVING_M: f64 = 20.0;
/// The room that a detour leaves beside what it passes.
const BERTH_M: f64 = 0.7;
/// How many places near a taken goal are tried.
const SPOTS: u32 = 1_500;

/// What came of trying to pass.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::driving) enum Passing {
    /// The hull has a new path.
    Found,
    /// The hulls stand on the path's end, and the way is clear up to this distance along it.
    GoalTaken(f64),
    /// There is no room beside the hulls, which stand between these distances along the path.
    NoRoom([f64; 2]),
    /// Nothing stands in the way.
    Clear,
}

impl Driving {
    /// Tries to steer round the hulls that stand ahead. With `waiting`, those on journeys count too,
    /// and so do the courses of bystanders that come towards it.
    pub(in crate::driving) fn pass(
        &mut self,
        world: &World,
        entity: BlockId,
        helm: &Helm,
        waiting: bool,
    ) -> Passing {
        let (journey, hull) = (self.drivers[entity].on_journey(), world.bodies[entity].hull);
        let (path, at_m) = (&journey.path, journey.at_m(helm.now));
        let from_m = self.committed_m(entity, helm);
        let bounds = bounds_along(path, hull, at_m, at_m + ROW_MAX_M);
        let mut standing = standing_hulls(world, &self.drivers, entity, &bounds, waiting);
        if waiting {
            let leave = path.curve.state_at(from_m + SWERVING_M);
            let watched = bystanders(
                world,
                &self.drivers,
                entity,
                &bounds_along(path, hull, at_m, at_m + ROW_MAX_M / 2.0),
            );
            standing.extend(
                watched
                    .iter()
                    .filter_map(|bystander| bystander.course_towards(&leave)),
            );
        }
        let span = [at_m, path.end_m().min(at_m + ROW_MAX_M / 2.0)];
        let touches = standing
            .iter()
            .filter_map(|thing| path.clear_until_m(hull, span, thing, PASSING_M));
        let Some(first_m) = touches.reduce(f64::min) else {
            return Passing::Clear;
        };
        let chassis = helm.chassis(world, entity, &standing);
        let ramp_m = 2.5 * chassis.least_radius_m().max(1.0);
        let Some(last_m) = row_end_m(path, hull, &standing, first_m, ramp_m) else {
            return match first_m + ROW_MAX_M < path.end_m() {
                true => Passing::NoRoom([first_m, first_m + ROW_MAX_M]),
                false => Passing::GoalTaken(first_m),
            };
        };
        // A parked hull is overtaken on the far side. For one that comes towards it, a driver pulls over.
        let side = self.side.sign() * if waiting { 1.0 } else { -1.0 };
        let width_m = (2.0 * hull.half_width_m).max(1.2);
        let shifts = SHIFTS
            .into_iter()
            .flat_map(|widths| [side, -side].map(|side| side * widths * width_m));
        let detour = Detour {
            path,
            chassis: &chassis,
            at_m,
            from_m,
            row_m: [first_m, last_m],
            ramp_m,
        };
        match shifts
            .into_iter()
            .find_map(|shift_m| detour.shifted(shift_m))
        {
            Some(path) => {
                self.take_path(entity, path, helm.now);
                Passing::Found
            }
            None => Passing::NoRoom([first_m, last_m]),
        }
    }

    /// Takes the free place that is nearest to a taken goal, of those that the hull can drive straight
    /// to. Says whether that is any better than to stop at `clear_m` along its path.
    pub(in crate::driving) fn park_near_goal(
        &mut self,
        world: &World,
        entity: BlockId,
        helm: &Helm,
        clear_m: f64,
    ) -> bool {
        let (journey, hull) = (self.drivers[entity].on_journey(), world.bodies[entity].hull);
        let (path, at_m) = (&journey.path, journey.at_m(helm.now));
        let from_m = self.committed_m(entity, helm);
        let (from, end) = (
            path.curve.state_at(from_m).position,
            path.node_at(path.end_m()),
        );
        let goal = journey.itinerary().map_or(end.at, |itinerary| itinerary.to);
        let bounds = bounds_along(path, hull, at_m, path.end_m());
        let standing = standing_hulls(world, &self.drivers, entity, &bounds, false);
        let chassis = helm.chassis(world, entity, &standing);
        let worth_m = path.curve.state_at(clear_m).position.distance(goal) - hull.half_length_m;
        let spots = (1..SPOTS)
            .map(f64::from)
            .map(|nth| goal + sunflower(nth) * 0.4 * hull.radius_m());
        let is_reachable = |spot: &DVec2| {
            let (direction, length_m) = (*spot - from).normalize_and_length();
            let corridor = Footprint {
                state: State {
                    position: from.midpoint(*spot) + direction * hull.half_length_m,
                    direction,
                    speed_mps: 0.0,
                },
                hull: Hull {
                    half_length_m: length_m / 2.0 + 1.0,
                    ..hull
                },
                level: Some(0.0),
            };
            standing
                .iter()
                .all(|thing| corridor.gap_m(thing) > 2.0 * BERTH_M)
                && is_drivable(
                    world.known_ground(entity),
                    from,
                    *spot,
                    &world.kind(entity).mobility,
                )
        };
        let reachable = spots
            .take_while(|spot| spot.distance(goal) < worth_m)
            .filter(is_reachable);
        let parked = reachable.take(4).find_map(|spot| {
            let line = [from, spot].map(|at| Node {
                mark_m: end.mark_m - at.distance(spot),
                ..Node::new(at, 1.0)
            });
            let parked = path.continued(&chassis, at_m, from_m, &line);
            is_clear(&parked, &chassis, from_m, parked.end_m()).then_some(parked)
        });
        parked
            .map(|path| self.take_path(entity, path, helm.now))
            .is_some()
    }
}

/// Where a path is clear of a row of standing hulls, with the room to pull in; nothing if it never is.
fn row_end_m(
    path: &Path,
    hull: Hull,
    standing: &[Footprint],
    first_m: f64,
    ramp_m: f64,
) -> Option<f64> {
    let (mut last_m, mut at_m) = (first_m, first_m);
    while at_m < last_m + 2.0 * ramp_m && at_m < path.end_m() {
        at_m = (at_m + 1.0).min(path.end_m());
        let footprint = path.footprint_at(at_m, hull);
        if standing
            .iter()
            .any(|thing| footprint.gap_m(thing) < PASSING_M)
        {
            last_m = at_m;
        }
        if at_m > first_m + ROW_MAX_M {
            return None;
        }
    }
    (last_m + 0.6 * ramp_m < path.end_m()).then_some(last_m + 1.0)
}

/// Whether a stretch of a path has room.
fn is_clear(path: &Path, chassis: &Chassis, from_m: f64, to_m: f64) -> bool {
    const PIECE_M: f64 = 15.0;
    let pieces = (0..((to_m - from_m) / PIECE_M).ceil() as u32)
        .map(|piece| from_m + PIECE_M * f64::from(piece));
    let has_room = |start_m: f64| {
        let piece = path.curve.part(
            start_m,
            (start_m + PIECE_M).min(to_m).min(path.end_m()).max(start_m),
        );
        chassis.overlap_m(&piece, &path.node_at(start_m + PIECE_M / 2.0)) == 0.0
    };
    pieces.into_iter().all(has_room)
        && chassis.standing.iter().all(|thing| {
            path.clear_until_m(
                chassis.hull,
                [from_m, to_m.min(path.end_m())],
                thing,
                PASSING_M,
            )
            .is_none()
        })
}

/// A way beside a row of standing hulls.
struct Detour<'a> {
    path: &'a Path,
    chassis: &'a Chassis<'a>,
    at_m: f64,
    /// The first place at which the hull can leave its path.
    from_m: f64,
    /// Where the row begins and ends.
    row_m: [f64; 2],
    /// How far the hull takes to pull out, and to pull in.
    ramp_m: f64,
}

impl Detour<'_> {
    /// The path that passes the row this far to the right, if there is room for it.
    fn shifted(&self, shift_m: f64) -> Option<Path> {
        let (path, hull, [first_m, last_m]) = (self.path, self.chassis.hull, self.row_m);
        let node = |at_m: f64, shift_m: f64| {
            let (state, node) = (path.curve.state_at(at_m), path.node_at(at_m));
            (
                Node {
                    at: state.position + state.right() * shift_m,
                    cut_m: 0.4,
                    is_narrow: true,
                    ..node
                },
                state,
            )
        };
        let first_m = (first_m - 1.0).max(self.from_m + 0.5);
        let steps = ((last_m - first_m) / 5.0).ceil().max(1.0);
        let mut beside = Vec::new();
        for step in 0..=steps as u32 {
            let (node, state) = node(
                first_m + (last_m - first_m).max(1.0) * f64::from(step) / steps,
                shift_m,
            );
            let footprint = Footprint {
                state: State {
                    position: node.at,
                    ..state
                },
                hull,
                level: Some(node.level()),
            };
            let room_m = node
                .road
                .filter(|road| road.is_apart)
                .map(|road| road.room_m[usize::from(shift_m > 0.0)]);
            if room_m.is_some_and(|room_m| room_m < shift_m.abs() + hull.half_width_m)
                || self
                    .chassis
                    .standing
                    .iter()
                    .any(|thing| footprint.gap_m(thing) < BERTH_M)
            {
                return None;
            }
            beside.push(node);
        }
        let ramp_m = self.ramp_m.max(4.0 * shift_m.abs());
        let leave_m = (first_m - ramp_m).max(self.from_m);
        // The nodes just past the way back are left out, and the goal must not be one of them.
        let back_m = match last_m + ramp_m {
            back_m if back_m + 2.0 < path.end_m() => back_m,
            _ => path.end_m(),
        };
        let mut line = vec![node(leave_m, 0.0).0];
        line.append(&mut beside);
        line.push(Node {
            is_narrow: path.node_at(back_m).is_narrow,
            ..node(back_m, 0.0).0
        });
        let skipped = path
            .nodes_after(leave_m)
            .iter()
            .take_while(|node| node.path_m <= back_m + 2.0);
        let last = line.len() - 1;
        line[last].is_via = skipped.into_iter().any(|node| node.is_via);
        line.extend(path.nodes_after(back_m + 2.0));
        let detour = path.continued(self.chassis, self.at_m, leave_m, &line);
        let end_m = back_m + (detour.end_m() - path.end_m());
        is_clear(&detour, self.chassis, leave_m, end_m).then_some(detour)
    }
}
