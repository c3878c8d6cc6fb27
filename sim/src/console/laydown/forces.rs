//! Entities and units. Each entity gets a table of its own, which names its unit.

use std::collections::HashMap;
use std::sync::Arc;

use cgf_executive::BlockId;
use cgf_pdu::{EntityId, Marking};
use cgf_terrain::{Arena, Terrain};
use glam::DVec2;
use toml::Table;

use super::Row;
use super::losses::Losses;
use super::naming::Names;
use super::orders::Orders;
use super::wording::{assignment, position};
use crate::catalog::{Catalog, Damage, Template};
use crate::exercise::Exercise;
use crate::kernel::sunflower;
use crate::messages::{Assignment, Order};
use crate::motion::Model;
use crate::radio::Nets;
use crate::scenario::{Condition, EntitySpec, Scenario, check_start};
use crate::text::values::rounded;
use crate::text::words::quoted;
use crate::units::UnitSpec;
use crate::world::compass_deg;

/// How many places are tried for an entity that cannot start where it is. They reach about 500 m.
const TRIES_MAX: u32 = 10_000;
const STEP_M: f64 = 5.0;

pub(super) struct Forces {
    catalog: Catalog,
    /// Each after its parent.
    units: Vec<Arc<UnitSpec>>,
    /// Each unit's are in the order in which command passes.
    entities: Vec<Present>,
}

struct Present {
    id: EntityId,
    marking: Marking,
    /// Its `net` is the full name, until the scenario is recalled.
    spec: EntitySpec,
    /// Whether it still runs the behaviour that the scenario's table gave it.
    has_first_behavior: bool,
}

impl Forces {
    pub(super) fn take(exercise: &Exercise) -> Self {
        let Exercise { world, units, .. } = exercise;
        let mut entities = Vec::with_capacity(world.roster.len());
        let blocks = world.roster.iter().map(|identity| identity.block);
        let lone = blocks.filter(|block| units.unit_of(*block).is_none());
        entities.extend(lone.map(|block| Present::of(exercise, block, None)));
        let mut specs = HashMap::new();
        let in_order = units.top_down().into_iter().map(|id| {
            let parent = units[id].parent.map(|it| Arc::clone(&specs[&it.0]));
            let spec = Arc::new(units[id].spec(parent));
            let members = units[id].members.iter();
            entities.extend(members.map(|block| Present::of(exercise, *block, Some(&spec))));
            specs.insert(id.0, Arc::clone(&spec));
            spec
        });
        Self {
            catalog: world.catalog.clone(),
            units: in_order.collect(),
            entities,
        }
    }

    pub(super) fn identities(&self) -> impl Iterator<Item = (EntityId, &str)> {
        self.entities.iter().map(|it| (it.id, &*it.spec.name))
    }

    /// Takes the forces out of a scenario, and keeps the numbers and the behaviours that it gave.
    pub(super) fn recall(&mut self, scenario: &mut Scenario, arena: &Arena) {
        let mut given = HashMap::new();
        for entry in std::mem::take(&mut scenario.entities) {
            let behavior = entry.assignment().ok().flatten();
            given.insert(entry.name.trim().to_owned(), (entry.number, behavior));
        }
        for crowd in std::mem::take(&mut scenario.crowds) {
            let behavior = crowd.assignment(arena).ok().flatten();
            given.extend((0..crowd.count).map(|nth| (crowd.name(nth), (None, behavior.clone()))));
        }
        scenario.units.clear();
        for present in &mut self.entities {
            let spec = &mut present.spec;
            let (number, behavior) = given.remove(&spec.name).unwrap_or_default();
            spec.number = number.filter(|number| *number == present.id.entity);
            spec.behavior = behavior.filter(|_| present.has_first_behavior);
            let is_marked = present.marking != Marking::new(&spec.name);
            spec.marking = is_marked.then(|| present.marking.to_string());
            let usual_net = spec.unit.as_ref().map_or("", |unit| &unit.name);
            let net = spec.net.as_deref().and_then(Nets::short_name);
            spec.net = (net.filter(|net| !net.eq_ignore_ascii_case(usual_net))).map(Arc::from);
        }
    }

    pub(super) fn unit_rows(
        &self,
        exercise: &Exercise,
        names: &Names,
        losses: &mut Losses,
    ) -> Vec<Table> {
        let row = |unit: &Arc<UnitSpec>| {
            let mut row = Row::default();
            row.set("name", &*unit.name);
            row.set_any("made_from", unit.template.as_deref());
            row.set("force", unit.force.to_string());
            row.set_any("parent", unit.parent.as_ref().map(|it| &*it.name));
            row.set("formation", unit.formation.name());
            let spacing_m = Some(unit.spacing_m).filter(|it| *it != Template::SPACING_M);
            row.set_any("spacing", spacing_m);
            row.set_any("expertise", unit.descriptors.first().map(|it| &*it.1));
            match unit.standing.as_ref().map(|it| first(exercise, names, it)) {
                Some(Ok(text)) => row.set("standing", text),
                Some(Err(text)) => losses.add(format!(
                    "{} loses its standing orders, {}, which name something that is not saved",
                    quoted(&unit.name),
                    quoted(&text)
                )),
                None => {}
            }
            row.0
        };
        self.units.iter().map(row).collect()
    }

