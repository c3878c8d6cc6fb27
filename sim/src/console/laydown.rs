//! The exercise as it stands, written as a scenario's entities and orders.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use cgf_executive::BlockId;
use toml::{Table, Value};

use super::ground_laydown::ground_changes;
use super::sharing::our_orders;
use super::state::Console;
use crate::catalog::{Damage, Template};
use crate::exercise::Exercise;
use crate::kernel::UnitId;
use crate::messages::Assignment;
use crate::scenario::{EntitySpec, UnitEntry};
use crate::text::format_duration;
use crate::text::values::rounded;
use crate::world::Sample;

/// The rows of a scenario's tables.
#[derive(Default)]
struct Laydown {
    entities: Vec<Table>,
    units: Vec<Table>,
    /// The commands that make the forces as they are now, where the tables cannot.
    setup: Vec<String>,
    /// The units' missions that no order gave.
    missions: Vec<String>,
}

impl Console {
    /// The scenario, with this node's forces and orders as they are now.
    pub(crate) fn laydown(&self, exercise: &Exercise) -> Table {
        let (world, units) = (&exercise.world, &exercise.units);
        let specs = exercise.entity_specs(exercise.seed).unwrap_or_default();
        let by_name: HashMap<_, _> = specs
            .iter()
            .map(|spec| (spec.name.as_str(), spec))
            .collect();
        let unit_specs = specs
            .iter()
            .flat_map(|spec| &spec.unit)
            .flat_map(|unit| unit.chain());
        let entry = |index: usize| exercise.scenario.units.get(index);
        let entries: HashMap<_, _> = unit_specs
            .map(|unit| (unit.name.as_str(), entry(unit.index)))
            .collect();

        let (mut rows, mut made) = (Laydown::default(), HashSet::new());
        rows.setup = ground_changes(exercise);
        for (number, unit) in units.iter() {
            if !made.contains(&unit.name) {
                let entry = entries.get(unit.name.as_str()).copied().flatten();
                rows.add_unit(exercise, number, entry, &mut made);
            }
        }
        for identity in world.roster.iter() {
            rows.add_entity(
                exercise,
                identity.block,
                by_name.get(&*identity.name).copied(),
            );
        }
        let lines = rows.setup.iter().chain(&rows.missions);
        let lines = lines.chain(self.ledger.wordings.values());
        let orders = lines.map(|line| order(line));
        let orders = orders
            .chain(self.orders_to_come(exercise, &specs))
            .collect();

        let mut scenario = Table::try_from(&exercise.scenario).unwrap_or_default();
        scenario.retain(|key, _| !["application", "crowd", "defined"].contains(&key));
        if let Some(date) = exercise.date() {
            scenario.insert("start_time".to_owned(), date.to_string().into());
        }
        for (key, rows) in [
            ("entity", rows.entities),
            ("unit", rows.units),
            ("order", orders),
        ] {
            match rows.is_empty() {
                true => scenario.remove(key),
                false => scenario.insert(key.to_owned(), rows.into()),
            };
        }
        scenario
    }

    /// The scenario's own orders, with their times counted from now.
    fn orders_to_come(&self, exercise: &Exercise, specs: &[EntitySpec]) -> Vec<Table> {
        let ours = our_orders(exercise, specs);
        let (now, mut orders) = (
            Duration::from_micros(exercise.world.now().micros()),
            Vec::new(),
        );
        for (index, entry) in exercise.scenario.orders.iter().enumerate() {
            if ours[index] && !self.ledger.scripted.contains(&index) {
                let mut table = order(&entry.command);
                if entry.time > now {
                    table.insert("time".into(), format_duration(entry.time - now).into());
                }
                table.extend(entry.when.clone().map(|when| ("when".into(), when.into())));
                orders.push(table);
            }
        }
        orders
    }
}

impl Laydown {
    /// `made` collects the names of the subunits that templates make.
    fn add_unit(
        &mut self,
        exercise: &Exercise,
        number: UnitId,
        entry: Option<&UnitEntry>,
        made: &mut HashSet<String>,
    ) {
        let (world, units) = (&exercise.world, &exercise.units);
        let (unit, entry) = (&units[number], entry.cloned().unwrap_or_default());
        let mut table = Table::new();
        let mut put = |key: &str, value: Value| table.insert(key.into(), value);
        put("name", unit.name.clone().into());
        put("force", unit.force.to_string().into());
        unit.parent
            .map(|parent| put("parent", units[parent].name.clone().into()));
        put("formation", unit.formation.name().into());
        entry.spacing.map(|spacing| put("spacing", spacing.into()));
        entry
            .expertise
            .map(|expertise| put("expertise", expertise.into()));
        entry.net.map(|net| put("net", net.into()));
        entry
            .standing
            .map(|standing| put("standing", standing.into()));
        if let Some(template) = unit
            .template
            .as_ref()
            .and_then(|name| world.catalog.template(name).ok())
            && let Some(&first) = units.entities(number).first()
        {
            let (at, heading) = place(exercise, first);
            put("template", template.name.clone().into());
            put("at", at.into());
            put("heading", heading.into());
            self.remove_missing(exercise, &unit.name, template, made);
        }
        self.units.push(table);
        if let (Some(mission), Some((_, None))) = (entry.mission, unit.mission()) {
            self.missions
                .push(format!("task \"{}\" {mission}", unit.name));
        }
    }

