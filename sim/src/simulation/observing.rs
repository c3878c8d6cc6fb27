//! Reading the whole exercise, for recordings and live feeds. None of this is an input.

use std::collections::{HashMap, VecDeque};
use std::time::Duration;

use cgf_executive::{BlockId, Time};
use cgf_pdu::{Attitude, BodyAxes, EntityId, EntityType, Force};
use cgf_terrain::{Axes, Geodetic};
use glam::DVec3;

use super::Simulation;
use crate::catalog::Damage;
use crate::exercise::Exercise;
use crate::kernel::Identity;
use crate::messages::{CombatMessage, Contact, DetonationResult, ExerciseMessage, Message};
use crate::tracker::Track;
use crate::world::World;

/// An entity, local or remote, at one instant.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct EntityRecord {
    /// Exercise seconds.
    pub time_s: f64,
    /// The DIS id.
    pub id: EntityId,
    /// The name, or else the marking, or else the id.
    pub name: String,
    /// The force.
    pub force: Force,
    /// The DIS type.
    pub entity_type: EntityType,
    /// The type's name, or its numbers if the catalog lacks it.
    pub type_name: String,
    /// The unit, or the remote aggregate, that the entity is directly in.
    pub unit: Option<String>,
    /// The damage, as events spell it.
    pub damage: &'static str,
    /// The litres of fuel. Only a local entity has a value.
    pub fuel: Option<f64>,
    /// Where on earth the entity is. The height is above the ellipsoid.
    pub place: Geodetic,
    /// `x`, `y` and `z`, unless the entity is far from the arena.
    pub position_m: Option<[f64; 3]>,
    /// Clockwise from the arena's y axis, or from true north if the entity is far from the arena.
    pub heading_rad: f64,
    /// Against true north and the local level.
    pub attitude: Attitude,
    /// East, north and up.
    pub velocity_mps: [f64; 3],
    /// The speed in plan. It is negative while a local entity backs up.
    pub speed_mps: f64,
}

/// What a side's entities know of another entity.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub struct KnownContact {
    /// The other entity's DIS id.
    pub id: EntityId,
    /// Its side and type, once it has been identified.
    pub identity: Option<(Force, EntityType)>,
    /// Where it is thought to be, in the arena's plan.
    pub position_m: [f64; 2],
    /// The same place on earth.
    pub place: Geodetic,
    /// Its velocity in plan, when it was last reported.
    pub velocity_mps: [f64; 2],
    /// The seconds since that report.
    pub age_s: f64,
    /// Whether the observer sees it now.
    pub is_in_sight: bool,
    /// Whether it is flying.
    pub is_airborne: bool,
    /// Whether it is known to be a wreck.
    pub is_destroyed: bool,
}

impl EntityRecord {
    /// Whether the entity is a wreck.
    pub fn is_destroyed(&self) -> bool {
        self.damage == Damage::Destroyed.name()
    }

    /// Whether this node simulates the entity.
    pub fn is_local(&self) -> bool {
        self.fuel.is_some()
    }

    fn local(exercise: &Exercise, entity: BlockId) -> Self {
        let Exercise { world, units, .. } = exercise;
        let (identity, kind, pose) = (
            &world.roster[entity],
            world.kind(entity),
            world.pose(entity),
        );
        let flat_m = pose.position_m() + DVec3::Z * world.height_offset_m;
        let (geocentric_m, grid) = world.terrain.arena().to_geocentric(flat_m.into());
        let place = Geodetic::from_geocentric(geocentric_m);
        let [forward, right, down, velocity_mps] =
            [pose.forward, pose.right(), -pose.up, pose.velocity_mps]
                .map(|vector| grid.to_geocentric(vector.into()));
        let body = BodyAxes {
            forward,
            right,
            down,
        };
        Self {
            time_s: world.now().seconds(),
            id: identity.id,
            name: identity.name.to_string(),
            force: identity.force,
            entity_type: kind.dis,
            type_name: kind.name.clone(),
            unit: units.unit_of(entity).map(|unit| units[unit].name.clone()),
            damage: world.bodies[entity].damage.name(),
            fuel: Some(world.fuel(entity)),
            place,
            position_m: Some([flat_m.x, flat_m.y, pose.ground.z_m + pose.lift_m]),
            heading_rad: pose.state.heading_rad(),
            attitude: attitude(&body, place.axes()),
            velocity_mps: place.axes().to_local(velocity_mps),
            speed_mps: pose.state.speed_mps,
        }
    }

    fn remote(world: &World, track: &Track, unit: Option<String>) -> Self {
        let now = world.link_now();
        let (geocentric_m, body) = (track.position_m(now).into(), track.axes(now));
        let place = Geodetic::from_geocentric(geocentric_m);
        let (flat, level) = (
            world.terrain.arena().from_geocentric(geocentric_m),
            place.axes(),
        );
        let velocity_mps = level.to_local(track.velocity_mps(now).into());
        Self {
            time_s: world.now().seconds(),
            id: track.id,
            name: world.name_of(track.id),
            force: track.force,
            entity_type: track.entity_type,
            type_name: world.type_name(track.entity_type),
            unit,
            damage: track.damage().name(),
            fuel: None,
            place,
            position_m: flat
                .map(|([x, y, alt_m], _)| [x, y, alt_m - world.terrain.ground([x, y]).geoid_m]),
            heading_rad: attitude(&body, flat.map_or(level, |(_, grid)| grid)).heading_rad,
            attitude: attitude(&body, level),
            velocity_mps,
            speed_mps: libm::hypot(velocity_mps[0], velocity_mps[1]),
        }
    }
}