    /// A behaviour that an entity cannot start with becomes one of the orders.
    pub(super) fn entity_rows(
        &mut self,
        exercise: &Exercise,
        names: &Names,
        orders: &mut Orders,
        losses: &mut Losses,
    ) -> Vec<Table> {
        let mut behaviors = HashMap::new();
        let row = |Present { spec, .. }: &mut Present| {
            find_footing(&exercise.world.terrain, &self.catalog, spec, losses);
            let mut row = entity_row(&self.catalog, spec);
            let behavior = spec.behavior.as_ref().map(|given| {
                let text = behaviors.entry(Arc::as_ptr(given));
                &*text.or_insert_with(|| first(exercise, names, given))
            });
            match behavior {
                Some(Ok(text)) => row.set("behavior", &**text),
                Some(Err(text)) => orders.begin_with(&spec.name, text),
                None => {}
            }
            row.0
        };
        self.entities.iter_mut().map(row).collect()
    }
}

/// The text of a behaviour that is given at the start. It is an error if the start would refuse it.
fn first(exercise: &Exercise, names: &Names, given: &Assignment) -> Result<String, String> {
    let Exercise { world, agents, .. } = exercise;
    let (named, _) = names.for_ids(&assignment(given, &agents.library));
    let is_entity = |name: &str| names.is_local(name);
    let briefing = Assignment::parse(&named).map(|it| agents.brief(world, &it, None, &is_entity));
    match briefing {
        Ok(Ok(_)) => Ok(named),
        _ => Err(named),
    }
}

impl Present {
    fn of(exercise: &Exercise, block: BlockId, unit: Option<&Arc<UnitSpec>>) -> Self {
        let Exercise {
            world,
            units,
            combat,
            agents,
            sensing,
            ..
        } = exercise;
        let (identity, body) = (&world.roster[block], &world.bodies[block]);
        let kind = world.kind(block);
        // A helicopter comes down further for its riders, and will do so again.
        let is_ordered = |kept: &(f64, bool)| {
            Some(*kept) != Model::new(kind).kept_altitude() && Order::height(kept.0).is_ok()
        };
        let spec = EntitySpec {
            road: body.model.road().copied(),
            fuel: Some(world.fuel(block)).filter(|fuel| *fuel < kind.fuel - 0.005),
            is_landed: body.model.flight().is_some_and(|flight| flight.is_landed),
            roe: combat.commanded_roe(block),
            net: sensing.nets.shared_name(block),
            unit: unit.cloned(),
            carrier: (world.carrier(block)).map(|it| world.roster[it].name.to_string()),
            condition: Condition {
                damage: body.damage,
                is_detached: unit.is_some() && units.is_detached(block),
                mission_roe: combat.mission_roe(block),
                altitude: body.model.kept_altitude().filter(is_ordered),
            },
            ..EntitySpec::new(
                &identity.name,
                body.kind,
                Some(identity.force),
                world.state(block),
            )
        };
        Self {
            id: identity.id,
            marking: identity.marking,
            has_first_behavior: agents.has_first_behavior(block),
            spec,
        }
    }
}

/// Rounds an entity's place, and moves it if a scenario cannot start it there.
fn find_footing(terrain: &Terrain, catalog: &Catalog, spec: &mut EntitySpec, losses: &mut Losses) {
    let to_cm = |at: DVec2| at.map(|metres| rounded(metres, 2));
    spec.state.position = to_cm(spec.state.position);
    // A wreck comes down by itself.
    spec.is_landed &= spec.condition.damage.can_move();
    let Err(error) = check_start(terrain, catalog, spec) else {
        return;
    };
    let was = spec.state.position;
    let centre = DVec2::from(terrain.arena().clamp(was.into()));
    spec.road = None;
    for nth in 0..TRIES_MAX {
        spec.state.position = to_cm(centre + sunflower(nth.into()) * STEP_M);
        if check_start(terrain, catalog, spec).is_ok() {
            break;
        }
    }
    let (name, moved_m) = (quoted(&spec.name), was.distance(spec.state.position));
    losses.add(format!(
        "{name} starts {moved_m:.0} m from where it is, as {}",
        error.cause
    ));
}

fn entity_row(catalog: &Catalog, spec: &EntitySpec) -> Row {
    let (mut row, condition) = (Row::default(), spec.condition);
    row.set("name", &*spec.name);
    row.set("type", &*catalog[spec.kind].name);
    row.set("force", spec.force.to_string());
    row.set("at", position(spec.state.position));
    row.set("heading", rounded(compass_deg(spec.state.heading_rad()), 2));
    row.set_flag("on_road", spec.road.is_some());
    row.set_any("unit", spec.unit.as_ref().map(|unit| &*unit.name));
    row.set_flag("detached", condition.is_detached);
    row.set_any("carrier", spec.carrier.as_deref());
    row.set_any("marking", spec.marking.as_deref());
    row.set_any("number", spec.number.map(i64::from));
    row.set_any("net", spec.net.as_deref());
    row.set_any("fuel", spec.fuel.map(|litres| rounded(litres, 2)));
    let damage = Some(condition.damage).filter(|damage| *damage != Damage::None);
    row.set_any("damage", damage.map(Damage::name));
    row.set_any("roe", spec.roe.map(|roe| roe.name()));
    row.set_any("mission_roe", condition.mission_roe.map(|roe| roe.name()));
    row.set_flag("landed", spec.is_landed);
    if let Some((height_m, is_msl)) = condition.altitude {
        row.set("altitude", rounded(height_m, 2));
        row.set_flag("msl", is_msl);
    }
    row
}
