//! The order of battle that a viewer lists. It has no positions, so that it seldom changes.

use std::collections::BTreeSet;

use cgf_pdu::{EntityId, Force};
use serde::Serialize;

use crate::catalog::Damage;
use crate::display::{AGGREGATE_PREFIX, Scope, Viewport};
use crate::exercise::Exercise;
use crate::kernel::{Identity, UnitId};
use crate::tracker::Track;
use crate::units::Unit;

/// For each force, the order of battle lists this many units and as many local and remote entities,
/// unless the viewer asks for more. With no more entities than this, every unit's parts are listed.
pub(super) const LISTED_MAX: usize = 300;
/// The most that a viewer can ask for, and the most units that it can have open.
const ROWS_MAX: usize = 3_000;

#[derive(Serialize)]
pub(super) struct Roll<'a> {
    units: Vec<UnitRow<'a>>,
    local: Vec<LocalRow<'a>>,
    remote: Vec<RemoteRow>,
    aggregates: Vec<AggregateRow>,
    /// Each force that has entities, whether they are listed or not.
    totals: Vec<Total>,
    /// Whether any row was left out for lack of room.
    more: bool,
}

#[derive(Clone, Copy, Default, Serialize)]
struct Strength {
    entities: usize,
    /// The entities that are not destroyed.
    strength: usize,
    /// Those of them that cannot move or cannot fire.
    damaged: usize,
}

impl Strength {
    fn plus(self, damage: Damage) -> Self {
        Self {
            entities: self.entities + 1,
            strength: self.strength + usize::from(damage != Damage::Destroyed),
            damaged: self.damaged + usize::from(damage.can_move() != damage.can_fire()),
        }
    }
}

#[derive(Serialize)]
struct Total {
    force: Force,
    local: bool,
    #[serde(flatten)]
    strength: Strength,
}

#[derive(Serialize)]
struct UnitRow<'a> {
    name: &'a str,
    force: Force,
    parent: Option<&'a str>,
    mission: Option<&'a str>,
    #[serde(flatten)]
    strength: Strength,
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

/// Gives each force the same number of rows, so that a large one hides no other.
struct Quota {
    rows: usize,
    is_spent: bool,
}

impl Quota {
    fn share<T>(&mut self, all: impl Iterator<Item = T>, force: impl Fn(&T) -> Force) -> Vec<T> {
        let mut counts = [0; 4];
        let fits = |it: &T| {
            let count = &mut counts[usize::from(force(it).side().0)];
            *count += 1;
            self.is_spent |= *count > self.rows;
            *count <= self.rows
        };
        all.filter(fits).collect()
    }
}

fn totals(
    local: bool,
    entities: impl Iterator<Item = (Force, Damage)>,
) -> impl Iterator<Item = Total> {
    let mut sides = [Strength::default(); 4];
    for (force, damage) in entities {
        let side = &mut sides[usize::from(force.side().0)];
        *side = side.plus(damage);
    }
    let present = (0..).zip(sides).filter(|(_, it)| it.entities > 0);
    present.map(move |(side, strength)| Total {
        force: Force(side),
        local,
        strength,
    })
}

impl<'a> Roll<'a> {
    /// The units and entities whose names contain `part`. With no part, those that are in no unit,
    /// and the parts of the units that the viewer has open.
    pub(super) fn of(exercise: &'a Exercise, scope: Scope, part: &str, port: &Viewport) -> Self {
        let Exercise { world, units, .. } = exercise;
        let part = part.trim().to_lowercase();
        let matches = |name: &str| part.is_empty() || name.to_lowercase().contains(&part);
        let ours = || (world.roster.iter()).filter(|it| scope.has_entity(world, units, it.block));
        let theirs = || world.tracker.iter().filter(|it| scope.has_track(it));
        let is_flat = !part.is_empty() || ours().nth(LISTED_MAX).is_none();
        let open = port.open.iter().take(ROWS_MAX);
        let open: BTreeSet<_> = open.filter_map(|name| units.find(name)).collect();
        let is_shown = |parent: Option<UnitId>| {
            is_flat
                || parent.is_none_or(|it| {
                    open.contains(&it)
                        && (units.chain(it).iter())
                            .all(|it| open.contains(it) || !scope.has_unit(units, *it))
                })
        };
        let damage = |entity| world.bodies[entity].damage;
        let name = |unit: Option<UnitId>| unit.map(|unit| units[unit].name.as_str());
        let unit_row = |(id, unit): (UnitId, &'a Unit)| {
            let entities = units.entities(id).into_iter();
            UnitRow {
                name: &unit.name,
                force: unit.force.side(),
                parent: name(scope.parent(units, id)),
                mission: unit.mission().map(|(mission, _)| mission),
                strength: entities
                    .map(damage)
                    .fold(Strength::default(), Strength::plus),
            }
        };
        let local_row = |identity: &'a Identity| LocalRow {
            id: identity.id,
            name: &identity.name,
            force: identity.force.side(),
            kind: &world.kind(identity.block).name,
            parent: name(units.unit_of(identity.block)),
            damage: damage(identity.block),
        };
        let remote_row = |track: &Track| RemoteRow {
            id: track.id,
            name: track.marking.to_string(),
            force: track.force.side(),
            kind: world.type_name(track.entity_type),
            description: world.type_names.describe(track.entity_type),
            damage: track.damage(),
        };

        let mut quota = Quota {
            rows: port.rows.unwrap_or(LISTED_MAX).min(ROWS_MAX),
            is_spent: false,
        };
        let listed = units.iter().filter(|(id, it)| {
            scope.has_unit(units, *id) && is_shown(scope.parent(units, *id)) && matches(&it.name)
        });
        let listed = quota.share(listed, |(_, unit)| unit.force);
        let local = ours().filter(|it| matches(&it.name) && is_shown(units.unit_of(it.block)));
        let local = quota.share(local, |it| it.force);
        let is_found = |track: &&Track| {
            part.is_empty() || matches(&track.marking.to_string()) || matches(&track.id.to_string())
        };
        let mut remote = quota.share(theirs().filter(is_found), |it| it.force);
        remote.sort_by_key(|track| track.id);
        let aggregates = exercise.inbox.aggregates.iter(world.link_now());
        let aggregates = aggregates.filter(|_| scope == Scope::All);
        let aggregates = aggregates.map(|(id, row)| AggregateRow {
            key: format!("{AGGREGATE_PREFIX}{id}"),
            name: row.value.state.marking.text(),
            force: row.value.state.force.side(),
            echelon: row.value.echelon(),
        });
        let ours = ours().map(|it| (it.force, damage(it.block)));
        let theirs = theirs().map(|it| (it.force, it.damage()));
        Self {
            units: listed.into_iter().map(unit_row).collect(),
            local: local.into_iter().map(local_row).collect(),
            remote: remote.into_iter().map(remote_row).collect(),
            aggregates: quota.share(aggregates.filter(|it| matches(&it.name)), |it| it.force),
            totals: totals(true, ours).chain(totals(false, theirs)).collect(),
            more: quota.is_spent,
        }
    }
}
