//! What `show`, `near` and `status` say.

use cgf_executive::BlockId;
use cgf_pdu::{Appearance, EntityId};
use cgf_terrain::Geodetic;
use glam::DVec2;
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::catalog::{Damage, PlatformType};
use crate::exercise::Exercise;
use crate::kernel::{Code, Refusal};
use crate::motion::Bounds;
use crate::text::values::rounded;
use crate::text::words::{quoted, unknown};
use crate::tracker::Track;
use crate::world::{Sample, World, compass_deg};

/// The time and the counters.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// Exercise seconds.
    pub time: f64,
    /// Whether exercise time stands still.
    pub paused: bool,
    /// The entities that this node simulates.
    pub local_entities: usize,
    /// The entities that it tracks.
    pub remote_entities: usize,
    /// Well-formed PDUs received, of any exercise.
    pub pdus_in: u64,
    /// PDUs sent.
    pub pdus_out: u64,
    /// PDUs that could not be read.
    pub malformed: u64,
    /// Datagrams that the system had no room for, and states that the tracker had none for.
    pub dropped: u64,
    /// PDUs of other exercises.
    pub other_exercise: u64,
    /// States that cannot be true, such as those with NaN in them.
    pub implausible: u64,
    /// States that came twice, or after a newer one.
    pub stale: u64,
    /// Tracks started. An entity that is dropped and comes back counts again.
    pub tracks_started: u64,
    /// The median distance from a moving entity's fix to where its last one predicted it.
    pub dr_error_median_m: Option<f64>,
    /// Messages for entities that had been removed.
    pub undeliverable: u64,
    /// The stage of [`OverloadAction::Shed`](crate::OverloadAction::Shed).
    pub overload: u8,
    /// Seconds of link time that were skipped.
    pub skipped: f64,
}

impl Status {
    pub(crate) fn of(exercise: &Exercise, overflows: u64) -> Self {
        let (world, counts) = (&exercise.world, &exercise.inbox.counts);
        Self {
            time: world.now().seconds(),
            paused: world.executive.is_paused(),
            local_entities: world.roster.len(),
            remote_entities: world.tracker.len(),
            pdus_in: counts.pdus,
            pdus_out: exercise.outbox.pdus,
            malformed: counts.malformed,
            dropped: counts.dropped + overflows,
            other_exercise: counts.other_exercise,
            implausible: counts.implausible,
            stale: counts.stale,
            tracks_started: world.tracker.started(),
            dr_error_median_m: world
                .tracker
                .median_error_m()
                .map(|error| rounded(error, 4)),
            undeliverable: world.executive.undeliverable(),
            overload: exercise.updates.shedding,
            skipped: rounded(exercise.updates.skipped_s, 3),
        }
    }
}

fn degrees(angle_rad: f64) -> f64 {
    rounded(angle_rad.to_degrees(), 3)
}

pub(super) fn local(exercise: &Exercise, entity: BlockId) -> Value {
    let world = &exercise.world;
    let (identity, body, kind) = (
        &world.roster[entity],
        &world.bodies[entity],
        world.kind(entity),
    );
    let (sample, pose) = (Sample::of(world, entity), world.pose(entity));
    let (pitch_rad, roll_rad) = (
        libm::asin(pose.forward.z),
        libm::atan2(-pose.right().z, pose.up.z),
    );
    let Exercise { units, combat, .. } = exercise;
    let munitions = kind
        .weapons
        .iter()
        .map(|it| world.catalog[it.munition].name.clone());
    let ammunition: Map<_, _> = munitions
        .zip(combat.rounds(world, entity).map(Value::from))
        .collect();
    json!({
        "name": identity.name, "id": identity.id, "type": kind.name, "force": identity.force,
        "local": true, "x": sample.x, "y": sample.y, "z": sample.z,
        "lat": sample.lat, "lon": sample.lon, "alt": sample.alt,
        "heading": sample.heading, "pitch": degrees(pitch_rad), "roll": degrees(roll_rad),
        "speed": sample.speed, "damage": body.damage, "entity_type": kind.dis,
        "unit": units.unit_of(entity).map(|it| &units[it].name), "roe": combat.roe(entity),
        "station_error": units.station_error_m(entity).map(|m| rounded(m, 1)), "ammunition": ammunition,
        "fuel": sample.fuel, "order": exercise.agents.order_number(entity).or(exercise.driving.order_number(entity)),
        "behavior": exercise.agents.behavior(entity),
        "turret": compass_deg(body.turret.value_at(world.now())),
        "gun": degrees(body.gun.value_at(world.now())),
    })
}

