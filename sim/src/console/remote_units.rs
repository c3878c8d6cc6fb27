//! The descriptions of other simulators' aggregates and radios.

use std::collections::{BTreeSet, HashMap};

use cgf_executive::Time;
use cgf_pdu::{EntityId, EntityType, Force};
use cgf_terrain::Geodetic;
use glam::Vec3;
use serde::Serialize;

use crate::display::AGGREGATE_PREFIX;
use crate::exercise::Exercise;
use crate::link::{RemoteAggregate, Row};
use crate::text::values::rounded;
use crate::world::{World, compass_deg};

#[derive(Serialize)]
pub(super) struct AggregateDescription {
    id: EntityId,
    name: String,
    force: Force,
    echelon: Option<&'static str>,
    #[serde(rename = "type")]
    kind: EntityType,
    state: &'static str,
    formation: &'static str,
    /// `x`, `y` and `heading` are missing for an aggregate more than 500 km from the arena.
    x: Option<f64>,
    y: Option<f64>,
    lat: f64,
    lon: f64,
    heading: Option<f64>,
    speed: f64,
    /// The seconds since the aggregate was last heard of.
    age: f64,
    silent_entities: usize,
    subunits: Vec<EntityId>,
    entities: Vec<EntityId>,
}

impl AggregateDescription {
    pub(super) fn all(exercise: &Exercise) -> Vec<Self> {
        let rows = exercise.inbox.aggregates.iter(exercise.world.link_now());
        rows.map(|(_, row)| Self::of(&exercise.world, row))
            .collect()
    }

    /// The aggregate that a word such as `aggregate:1:2:3` names.
    pub(super) fn named(exercise: &Exercise, word: &str) -> Option<Self> {
        let id = word.strip_prefix(AGGREGATE_PREFIX)?.parse().ok()?;
        let row = exercise
            .inbox
            .aggregates
            .get(id, exercise.world.link_now())?;
        Some(Self::of(&exercise.world, row))
    }

    fn of(world: &World, row: &Row<RemoteAggregate>) -> Self {
        let (now, aggregate, state) = (world.link_now(), &row.value, &row.value.state);
        let place = Geodetic::from_geocentric(row.position_m(now));
        let in_plan = row.in_plan(world.terrain.arena(), now);
        Self {
            id: state.id,
            name: state.marking.text(),
            force: state.force,
            echelon: aggregate.echelon(),
            kind: state.aggregate_type,
            state: state.state_word(),
            formation: state.formation_word(),
            x: in_plan.as_ref().map(|it| rounded(it.at.x, 1)),
            y: in_plan.as_ref().map(|it| rounded(it.at.y, 1)),
            lat: rounded(place.lat_deg, 6),
            lon: rounded(place.lon_deg, 6),
            heading: in_plan.map(|it| compass_deg(it.heading_rad)),
            speed: rounded(Vec3::from(state.velocity_mps).length().into(), 3),
            age: age_s(now, row.heard),
            silent_entities: aggregate.silent_entities,
            subunits: aggregate.subunits.clone(),
            entities: aggregate.entities.clone(),
        }
    }

    pub(super) fn position(&self) -> Option<[f64; 2]> {
        Some([self.x?, self.y?])
    }
}

#[derive(Serialize)]
pub(super) struct RadioDescription {
    /// The entity that carries the radio.
    id: EntityId,
    radio: u16,
    name: String,
    transmitter: Option<&'static str>,
    /// In hertz.
    frequency: Option<u64>,
    /// In dBm.
    power: Option<f64>,
    signals: u64,
    receiver: Option<&'static str>,
    /// The sender's address.
    source: String,
    /// The seconds since the radio was last heard of.
    age: f64,
}

impl RadioDescription {
    pub(super) fn all(exercise: &Exercise) -> Vec<Self> {
        let (world, now) = (&exercise.world, exercise.world.link_now());
        let rows = exercise.inbox.radios.iter(now).map(|(id, row)| {
            let (radio, tuning) = (&row.value, row.value.transmitter);
            Self {
                id: id.entity,
                radio: id.number,
                name: world.name_of(id.entity),
                transmitter: tuning.map(|it| it.state.word("transmitting")),
                frequency: tuning.map(|it| it.frequency_hz),
                power: tuning.map(|it| rounded(it.power_dbm.into(), 1)),
                signals: radio.signals,
                receiver: radio.receiver.map(|it| it.state_word()),
                source: radio.source.clone(),
                age: age_s(now, row.heard),
            }
        });
        rows.collect()
    }
}

/// What `peers` says of one sender's radios.
#[derive(Default, Serialize)]
pub(super) struct PeerRadios {
    radios: usize,
    /// The first few that its transmitters are tuned to, in hertz.
    frequencies: BTreeSet<u64>,
}

impl PeerRadios {
    const FREQUENCIES_MAX: usize = 8;

    /// By the sender's address.
    pub(super) fn of_all(exercise: &Exercise) -> HashMap<&str, Self> {
        let mut peers = HashMap::<_, Self>::new();
        for (_, row) in exercise.inbox.radios.iter(exercise.world.link_now()) {
            let peer = peers.entry(row.value.source.as_str()).or_default();
            peer.radios += 1;
            if peer.frequencies.len() < Self::FREQUENCIES_MAX {
                peer.frequencies
                    .extend(row.value.transmitter.map(|it| it.frequency_hz));
            }
        }
        peers
    }
}

fn age_s(now: Time, heard: Time) -> f64 {
    rounded(now.seconds_since(heard), 1)
}
