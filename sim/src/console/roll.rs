//! The order of battle that a viewer lists. It has no positions, so that it seldom changes.

use cgf_pdu::{EntityId, Force};
use serde::Serialize;

use super::describe::strength;
use crate::catalog::Damage;
use crate::display::AGGREGATE_PREFIX;
use crate::exercise::Exercise;
use crate::kernel::{Identity, UnitId};
use crate::tracker::Track;
use crate::units::Unit;

/// The order of battle lists this many units, and as many local and remote entities.
pub(super) const LISTED_MAX: usize = 300;

#[derive(Serialize)]
pub(super) struct Roll<'a> {
    units: Vec<UnitRow<'a>>,
    local: Vec<LocalRow<'a>>,
    remote: Vec<RemoteRow>,
    aggregates: Vec<AggregateRow>,
    /// Whether any of the lists is full.
    more: bool,
}

#[derive(Serialize)]
struct UnitRow<'a> {
    name: &'a str,
    force: Force,
    parent: Option<&'a str>,
    mission: Option<&'a str>,
    strength: usize,
    entities: usize,
}

#[derive(Serialize)]
struct LocalRow<'a> {
    id: EntityId,
    name: &'a str,
    force: Force,
    #[serde(rename = "type")]
    kind: &'a str,
    parent: Option<&'a str>,
    damage: Damage,
}

#[derive(Serialize)]
struct RemoteRow {
    id: EntityId,
    name: String,
    force: Force,
    #[serde(rename = "type")]
    kind: String,
    /// The type in words.
    description: String,
    damage: Damage,
}

#[derive(Serialize)]
struct AggregateRow {
    /// The word that selects it.
    key: String,
    name: String,
    force: Force,
    echelon: Option<&'static str>,
}

impl<'a> Roll<'a> {
    /// The first units and entities whose names contain `part`, which is in lower case.
    pub(super) fn of(exercise: &'a Exercise, part: &str) -> Self {
        let Exercise { world, units, .. } = exercise;
        let matches = |name: &str| part.is_empty() || name.to_lowercase().contains(part);
        let name = |unit: Option<UnitId>| unit.map(|unit| units[unit].name.as_str());
        let unit_row = |(id, unit): (UnitId, &'a Unit)| {
            let entities = units.entities(id);
            UnitRow {
                name: &unit.name,
                force: unit.force.side(),
                parent: name(unit.parent),
                mission: unit.mission().map(|(mission, _)| mission),
                strength: strength(world, &entities),
                entities: entities.len(),
            }
        };
        let local_row = |identity: &'a Identity| LocalRow {
            id: identity.id,
            name: &identity.name,
            force: identity.force.side(),
            kind: &world.kind(identity.block).name,
            parent: name(units.unit_of(identity.block)),
            damage: world.bodies[identity.block].damage,
        };
        let remote_row = |track: &Track| RemoteRow {
            id: track.id,
            name: track.marking.to_string(),
            force: track.force.side(),
            kind: world.type_name(track.entity_type),
            description: world.type_names.describe(track.entity_type),
            damage: track.damage(),
        };

        let units = units.iter().filter(|(_, unit)| matches(&unit.name));
        let units: Vec<_> = units.take(LISTED_MAX).map(unit_row).collect();
        let local = world
            .roster
            .iter()
            .filter(|identity| matches(&identity.name));
        let local: Vec<_> = local.take(LISTED_MAX).map(local_row).collect();
        let remote = world
            .tracker
            .iter()
            .filter(|track| matches(&track.marking.to_string()) || matches(&track.id.to_string()));
        let mut remote: Vec<_> = remote.take(LISTED_MAX).map(remote_row).collect();
        remote.sort_by_key(|row| row.id);
        let aggregates = exercise.inbox.aggregates.iter(world.link_now());
        let aggregates = aggregates.map(|(id, row)| AggregateRow {
            key: format!("{AGGREGATE_PREFIX}{id}"),
            name: row.value.state.marking.text(),
            force: row.value.state.force.side(),
            echelon: row.value.echelon(),
        });
        let aggregates: Vec<_> = aggregates
            .filter(|row| matches(&row.name))
            .take(LISTED_MAX)
            .collect();
        let more = [units.len(), local.len(), remote.len(), aggregates.len()].contains(&LISTED_MAX);
        Self {
            units,
            local,
            remote,
            aggregates,
            more,
        }
    }
}
