//! The descriptions of entities and units that `show`, the lists and a viewer's frames share.

use cgf_executive::BlockId;
use cgf_pdu::{Appearance, EntityId, EntityType, Force};
use cgf_terrain::Geodetic;
use serde::Serialize;

use super::lookup::find_remote;
use super::remote_units::AggregateDescription;
use crate::catalog::{Damage, Formation, Roe};
use crate::exercise::Exercise;
use crate::kernel::{Refusal, UnitId, as_map};
use crate::text::values::rounded;
use crate::tracker::Track;
use crate::units::Part;
use crate::world::{Sample, World, compass_deg};

/// An entity, local or remote. Angles are in degrees.
#[derive(Serialize)]
pub(super) struct EntityDescription {
    name: String,
    pub(super) id: EntityId,
    #[serde(rename = "type")]
    kind: String,
    force: Force,
    local: bool,
    /// `x`, `y` and `z` are missing for an entity more than 500 km from the arena.
    x: Option<f64>,
    y: Option<f64>,
    z: Option<f64>,
    lat: f64,
    lon: f64,
    alt: f64,
    heading: f64,
    pitch: f64,
    roll: f64,
    speed: f64,
    damage: Damage,
    entity_type: EntityType,
    /// The type in words.
    description: String,
    /// The code of a transponder that is on.
    #[serde(skip_serializing_if = "Option::is_none")]
    squawk: Option<String>,
    #[serde(flatten)]
    details: Details,
}

/// The fields that only a local entity has, or only a remote one.
#[derive(Serialize)]
#[serde(untagged)]
enum Details {
    Local {
        unit: Option<String>,
        roe: Roe,
        station_error: Option<f64>,
        #[serde(serialize_with = "as_map")]
        ammunition: Vec<(String, u64)>,
        fuel: f64,
        order: Option<u64>,
        behavior: Option<String>,
        turret: f64,
        gun: f64,
        /// What it rides in.
        #[serde(skip_serializing_if = "Option::is_none")]
        carrier: Option<String>,
        #[serde(skip_serializing_if = "Vec::is_empty")]
        riders: Vec<String>,
        #[serde(skip_serializing_if = "Option::is_none")]
        smoke_salvos: Option<u8>,
        /// The litres of fuel and the kilograms of ammunition that it carries for others.
        #[serde(skip_serializing_if = "Option::is_none")]
        cargo_fuel: Option<f64>,
        #[serde(skip_serializing_if = "Option::is_none")]
        cargo_ammunition: Option<f64>,
        /// Whether its radars are on, if it has any.
        #[serde(skip_serializing_if = "Option::is_none")]
        emitting: Option<bool>,
        #[serde(skip_serializing_if = "Option::is_none")]
        decoys: Option<u8>,
    },
    Remote {
        frozen: bool,
        /// The seconds since the entity was last heard of.
        #[serde(skip_serializing_if = "Option::is_none")]
        age: Option<f64>,
    },
}

fn degrees(angle_rad: f64) -> f64 {
    rounded(angle_rad.to_degrees(), 3)
}

impl EntityDescription {
    /// The local or remote entity with this name or id.
    pub(super) fn named(exercise: &Exercise, word: &str) -> Result<Self, Refusal> {
        let world = &exercise.world;
        match world.roster.find(word) {
            Some(entity) => Ok(Self::local(exercise, entity)),
            None => Ok(Self::remote(world, find_remote(world, word)?)),
        }
    }

    pub(super) fn local(exercise: &Exercise, entity: BlockId) -> Self {
        let Exercise {
            world,
            units,
            combat,
            agents,
            driving,
            ..
        } = exercise;
        let (identity, body) = (&world.roster[entity], &world.bodies[entity]);
        let (kind, sample, pose) = (
            world.kind(entity),
            Sample::of(world, entity),
            world.pose(entity),
        );
        let name = |other: &BlockId| world.roster[*other].name.to_string();
        let (weapons, cargo) = (kind.weapons.iter(), exercise.logistics.cargo(world, entity));
        let munitions = weapons.map(|weapon| world.catalog[weapon.munition].name.clone());
        Self {
            name: sample.name,
            id: identity.id,
            kind: kind.name.clone(),
            force: identity.force,
            local: true,
            x: Some(sample.x),
            y: Some(sample.y),
            z: Some(sample.z),
            lat: sample.lat,
            lon: sample.lon,
            alt: sample.alt,
            heading: sample.heading,
            pitch: degrees(libm::asin(pose.forward.z)),
            roll: degrees(libm::atan2(-pose.right().z, pose.up.z)),
            speed: sample.speed,
            damage: body.damage,
            entity_type: kind.dis,
            description: world.type_names.describe(kind.dis),
            squawk: world.squawk(identity.id).map(|code| format!("{code:04o}")),
            details: Details::Local {
                unit: units.unit_of(entity).map(|unit| units[unit].name.clone()),
                roe: combat.roe(entity),
                station_error: units
                    .station_error_m(entity)
                    .map(|error_m| rounded(error_m, 1)),
                ammunition: munitions
                    .zip(combat.rounds(world, entity).map(u64::from))
                    .collect(),
                fuel: sample.fuel,
                order: agents.order_number(entity).or(driving.order_number(entity)),
                behavior: agents.behavior(entity).map(str::to_owned),
                turret: compass_deg(body.turret.value_at(world.now())),
                gun: degrees(body.gun.value_at(world.now())),
                carrier: world.carrier(entity).as_ref().map(name),
                riders: world.bodies.riders(entity).iter().map(name).collect(),
                smoke_salvos: (kind.smoke_salvos > 0).then(|| exercise.smoke.salvos(world, entity)),
                emitting: kind
                    .sensors
                    .iter()
                    .any(|it| it.radar)
                    .then(|| world.radiates(entity)),
                decoys: exercise.avionics.decoys(world, entity),
                cargo_fuel: cargo.map(|[fuel, _]| rounded(fuel, 1)),
                cargo_ammunition: cargo.map(|[_, kg]| rounded(kg, 1)),
            },
        }
    }

