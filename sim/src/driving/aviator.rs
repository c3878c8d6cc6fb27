//! What the pilot of an aircraft with a `flight` table does besides flying from point to point: flight
//! plans, landings, keeping station, holding, and fleeing from missiles.

use std::collections::VecDeque;

use cgf_executive::{BlockId, Priority, Time};
use cgf_pdu::EntityId;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::drivers::Driving;
use super::helm::Helm;
use super::leg::Progress;
use super::manual::Manual;
use super::pilot::Course;
use super::task::Task;
use crate::catalog::Damage;
use crate::events::EventData;
use crate::kernel::Code;
use crate::messages::{CombatMessage, Issuer, OrderOutcome, Waypoint};
use crate::motion::{Activity, MotionModel};
use crate::world::{EntityView, World};

/// The rate of turn of a fixed wing that has nowhere to go: a circle in two minutes.
const HOLDING_RADPS: f64 = 3.0 * std::f64::consts::PI / 180.0;
/// An approach begins at the first of these grades, and is given up above the second.
const GLIDE: [f64; 2] = [0.05, 0.12];
/// An aircraft that is too high for its approach flies away, and sinks to this height meanwhile.
const CIRCUIT_M: f64 = 400.0;
/// Meeting the ground this near to the point of a landing, and no faster than this, is a touchdown.
const FIELD_M: f64 = 1_500.0;
const TOUCHDOWN_MPS: f64 = 12.0;
/// A wingman takes about this long to close the gap to its station.
const CLOSING_S: f64 = 12.0;
/// It stays this far above the ground, whatever its leader does.
const FLOOR_M: f64 = 60.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Sortie {
    /// The waypoints that are left, and the speed of the present leg.
    Plan {
        points: VecDeque<Waypoint>,
        speed_mps: f64,
    },
    Landing {
        at: DVec2,
        is_outbound: bool,
        is_final: bool,
    },
    /// The station is to the right of the leader, and ahead of it.
    Wing { leader: EntityId, station: DVec2 },
}

/// What a pilot decides: how to fly in plan, and any height and rate in place of the ordered height.
type Decision = (Progress, Option<[f64; 2]>);

impl Sortie {
    fn steer(
        &mut self,
        world: &mut World,
        entity: BlockId,
        helm: &Helm,
    ) -> Result<Decision, OrderOutcome> {
        match self {
            Self::Plan { points, speed_mps } => {
                Ok((fly_plan(world, entity, helm, points, speed_mps), None))
            }
            Self::Landing {
                at,
                is_outbound,
                is_final,
            } => Ok(land(world, entity, helm, *at, is_outbound, is_final)),
            Self::Wing { leader, station } => {
                let leader =
                    EntityView::find(world, *leader).filter(|it| it.damage != Damage::Destroyed);
                let reason = "the entity that it followed is gone or destroyed";
                let leader =
                    leader.ok_or_else(|| OrderOutcome::failed(Code::LeaderLost, reason))?;
                Ok(keep_station(world, entity, helm, &leader, *station))
            }
        }
    }

    pub(super) fn way_ahead(&self) -> Vec<DVec2> {
        match self {
            Self::Plan { points, .. } => points.iter().map(|point| point.at).collect(),
            Self::Landing { at, .. } => vec![*at],
            Self::Wing { .. } => Vec::new(),
        }
    }
}

fn head_for(helm: &Helm, to: DVec2, speed_mps: f64, through: bool) -> Progress {
    let points = [to].into();
    Course {
        points,
        speed_mps,
        through,
    }
    .steer(helm)
}

/// Turns on to a direction, and decides again in a second.
fn turn_to(helm: &Helm, direction: DVec2, speed_mps: f64, gain_per_s: f64) -> Activity {
    // A small change of speed is spread over the second, or it would end the activity at once.
    let change_mps = (helm.limits.speed_mps(speed_mps) - helm.state.speed_mps).abs();
    let turn_radps = gain_per_s * helm.state.turn_to_rad(direction);
    helm.review_in(
        1.0,
        helm.ask_at(
            speed_mps,
            change_mps.min(helm.acceleration_mps2),
            turn_radps,
        ),
    )
}

/// A waypoint's height and speed hold from the start of the leg that leads to it.
fn fly_plan(
    world: &mut World,
    entity: BlockId,
    helm: &Helm,
    points: &mut VecDeque<Waypoint>,
    speed_mps: &mut f64,
) -> Progress {
    while let Some(point) = points.front_mut() {
        *speed_mps = point.speed_mps.take().unwrap_or(*speed_mps);
        if let Some((height_m, is_msl)) = point.height.take() {
            world.bodies.set_altitude(entity, height_m, is_msl);
        }
        let (at, state) = (point.at, helm.state);
        // It begins a turn early enough to come out on the next leg.
        let early_m = points.get(1).map_or(0.0, |next| {
            let half_rad = state.turn_to_rad(next.at - at).abs() / 2.0;
            state.speed_mps / helm.limits.turn_radps * libm::tan(half_rad).min(1.0)
        });
        let spare_m = state.position.distance(at) - early_m;
        if spare_m > 20.0 || points.len() == 1 {
            match head_for(helm, at, *speed_mps, points.len() > 1) {
                Progress::Driving(activity) if early_m > 0.0 => {
                    return Progress::Driving(helm.review_in(spare_m / state.speed_mps, activity));
                }
                Progress::Arrived => {}
                progress => return progress,
            }
        }
        points.pop_front();
    }
    Progress::Arrived
}

