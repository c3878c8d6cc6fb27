//! The other hulls around one that follows a route, and where they will be.
//!
//! A hull on a route claims the stretch of it that it needs to drive on and then stop, and claims
//! nothing near what another has claimed, so two of them never touch. Any other moving hull, local
//! or remote, is taken to claim the next ten seconds of its course.

use cgf_executive::BlockId;
use cgf_terrain::KeepOut;
use glam::DVec2;

use super::driver::Driver;
use super::journey::Journey;
use super::path::Path;
use super::task::Task;
use crate::kernel::Slots;
use crate::motion::{Hull, Mover, State};
use crate::world::World;

/// How far ahead in time a course is looked along.
pub(super) const FORESIGHT_S: f64 = 10.0;
/// How far to the side of the way ahead others are looked for: about the most that they claim.
const REACH_M: f64 = 150.0;
/// What is kept between two hulls' turning circles, for the corners that they cut.
const MARGIN_M: f64 = 1.0;
/// A hull stops this much further from what blocks it, to have the room to go round.
const STANDOFF_M: f64 = 4.0;

pub(super) struct Neighbour<'a> {
    /// Nothing for a remote one.
    pub(super) entity: Option<BlockId>,
    pub(super) journey: Option<&'a Journey>,
    hull: Hull,
    pub(super) state: State,
    pub(super) at_rest: bool,
    claim: Path,
    /// The distance to keep between its centre and ours.
    gap_m: f64,
}

/// The first neighbour in the way.
pub(super) struct Block<'a> {
    /// How far the hull should go.
    pub(super) free_m: f64,
    pub(super) by: &'a Neighbour<'a>,
    /// Whether it comes towards us.
    pub(super) oncoming: bool,
}

impl Neighbour<'_> {
    pub(super) fn is_parked(&self) -> bool {
        self.at_rest && self.journey.is_none()
    }

    /// Where it goes in twice the time that is foreseen: as far as our meeting, and a little on.
    fn course(&self) -> Path {
        let position = self.state.position;
        let ahead_m = self.state.speed_mps * 2.0 * FORESIGHT_S;
        match self.journey {
            Some(journey) => journey.path_within(position, ahead_m.abs()),
            None => Path::new(position, [position + self.state.direction * ahead_m]),
        }
    }

    fn outline(&self) -> KeepOut {
        let along = self.state.direction * (self.hull.half_length_m + 0.1);
        let across = self.state.right() * (self.hull.half_width_m + 0.1);
        let corners = [
            along + across,
            along - across,
            -along - across,
            across - along,
        ];
        KeepOut::Polygon(
            corners
                .map(|corner| (self.state.position + corner).into())
                .into(),
        )
    }
}

pub(super) struct Traffic<'a> {
    /// Local hulls in order of their blocks, then remote ones in order of id.
    neighbours: Vec<Neighbour<'a>>,
    position: DVec2,
}