pub(super) fn remote(world: &World, track: &Track) -> Value {
    let now = world.link_now();
    let position_m = track.position_m(now).into();
    let place = Geodetic::from_geocentric(position_m);
    let flat = world.terrain.arena().from_geocentric(position_m);
    let axes = flat.map_or_else(|| place.axes(), |(_, axes)| axes);
    let attitude = track.axes(now).attitude([axes.east, axes.north, axes.up]);
    let xyz = flat.map(|([x, y, alt_m], _)| [x, y, alt_m - world.terrain.ground([x, y]).geoid_m]);
    let [x, y, z] = [0, 1, 2].map(|axis| xyz.map(|xyz| rounded(xyz[axis], 3)));
    let marking = track.marking.to_string();
    json!({
        "name": if marking.is_empty() { track.id.to_string() } else { marking },
        "id": track.id,
        "type": world.type_name(track.entity_type),
        "force": track.force, "local": false, "x": x, "y": y, "z": z,
        "lat": rounded(place.lat_deg, 9), "lon": rounded(place.lon_deg, 9), "alt": rounded(place.alt_m, 3),
        "heading": compass_deg(attitude.heading_rad),
        "pitch": degrees(attitude.pitch_rad), "roll": degrees(attitude.roll_rad),
        "speed": rounded(track.velocity_mps(now).length(), 3),
        "damage": Damage::shown_by(track.appearance), "entity_type": track.entity_type,
        "frozen": track.appearance.has(Appearance::FROZEN),
        "age": rounded(now.seconds_since(track.heard), 3),
    })
}

pub(super) fn types(world: &World) -> Value {
    let row = |kind: &PlatformType| {
        json!({
            "dis": kind.dis, "name": kind.name, "moves": kind.moves, "length": kind.length_m, "width": kind.width_m,
            "top_speed": rounded(kind.top_speed_mps, 3), "cruise_speed": rounded(kind.cruise_speed_mps, 3),
        })
    };
    world.catalog.iter().map(row).collect()
}

/// Local entities within a distance in plan, then remote ones within it of the ground there.
pub(super) fn near(exercise: &Exercise, at: DVec2, radius_m: f64) -> Result<Value, Refusal> {
    const ROWS_MAX: usize = 5_000;
    let world = &exercise.world;
    let mut ours = Vec::new();
    world
        .bodies
        .near(&Bounds::around(at, at, radius_m), |entity| {
            ours.push(entity)
        });
    ours.retain(|&entity| world.state(entity).position.distance(at) <= radius_m);
    ours.sort_unstable();
    let tracks = world
        .tracker
        .near(world.geocentric_m(at), radius_m, world.link_now());
    let count = ours.len() + tracks.len();
    if count > ROWS_MAX {
        let reason =
            format!("{count} entities are that near, and `near` lists {ROWS_MAX}; use `list`");
        return Err(Refusal::of(Code::Limit, reason));
    }
    let ours = ours.into_iter().map(|entity| local(exercise, entity));
    Ok(ours
        .chain(tracks.into_iter().map(|track| remote(world, track)))
        .collect())
}

pub(super) fn show(exercise: &Exercise, word: &str) -> Result<Value, Refusal> {
    let world = &exercise.world;
    match world.roster.find(word) {
        Some(entity) => Ok(local(exercise, entity)),
        None => Ok(remote(world, find_remote(world, word)?)),
    }
}

/// An entity of ours or of another node's.
pub(super) fn find_any(world: &World, word: &str) -> Result<EntityId, Refusal> {
    match world.roster.find(word) {
        Some(entity) => Ok(world.roster[entity].id),
        None => Ok(find_remote(world, word)?.id),
    }
}

fn find_remote<'a>(world: &'a World, word: &str) -> Result<&'a Track, Refusal> {
    match remotes_named(world, word).as_slice() {
        [] => Err(no_such_entity(world, word)),
        [track] => Ok(track),
        several => {
            let ids: Vec<_> = several
                .iter()
                .take(10)
                .map(|track| track.id.to_string())
                .collect();
            let (count, word) = (several.len(), quoted(word));
            let reason = format!(
                "{count} entities are marked {word}; use an id: {}",
                ids.join(", ")
            );
            Err(Refusal::of(Code::AmbiguousEntity, reason))
        }
    }
}

/// One of our own entities, by its name or id.
pub(super) fn find_local(world: &World, word: &str) -> Result<BlockId, Refusal> {
    world
        .roster
        .find(word)
        .ok_or_else(|| match remotes_named(world, word).is_empty() {
            true => no_such_entity(world, word),
            false => Refusal::of(
                Code::RemoteEntity,
                format!("{} belongs to another node", quoted(word)),
            ),
        })
}

fn remotes_named<'a>(world: &'a World, word: &str) -> Vec<&'a Track> {
    if world.roster.find(word).is_some() {
        return Vec::new();
    }
    if let Ok(id) = word.parse::<EntityId>() {
        return world.tracker.get(id).into_iter().collect();
    }
    let mut marked: Vec<_> = world
        .tracker
        .iter()
        .filter(|t| t.marking.matches(word))
        .collect();
    marked.sort_by_key(|track| track.id);
    marked
}

fn no_such_entity(world: &World, word: &str) -> Refusal {
    /// Among more names than this, a near one means little and is slow to find.
    const COMPARED_MAX: usize = 5_000;
    let names = world.roster.iter().map(|identity| &*identity.name);
    let names: Vec<_> = names.take(COMPARED_MAX).collect();
    Refusal::of(Code::NoSuchEntity, unknown("entity", word, &names))
}