/// A rotor comes down over the point. A fixed wing glides straight at the point, and rolls out beyond it.
fn land(
    world: &World,
    entity: BlockId,
    helm: &Helm,
    at: DVec2,
    is_outbound: &mut bool,
    is_final: &mut bool,
) -> Decision {
    let (kind, pose, state) = (world.kind(entity), world.pose(entity), helm.state);
    let field_m = world.terrain.z_m(at.into());
    // It aims a little under the ground, so that it does meet the ground.
    let down = |rate_mps: f64| Some([field_m.min(pose.ground.z_m) - 0.5, rate_mps]);
    if world.bodies[entity]
        .model
        .flight()
        .is_some_and(|it| it.is_landed)
    {
        return match state.speed_mps == 0.0 {
            true => (Progress::Arrived, None),
            false => (Progress::Driving(helm.ask(0.0, 0.0)), down(1.0)),
        };
    } else if kind.abilities().can_stop {
        return match head_for(helm, at, kind.cruise_speed_mps, false) {
            Progress::Arrived => (
                Progress::Driving(helm.ask(0.0, 0.0)),
                down(TOUCHDOWN_MPS / 2.0),
            ),
            progress => (progress, None),
        };
    }
    let (offset, slow_mps) = (at - state.position, 1.1 * kind.min_speed_mps);
    let (height_m, distance_m) = (pose.ground.z_m + pose.lift_m - field_m, offset.length());
    let is_lined_up = state.turn_to_rad(offset).abs() < 0.1;
    *is_final |= is_lined_up && distance_m < 2.0 * slow_mps && height_m < 30.0;
    if *is_final {
        return (
            Progress::Driving(helm.review_in(1.0, helm.ask(slow_mps, 0.0))),
            down(3.0),
        );
    }
    let grade = height_m / distance_m.max(1.0);
    let steepest = GLIDE[1].min(0.9 * kind.climb_rate_mps.min(TOUCHDOWN_MPS) / slow_mps);
    let slowing_m = (state.speed_mps.powi(2) - slow_mps.powi(2)) / (2.0 * helm.limits.braking_mps2);
    let turning_m = 4.0 * state.speed_mps / helm.limits.turn_radps;
    *is_outbound = match *is_outbound {
        true => grade > 0.6 * steepest || distance_m < turning_m.max(CIRCUIT_M / steepest),
        false => {
            grade > steepest && height_m > 30.0
                || slowing_m > distance_m + 50.0
                || !is_lined_up && distance_m < turning_m / 2.0
        }
    };
    if *is_outbound {
        let circuit_m = field_m.max(pose.ground.z_m) + CIRCUIT_M;
        return (
            Progress::Driving(helm.ask(slow_mps, 0.0)),
            Some([circuit_m, kind.climb_rate_mps]),
        );
    }
    // It is no faster than lets it sink along the glide path.
    let sinking_mps = 0.9 * kind.climb_rate_mps / grade.max(0.001);
    let is_far = distance_m > slowing_m + 60.0 * slow_mps;
    let speed_mps = if is_far {
        kind.cruise_speed_mps.min(sinking_mps)
    } else {
        slow_mps
    };
    let height = match is_lined_up && (grade > GLIDE[0].min(steepest / 2.0) || !is_far) {
        true => [field_m - 0.5, grade * state.speed_mps],
        false => [field_m + height_m, kind.climb_rate_mps],
    };
    (
        Progress::Driving(turn_to(helm, offset, speed_mps, 0.5)),
        Some(height),
    )
}

fn keep_station(
    world: &World,
    entity: BlockId,
    helm: &Helm,
    leader: &EntityView,
    station: DVec2,
) -> Decision {
    let (kind, state) = (world.kind(entity), helm.state);
    let place =
        leader.position() - leader.direction.perp() * station.x + leader.direction * station.y;
    let gap = place - state.position;
    // It closes no faster than it can brake.
    let closing_mps = (helm.limits.braking_mps2 * gap.length()).sqrt();
    let mut wanted = leader.velocity_mps + (gap / CLOSING_S).clamp_length_max(closing_mps);
    // One that is a little ahead lets its leader come up, and does not turn round.
    let short_mps = 0.8 * leader.velocity_mps.length() - wanted.dot(leader.direction);
    if gap.length() < 20.0 * kind.cruise_speed_mps {
        wanted += leader.direction * short_mps.max(0.0);
    }
    let ahead =
        (0..=10).map(|step| state.position + state.direction * (state.speed_mps * f64::from(step)));
    let floor_m = ahead.fold(f64::MIN, |z_m, at| z_m.max(world.terrain.z_m(at.into()))) + FLOOR_M;
    let height = leader
        .airborne
        .then_some([leader.foot.z.max(floor_m), kind.climb_rate_mps]);
    (
        Progress::Driving(turn_to(helm, wanted, wanted.length(), 0.5)),
        height,
    )
}