impl<'a> Traffic<'a> {
    /// The hulls that could matter to one on its `way`.
    pub(super) fn around(
        world: &World,
        drivers: &'a Slots<Driver>,
        entity: BlockId,
        way: &Path,
    ) -> Self {
        let (now, own) = (world.now(), world.bodies[entity].hull);
        let neighbour = |entity, journey: Option<&'a Journey>, mover: Mover| {
            let state = mover.activity.state_at(now);
            let onward = state.position + state.direction * state.speed_mps * FORESIGHT_S;
            let driven_m = mover
                .activity
                .distance_after_m(now.seconds_since(mover.activity.start));
            Neighbour {
                entity,
                journey,
                hull: mover.hull,
                state,
                at_rest: mover.activity.is_rest(),
                claim: match journey {
                    Some(journey) => {
                        journey.path_within(state.position, journey.claim_m - driven_m)
                    }
                    None => Path::new(state.position, [onward]),
                },
                gap_m: own.radius_m() + mover.hull.radius_m() + MARGIN_M,
            }
        };
        let (bounds, mut locals, mut neighbours) = (way.bounds(REACH_M), Vec::new(), Vec::new());
        if !own.is_point() {
            world.bodies.near(&bounds, |other| locals.push(other));
            locals.retain(|&other| other != entity && !world.bodies[other].hull.is_point());
            locals.sort_unstable();
            neighbours.extend(locals.into_iter().map(|other| {
                let journey = match &drivers[other].task {
                    Task::Route(journey) => Some(&**journey),
                    _ => None,
                };
                neighbour(Some(other), journey, world.bodies[other].mover())
            }));
            let remotes = world.remote_hulls(&bounds).into_iter();
            neighbours.extend(remotes.map(|(_, mover)| neighbour(None, None, mover)));
        }
        let position = way.start();
        Self {
            neighbours,
            position,
        }
    }

    pub(super) fn is_empty(&self) -> bool {
        self.neighbours.is_empty()
    }

    /// The first neighbour on the way, leaving out the parked ones that the route already skirts.
    pub(super) fn block(&'a self, way: &Path, skirted: &[DVec2]) -> Option<Block<'a>> {
        let bounds = way.bounds(0.0);
        let block = |by: &'a Neighbour<'a>| {
            if !by.claim.bounds(by.gap_m).overlaps(&bounds) {
                return None;
            }
            let is_it = |place: &DVec2| place.distance(by.state.position) < 0.1;
            if by.at_rest && skirted.iter().any(is_it) {
                return None;
            }
            // A hull that is already on the other's course is still kept from the hull itself.
            let paths = [&by.claim, &Path::new(by.state.position, [])];
            let clear_m = |gap_m| {
                paths
                    .iter()
                    .filter_map(|path| way.clear_of_m(path, gap_m))
                    .reduce(f64::min)
            };
            let blocked_m = clear_m(by.gap_m)?;
            let (point, direction) = way.at(blocked_m);
            let theirs = by.claim.nearest(point).1;
            Some(Block {
                free_m: clear_m(by.gap_m + STANDOFF_M)
                    .unwrap_or(blocked_m)
                    .min(blocked_m),
                by,
                oncoming: !by.at_rest && direction.dot(theirs) < -0.7,
            })
        };
        self.neighbours
            .iter()
            .filter_map(block)
            .min_by(|a, b| a.free_m.total_cmp(&b.free_m))
    }

    /// Whether a moving hull is so near that even a pivot could touch it.
    pub(super) fn is_brushing_past(&self) -> bool {
        let moving = self.neighbours.iter().filter(|other| !other.at_rest);
        moving
            .into_iter()
            .any(|other| other.claim.nearest(self.position).0 < other.gap_m - MARGIN_M)
    }

    /// The distance from a point to the nearest claim.
    pub(super) fn room_m(&self, point: DVec2) -> f64 {
        let distances = self
            .neighbours
            .iter()
            .map(|other| other.claim.nearest(point).0);
        distances.fold(f64::INFINITY, f64::min)
    }

    /// What a route from `from` stays off, and the places of the hulls that it may pass closely.
    /// With `movers`, those that are on their way somewhere count too, and parked ones are left the
    /// room to turn. The planner adds `clearance_m` to every shape.
    pub(super) fn keep_out(
        &self,
        from: DVec2,
        heading: DVec2,
        clearance_m: f64,
        movers: bool,
    ) -> (Vec<KeepOut>, Vec<DVec2>) {
        const SHAPES_MAX: usize = 200;
        let mut nearest_first: Vec<_> = self.neighbours.iter().collect();
        nearest_first.sort_by(|a, b| {
            let [a, b] = [a, b].map(|other| other.state.position.distance(from));
            a.total_cmp(&b)
        });
        let (mut shapes, mut skirted) = (Vec::new(), Vec::new());
        for other in nearest_first {
            let disc = |center: DVec2| KeepOut::Disc {
                center: center.into(),
                radius_m: other.gap_m + 0.5 - clearance_m,
            };
            let alongside = other.state.position.distance(from) < other.gap_m - MARGIN_M;
            // A route may go anywhere in a shape that it starts in.
            let within_disc = other.state.position.distance(from) < other.gap_m + MARGIN_M;
            if shapes.len() >= SHAPES_MAX {
                break;
            } else if other.at_rest && alongside || other.is_parked() && (!movers || within_disc) {
                shapes.push(other.outline());
                skirted.push(other.state.position);
            } else if movers && other.at_rest {
                shapes.push(disc(other.state.position));
            } else if movers && other.state.direction.dot(heading) * other.state.speed_mps < 0.0 {
                let course = other.course();
                let ahead = |point: &DVec2| (*point - from).dot(heading) > 2.0 * other.gap_m;
                let beads = course.beads(other.gap_m.max(course.length_m() / 30.0));
                shapes.extend(beads.map(|bead| bead.0).filter(ahead).map(disc));
            }
        }
        (shapes, skirted)
    }
}