    /// Removes again the lost members that a template would bring back.
    fn remove_missing(
        &mut self,
        exercise: &Exercise,
        name: &str,
        template: &Template,
        made: &mut HashSet<String>,
    ) {
        let members = (1..=template.members.len()).map(|nth| format!("{name}-{nth}"));
        let gone = members.filter(|member| exercise.world.roster.find(member).is_none());
        self.setup
            .extend(gone.map(|member| format!("remove \"{member}\"")));
        for (nth, subunit) in (1..).zip(&template.units) {
            let name = format!("{name}.{nth}");
            self.remove_missing(exercise, &name, subunit, made);
            made.insert(name);
        }
    }

    fn add_entity(&mut self, exercise: &Exercise, block: BlockId, spec: Option<&EntitySpec>) {
        let Exercise {
            world,
            units,
            combat,
            ..
        } = exercise;
        let mut command = |verb: &str, rest: String| {
            self.setup
                .push(format!("{verb} \"{}\" {rest}", world.roster[block].name));
        };
        if let Some(unit) = units.unit_of(block) {
            let mut templates = units
                .chain(unit)
                .into_iter()
                .filter_map(|it| units[it].template.as_ref());
            let starts_aboard = world.carrier(block).is_some()
                && templates.any(|name| world.catalog.template(name).is_ok_and(|it| it.is_mounted));
            if !starts_aboard {
                let (at, heading) = place(exercise, block);
                command("place", format!("{at} heading {heading}"));
            }
        } else {
            self.entities.push(entity(exercise, block, spec));
            // A `speed` order has ended once that speed is reached.
            let speed_mps = rounded(world.state(block).speed_mps, 2);
            let is_idle = exercise.agents.behavior(block).is_none()
                && exercise.driving.order_number(block).is_none();
            if is_idle && speed_mps != 0.0 && world.kind(block).abilities().is_grounded {
                command("speed", speed_mps.to_string());
            }
        }
        let (damage, roe) = (world.bodies[block].damage, combat.commanded_roe(block));
        if let Some(roe) = roe {
            command("roe", roe.name().into());
        }
        if damage != Damage::None {
            command("damage", damage.name().into());
        }
    }
}

/// An entity's position as text, and its heading. Riders stand in a file behind their carrier.
fn place(exercise: &Exercise, block: BlockId) -> (String, f64) {
    let world = &exercise.world;
    let Sample {
        mut x,
        mut y,
        heading,
        ..
    } = Sample::of(world, block);
    if let Some(carrier) = world.carrier(block) {
        let before = world
            .bodies
            .riders(carrier)
            .iter()
            .take_while(|it| **it != block);
        let behind_m = world.bodies[carrier].hull.half_length_m + 1.5 * (1 + before.count()) as f64;
        let state = world.state(carrier);
        [x, y] = (state.position - state.direction * behind_m).into();
    }
    (
        format!("{},{}", rounded(x, 2), rounded(y, 2)),
        rounded(heading, 1),
    )
}

fn order(command: &str) -> Table {
    Table::from_iter([("command".into(), command.into())])
}

fn entity(exercise: &Exercise, block: BlockId, spec: Option<&EntitySpec>) -> Table {
    let (world, agents) = (&exercise.world, &exercise.agents);
    let (sample, kind) = (Sample::of(world, block), world.kind(block));
    let mut table = Table::new();
    let mut put = |key: &str, value: Value| table.insert(key.into(), value);
    put("name", sample.name.into());
    put("type", kind.name.clone().into());
    put("force", world.roster[block].force.to_string().into());
    let (at, heading) = place(exercise, block);
    put("at", at.into());
    put("heading", heading.into());
    if sample.fuel < kind.fuel {
        put("fuel", rounded(sample.fuel, 2).min(kind.fuel).into());
    }
    if let Some(spec) = spec {
        spec.marking
            .clone()
            .map(|marking| put("marking", marking.into()));
        spec.net.as_deref().map(|net| put("net", net.into()));
        spec.number
            .map(|number| put("number", i64::from(number).into()));
        let is_running = agents.behavior(block).is_some() && agents.order_number(block).is_none();
        let assignment = spec.behavior.as_ref().filter(|_| is_running);
        assignment.map(|assignment| put("behavior", wording(exercise, assignment).into()));
    }
    table
}

/// An assignment as a scenario writes it, with the area that a crowd passed to it.
fn wording(exercise: &Exercise, assignment: &Assignment) -> String {
    let mut words = vec![assignment.behavior.clone()];
    for (key, value) in &assignment.pairs {
        let quote = if value.contains('\'') { '"' } else { '\'' };
        words.push(format!("{key}={quote}{value}{quote}"));
    }
    let behavior = exercise.agents.library.behavior(&assignment.behavior);
    let takes_area = behavior.is_ok_and(|behavior| {
        behavior
            .parameters()
            .iter()
            .any(|parameter| parameter.name() == "area")
    });
    if let Some(area) = assignment.area
        && takes_area
        && assignment.pairs.iter().all(|(key, _)| key != "area")
    {
        let (low, high) = (area.low, area.high);
        words.push(format!("area={},{};{},{}", low.x, low.y, high.x, high.y));
    }
    words.join(" ")
}