    pub(super) fn remote(world: &World, track: &Track) -> Self {
        let now = world.link_now();
        let position_m = track.position_m(now).into();
        let place = Geodetic::from_geocentric(position_m);
        let flat = world.terrain.arena().from_geocentric(position_m);
        let axes = flat.map_or_else(|| place.axes(), |(_, axes)| axes);
        let attitude = track.axes(now).attitude([axes.east, axes.north, axes.up]);
        let xyz =
            flat.map(|([x, y, alt_m], _)| [x, y, alt_m - world.terrain.ground([x, y]).geoid_m]);
        let [x, y, z] = [0, 1, 2].map(|axis| xyz.map(|xyz| rounded(xyz[axis], 3)));
        let marking = track.marking.to_string();
        Self {
            name: if marking.is_empty() {
                track.id.to_string()
            } else {
                marking
            },
            id: track.id,
            kind: world.type_name(track.entity_type),
            force: track.force,
            local: false,
            x,
            y,
            z,
            lat: rounded(place.lat_deg, 9),
            lon: rounded(place.lon_deg, 9),
            alt: rounded(place.alt_m, 3),
            heading: compass_deg(attitude.heading_rad),
            pitch: degrees(attitude.pitch_rad),
            roll: degrees(attitude.roll_rad),
            speed: rounded(track.velocity_mps(now).length(), 3),
            damage: track.damage(),
            entity_type: track.entity_type,
            description: world.type_names.describe(track.entity_type),
            squawk: world.squawk(track.id).map(|code| format!("{code:04o}")),
            details: Details::Remote {
                frozen: track.appearance.has(Appearance::FROZEN),
                age: Some(rounded(now.seconds_since(track.heard), 3)),
            },
        }
    }

    /// The entity's position in plan, unless the entity is far from the arena.
    pub(super) fn position(&self) -> Option<[f64; 2]> {
        Some([self.x?, self.y?])
    }

    /// Leaves out a remote entity's age, which changes all the time.
    pub(super) fn without_age(mut self) -> Self {
        if let Details::Remote { age, .. } = &mut self.details {
            *age = None;
        }
        self
    }
}

#[derive(Serialize)]
pub(super) struct UnitDescription {
    name: String,
    template: Option<String>,
    force: Force,
    parent: Option<String>,
    leader: Option<String>,
    formation: Formation,
    mission: Option<String>,
    /// The number of the order that gave the mission.
    order: Option<u64>,
    /// Counts the subunits' entities too.
    entities: usize,
    strength: usize,
    /// How many of those that are not destroyed cannot move, and how many cannot fire.
    immobile: usize,
    disarmed: usize,
    x: f64,
    y: f64,
    members: Vec<String>,
    detached: Vec<String>,
    /// Its role in a task force.
    role: Option<Part>,
    /// What its commander is doing, and why.
    plan: Option<String>,
}

impl UnitDescription {
    pub(super) fn of(exercise: &Exercise, id: UnitId) -> Self {
        let (world, units) = (&exercise.world, &exercise.units);
        let (unit, entities, centre) = (&units[id], units.entities(id), units.centre(world, id));
        let name = |entity: &BlockId| world.roster[*entity].name.to_string();
        let with = |damage| {
            entities
                .iter()
                .filter(|it| world.bodies[**it].damage == damage)
                .count()
        };
        let detached = entities.iter().filter(|entity| units.is_detached(**entity));
        Self {
            name: unit.name.clone(),
            template: unit.template.clone(),
            force: unit.force,
            parent: unit.parent.map(|parent| units[parent].name.clone()),
            leader: unit.leader.as_ref().map(name),
            formation: unit.present_formation(),
            mission: unit.mission().map(|(mission, _)| mission.to_owned()),
            order: unit.mission().and_then(|(_, order)| order),
            entities: entities.len(),
            strength: entities.len() - with(Damage::Destroyed),
            immobile: with(Damage::Mobility),
            disarmed: with(Damage::Firepower),
            x: rounded(centre.x, 1),
            y: rounded(centre.y, 1),
            members: unit.members.iter().map(name).collect(),
            detached: detached.map(name).collect(),
            role: units.plan(id).0,
            plan: units.plan(id).1.map(str::to_owned),
        }
    }
}

/// Whatever a name stands for.
#[derive(Serialize)]
#[serde(untagged)]
pub(super) enum Description {
    Unit(UnitDescription),
    Entity(EntityDescription),
    Aggregate(AggregateDescription),
}

impl Description {
    pub(super) fn named(exercise: &Exercise, name: &str) -> Result<Self, Refusal> {
        match exercise.units.find(name) {
            Some(unit) => Ok(Self::Unit(UnitDescription::of(exercise, unit))),
            None => EntityDescription::named(exercise, name)
                .map(Self::Entity)
                .or_else(|refusal| {
                    let aggregate = AggregateDescription::named(exercise, name);
                    aggregate.map(Self::Aggregate).ok_or(refusal)
                }),
        }
    }

    pub(super) fn position(&self) -> Option<[f64; 2]> {
        match self {
            Self::Unit(unit) => Some([unit.x, unit.y]),
            Self::Entity(entity) => entity.position(),
            Self::Aggregate(aggregate) => aggregate.position(),
        }
    }
}
