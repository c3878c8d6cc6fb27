//! What happens when a hull meets what an interference law foresaw.

use cgf_executive::{BlockId, Priority};
use cgf_pdu::{EntityId, EventId};

use super::drivers::Driving;
use super::journey::Purpose;
use super::leg::ARRIVAL_M;
use super::routing::Avoiding;
use super::task::Task;
use crate::events::EventData;
use crate::kernel::Code;
use crate::messages::{Impact, LinkMessage, OrderOutcome, RemoteCollision};
use crate::motion::interference::Meeting;
use crate::motion::{Bounds, Mover};
use crate::world::World;

/// A remote hull is met only if it is this near when the time comes.
const REMOTE_TOUCH_M: f64 = 0.05;
/// How far a hull on a route backs away from what stopped it.
const BACK_OFF_M: f64 = 4.0;
/// How often in a row a route may be stopped before its order fails.
const SETBACKS_MAX: u32 = 8;
/// A remote entity with less than this share of a hull's mass does not stop it.
const STOPPING_MASS_SHARE: f64 = 0.1;

/// What a hull ran into.
struct Obstacle {
    /// What events call it.
    name: String,
    /// [`EntityId::NONE`] for the terrain.
    id: EntityId,
    mover: Option<Mover>,
}

impl Driving {
    /// Handles the message that an entity meets something.
    pub(crate) fn meet(&mut self, world: &mut World, entity: BlockId, meeting: Meeting) {
        self.drivers[entity].timer = None;
        match meeting {
            Meeting::EmptyTank => {
                if world.kind(entity).abilities().is_grounded {
                    world.bodies.stop_dead(entity, world.now());
                }
                world.bodies.set_range(entity, world.now(), 0.0);
                world.emit(entity, EventData::OutOfFuel);
                let outcome = OrderOutcome::failed(Code::OutOfFuel, "it ran out of fuel");
                self.give_up(world, entity, &outcome);
            }
            Meeting::Ground => self.meet_ground(world, entity),
            Meeting::Edge => self.reach_edge(world, entity),
            Meeting::Barrier => {
                let at = world.state(entity).position;
                let reach_m = world.bodies[entity].hull.radius_m() + 0.1;
                let kind = world.terrain.blocked_by(at.into(), reach_m);
                let name = match world.kind(entity).abilities().floats {
                    true => "shore",
                    false => kind.map_or("obstacle", |kind| kind.name()),
                };
                let obstacle = Obstacle {
                    name: name.to_owned(),
                    id: EntityId::NONE,
                    mover: None,
                };
                self.collide(world, entity, &obstacle, has_run(world, entity));
            }
            Meeting::Hull { other, serial } => {
                if world
                    .bodies
                    .get(other)
                    .is_none_or(|body| body.serial != serial)
                {
                    return self.foresee(world, entity);
                }
                let impact = has_run(world, entity) || has_run(world, other);
                let [first, second] = [entity, other].map(|block| Obstacle {
                    name: world.roster[block].name.to_string(),
                    id: world.roster[block].id,
                    mover: Some(world.bodies[block].mover()),
                });
                self.collide(world, entity, &second, impact);
                self.collide(world, other, &first, impact);
                self.steer(world, other);
            }
            Meeting::Remote(id) => {
                let Some(obstacle) = touching_remote(world, entity, id, REMOTE_TOUCH_M) else {
                    return self.foresee(world, entity);
                };
                self.collide(world, entity, &obstacle, has_run(world, entity));
            }
        }
        self.steer(world, entity);
    }

    /// Handles another node's word that its entity ran into ours. A collision that our own laws
    /// have just found is not told twice.
    pub(crate) fn struck(&mut self, world: &mut World, entity: BlockId, report: &RemoteCollision) {
        let (now, by) = (world.now(), report.by);
        let driver = &mut self.drivers[entity];
        let known = |(id, time)| id == by && now.seconds_since(time) < 2.0;
        if driver.last_collision.as_deref().copied().is_some_and(known) {
            return;
        }
        let obstacle = touching_remote(world, entity, by, f64::INFINITY).unwrap_or(Obstacle {
            name: by.to_string(),
            id: by,
            mover: None,
        });
        self.tell_of_collision(world, entity, &obstacle, report.event);
        if is_stopped_by(world, entity, report) {
            self.stop_at(world, entity, &obstacle, true);
            self.steer(world, entity);
        }
    }

    /// Looks again at the hulls that a remote hull's new fix might now meet.
    pub(crate) fn remote_moved(&mut self, world: &mut World, mover: &Mover) {
        let state = mover.activity.from;
        let reach_m = mover.hull.radius_m() + (state.speed_mps.abs() * 4.0).min(200.0);
        let mut near = Vec::new();
        let bounds = Bounds::around(state.position, state.position, reach_m);
        world.bodies.near(&bounds, |entity| near.push(entity));
        near.sort_unstable();
        for entity in near {
            if !world.bodies[entity].activity.is_rest() {
                self.foresee(world, entity);
            }
        }
    }