impl Driving {
    /// The next step of a sortie.
    pub(super) fn fly_sortie(
        &mut self,
        world: &mut World,
        entity: BlockId,
        helm: &Helm,
    ) -> Result<Progress, OrderOutcome> {
        let Task::Sortie(sortie) = &mut self.drivers[entity].task else {
            return Ok(Progress::Arrived);
        };
        let (progress, guided) = sortie.steer(world, entity, helm)?;
        let is_landing = matches!(**sortie, Sortie::Landing { .. });
        let is_low = is_landing && world.pose(entity).lift_m < CIRCUIT_M;
        if let Some(flight) = world.bodies.flight_mut(entity) {
            flight.guided = guided.filter(|_| is_landing || !flight.is_landed);
            flight.is_gear_down = is_low;
        }
        Ok(progress)
    }

    /// Has an aircraft keep station on a leader for its unit.
    pub(crate) fn fly_wing(
        &mut self,
        world: &mut World,
        entity: BlockId,
        leader: EntityId,
        station: DVec2,
    ) {
        let is_driven = self.drives_for(entity, Issuer::Unit);
        let is_there = matches!(&self.drivers[entity].task, Task::Sortie(sortie)
            if matches!(**sortie, Sortie::Wing { leader: old, station: kept } if (old, kept) == (leader, station)));
        if !is_driven {
            self.take_for_unit(world, entity);
        }
        if !is_driven || !is_there {
            self.set_task(
                entity,
                Task::Sortie(Box::new(Sortie::Wing { leader, station })),
            );
            self.steer(world, entity);
        }
    }

    /// Has an aircraft flee along a direction for a while. Its orders then go on.
    pub(crate) fn evade(
        &mut self,
        world: &mut World,
        entity: BlockId,
        direction: DVec2,
        until: Time,
    ) {
        if let Some(flight) = world.bodies.flight_mut(entity).filter(|it| !it.is_landed) {
            let was = flight.evasion.replace((until, direction));
            if was.is_none_or(|(until, _)| until <= world.now()) {
                self.steer(world, entity);
            }
        }
    }

    /// Handles an aircraft's meeting with the ground, which is a touchdown or a crash.
    pub(super) fn meet_ground(&mut self, world: &mut World, entity: BlockId) {
        let (now, at) = (world.now(), world.state(entity).position);
        let height_m = |time| world.bodies[entity].model.height_m(at, f64::MIN, time);
        let sink_mps = (height_m(now) - height_m(now.plus_seconds(0.01))) / 0.01;
        let is_meant = matches!(&self.drivers[entity].task, Task::Sortie(sortie)
            if matches!(**sortie, Sortie::Landing { at: field, .. } if field.distance(at) < FIELD_M));
        let is_firm = world.terrain.blocked_by(at.into(), 0.0).is_none();
        if let Some(flight) = world.bodies.flight_mut(entity) {
            flight.touch_down();
        }
        world.bodies.changed.push(entity);
        if is_meant && is_firm && sink_mps <= TOUCHDOWN_MPS {
            return world.emit(entity, EventData::Landed);
        }
        world.bodies.stop_dead(entity, now);
        world.emit(entity, EventData::Crashed);
        self.give_up(
            world,
            entity,
            &OrderOutcome::failed(Code::Destroyed, "it has hit the ground"),
        );
        world.send(entity, Priority::Urgent, CombatMessage::Crash);
    }
}

/// What an aircraft does before anything that it was told: it flees a missile. This also takes back the
/// height that the last decision of a sortie asked for.
pub(super) fn evasion(world: &mut World, entity: BlockId, helm: &Helm) -> Option<Activity> {
    let flight = world.bodies.flight_mut(entity)?;
    (flight.guided, flight.is_gear_down) = (None, false);
    flight.evasion.take_if(|(until, _)| *until <= helm.now);
    let (_, direction) = flight.evasion?;
    Some(turn_to(helm, direction, helm.limits.greatest_mps, 1.0))
}

/// The gentle circle, at its cruising speed, of a fixed wing that has nowhere to go.
pub(super) fn holding(
    world: &World,
    entity: BlockId,
    helm: &Helm,
    manual: &Manual,
) -> Option<Activity> {
    let is_idle = (manual.speed_mps, manual.turn_radps, manual.heading_rad) == (0.0, 0.0, None);
    let kind = world.kind(entity);
    (is_idle && kind.flight.is_some() && !helm.limits.can_stop())
        .then(|| helm.ask(kind.cruise_speed_mps, HOLDING_RADPS))
}