fn attitude(body: &BodyAxes, axes: Axes) -> Attitude {
    body.attitude([axes.east, axes.north, axes.up])
}

impl KnownContact {
    pub(super) fn of(world: &World, contact: &Contact) -> Self {
        let (now, position) = (world.now(), contact.position(world.now()));
        let geoid_m = world.terrain.ground(position.into()).geoid_m;
        let flat_m = position.extend(contact.at.z + geoid_m + world.height_offset_m);
        Self {
            id: contact.id,
            identity: contact.identity,
            position_m: position.into(),
            place: world.terrain.arena().to_geodetic(flat_m.into()),
            velocity_mps: contact.velocity_mps.into(),
            age_s: now.seconds_since(contact.time),
            is_in_sight: contact.is_in_sight(now),
            is_airborne: contact.airborne,
            is_destroyed: contact.destroyed,
        }
    }
}

#[doc(hidden)]
impl Simulation {
    /// Every entity as it is now: ours, and then the remote ones in order of id.
    pub fn entity_records(&self) -> impl Iterator<Item = EntityRecord> {
        let (exercise, world) = (&self.exercise, &self.exercise.world);
        let mut units = HashMap::new();
        for (_, aggregate) in exercise.inbox.aggregates.iter(world.link_now()) {
            let aggregate = &aggregate.value;
            units.extend((aggregate.entities.iter()).map(|id| (*id, &aggregate.state.marking)));
        }
        let mut tracks: Vec<_> = world.tracker.iter().collect();
        tracks.sort_unstable_by_key(|track| track.id);
        let local = |identity: &Identity| EntityRecord::local(exercise, identity.block);
        let remote = move |track: &Track| {
            let unit = units.get(&track.id).map(|marking| marking.text());
            EntityRecord::remote(world, track, unit)
        };
        (world.roster.iter().map(local)).chain(tracks.into_iter().map(remote))
    }

    /// How many entities there are, local and remote.
    pub fn entity_count(&self) -> usize {
        let world = &self.exercise.world;
        world.roster.len() + world.tracker.len()
    }

    /// One entity as it is now, without the aggregate that a remote entity may be in.
    pub fn entity_record(&self, id: EntityId) -> Option<EntityRecord> {
        let world = &self.exercise.world;
        match world.roster.by_id(id) {
            Some(entity) => Some(EntityRecord::local(&self.exercise, entity)),
            None => Some(EntityRecord::remote(world, world.tracker.get(id)?, None)),
        }
    }

    /// The freshest news that any of our entities of a side has of each other entity, in order of id.
    pub fn side_contacts(&self, side: Force) -> Vec<KnownContact> {
        let Exercise { world, sensing, .. } = &self.exercise;
        let observers = world.roster.iter().filter(|it| it.force.side() == side);
        let contacts = sensing.pooled(world, observers.map(|it| it.block));
        (contacts.iter().map(|it| KnownContact::of(world, it))).collect()
    }

    /// A DIS type in words.
    pub fn describe_type(&self, entity_type: EntityType) -> String {
        self.exercise.world.type_names.describe(entity_type)
    }

    /// Whether a Detonation PDU's result says that it struck its target.
    pub fn is_hit(result: u8) -> bool {
        DetonationResult(result).is_hit()
    }

    /// Exercise time.
    pub fn exercise_time(&self) -> Duration {
        Duration::from_micros(self.exercise.world.now().micros())
    }

    /// The time since 1970 in the simulated world, if the exercise has a date, or else by the clock.
    pub fn unix_time(&self) -> Duration {
        let Exercise { world, outbox, .. } = &self.exercise;
        let dated = (self.exercise.start_time)
            .map(|start| start.plus_micros(world.now().micros() as i64).unix_micros());
        let micros = dated.unwrap_or_else(|| outbox.link.unix_micros(world.link_now()));
        Duration::from_micros(micros.max(0) as u64)
    }

    /// Has each sample of the true states also give a record of every entity, local or remote.
    pub fn keep_records(&mut self) {
        self.records.get_or_insert_with(VecDeque::new);
    }

    /// The next of those records.
    pub fn poll_record(&mut self) -> Option<EntityRecord> {
        self.records.as_mut()?.pop_front()
    }

    /// Keeps the simulation from running past an exercise time, in a step or outside one. While it
    /// is held there, it never arrives at a later link time.
    pub fn hold_at(&mut self, exercise_time: Option<Duration>) {
        self.hold = exercise_time.map_or(Time::NEVER, |time| Time::ZERO + time);
    }

    /// Whether the simulation has come to the time of [`hold_at`](Self::hold_at).
    pub fn is_held(&self) -> bool {
        self.exercise.world.now() >= self.hold
    }
}

impl Simulation {
    /// How far towards a link time the hold lets the simulation run.
    pub(super) fn link_limit(&self, link_time: Time) -> Time {
        let world = &self.exercise.world;
        if self.hold == Time::NEVER || world.executive.is_paused() {
            return link_time;
        }
        let left_us = self.hold.micros().saturating_sub(world.now().micros());
        link_time.min(world.link_now() + Duration::from_micros(left_us))
    }

    /// Looks at a message that is about to be handled.
    pub(super) fn witness(&mut self, message: &Message) {
        match message {
            Message::Combat(CombatMessage::ShotImpact(shot)) => {
                let Exercise { world, inbox, .. } = &mut self.exercise;
                inbox.witness.see_impact(world, shot);
            }
            Message::Exercise(ExerciseMessage::Truth) => {
                if let Some(mut records) = self.records.take() {
                    records.extend(self.entity_records());
                    self.records = Some(records);
                }
            }
            _ => {}
        }
    }
}