    fn reach_edge(&mut self, world: &mut World, entity: BlockId) {
        let position = world.state(entity).position;
        world.bodies.stop_dead(entity, world.now());
        let goal = match &self.drivers[entity].task {
            Task::Goto(leg) => Some(leg.to),
            Task::Journey(journey) => Some(journey.path.curve.end().position),
            Task::Manual(_)
            | Task::Route(_)
            | Task::Flight(_)
            | Task::Sortie(_)
            | Task::Voyage(_) => None,
        };
        // A point on the edge is reached as the hull is stopped, a few millimetres short.
        if goal.is_none_or(|goal| goal.distance(position) > ARRIVAL_M) {
            let with = "edge".to_owned();
            world.emit(entity, EventData::Collided { with });
            let outcome = OrderOutcome::failed(Code::ArenaEdge, "it reached the edge of the arena");
            self.recover(world, entity, &outcome, true);
        } else if self.drivers[entity].journey().is_some() {
            self.cut_path(world, entity, &self.helm(world, entity), 0.0);
        }
    }

    /// Stops a hull. Without an `impact` it was only pushing against what it already touched.
    fn collide(&mut self, world: &mut World, entity: BlockId, obstacle: &Obstacle, impact: bool) {
        if impact {
            self.tell_of_collision(world, entity, obstacle, None);
        }
        self.stop_at(world, entity, obstacle, impact);
    }

    /// Tells the operator and the network. `answers` is the event of another node's report.
    fn tell_of_collision(
        &mut self,
        world: &mut World,
        entity: BlockId,
        obstacle: &Obstacle,
        answers: Option<EventId>,
    ) {
        let (now, pose) = (world.now(), world.pose(entity));
        self.drivers[entity].last_collision = Some(Box::new((obstacle.id, now)));
        let with = obstacle.name.clone();
        world.emit(entity, EventData::Collided { with });
        let offset_m = obstacle.mover.map_or([0.0; 3], |mover| {
            let theirs = mover.activity.state_at(now);
            let [ahead, aside] = mover.hull.nearest_m(&theirs, pose.state.position);
            [ahead, aside, 0.0]
        });
        let message = LinkMessage::Collided(Box::new(Impact {
            entity,
            other: obstacle.id,
            velocity_mps: pose.velocity_mps.into(),
            offset_m,
            answers,
        }));
        world.send(world.managers.network, Priority::High, message);
    }

    fn stop_at(&mut self, world: &mut World, entity: BlockId, obstacle: &Obstacle, impact: bool) {
        let (activity, state) = (world.bodies[entity].activity, world.state(entity));
        world.bodies.stop_dead(entity, world.now());
        if !activity.is_rest() {
            let outcome = OrderOutcome::failed(
                Code::Collided,
                format!("it was stopped by {}", obstacle.name),
            );
            let backing = state.speed_mps < 0.0 || activity.acceleration_mps2 < 0.0 && !impact;
            self.recover(world, entity, &outcome, !backing);
        }
    }

    /// A hull on a route tries again by a new one. Any other gives up.
    fn recover(
        &mut self,
        world: &mut World,
        entity: BlockId,
        outcome: &OrderOutcome,
        back_off: bool,
    ) {
        let journey = self.drivers[entity].journey_mut();
        let Some(journey) = journey.filter(|journey| {
            journey.patience.setbacks < SETBACKS_MAX && !matches!(journey.purpose, Purpose::Stop)
        }) else {
            return self.give_up(world, entity, outcome);
        };
        journey.patience.setbacks += 1;
        let at_m = journey.at_m(world.now());
        let (helm, onward) = (self.helm(world, entity), self.line_beyond(entity, at_m));
        // On wheels it would only reverse into the same thing again.
        let ahead_m = BACK_OFF_M * f64::from(helm.limits.radius_m > 0.0);
        let away_m = if back_off { -BACK_OFF_M } else { ahead_m };
        self.restart_path(world, entity, &helm, away_m);
        // To go that far and come back is no progress, and must not clear the count of setbacks.
        self.drivers[entity].on_journey_mut().patience.nearest_m -= 2.0 * away_m.abs();
        self.plan(world, entity, &helm, Avoiding::Parked, onward);
    }
}

/// Whether a collision that another node reports stops our entity. An aircraft flies on.
fn is_stopped_by(world: &World, entity: BlockId, report: &RemoteCollision) -> bool {
    let of_its_type = || {
        let track = world.tracker.get(report.by)?;
        Some(world.catalog.nearest(track.entity_type)?.mass_kg)
    };
    let kind = world.kind(entity);
    let is_heavy = |mass_kg: f64| mass_kg >= kind.mass_kg * STOPPING_MASS_SHARE;
    kind.abilities().is_grounded && report.mass_kg.or_else(of_its_type).is_none_or(is_heavy)
}

/// Whether a hull has been moving, as opposed to setting off at this instant.
fn has_run(world: &World, entity: BlockId) -> bool {
    let activity = &world.bodies[entity].activity;
    activity.from.speed_mps != 0.0 || !activity.is_rest() && activity.start < world.now()
}

fn touching_remote(world: &World, entity: BlockId, id: EntityId, gap_m: f64) -> Option<Obstacle> {
    let mover = world.remote_hull(world.tracker.get(id)?)?;
    let hull = world.bodies[entity].hull;
    let gap = hull.gap_m(&world.state(entity), &mover.hull, &mover.activity.from);
    (gap.0 <= gap_m).then(|| Obstacle {
        name: id.to_string(),
        id,
        mover: Some(mover),
    })
}
