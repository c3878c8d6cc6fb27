//! Checking a scenario's orders before the scenario starts.

use std::collections::HashSet;

use cgf_behavior::Type;
use cgf_pdu::EntityId;

use super::command::{Argument, Rehearsal};
use super::table::Line;
use crate::exercise::Exercise;
use crate::scenario::EntitySpec;
use crate::text::KeyError;
use crate::text::words::{quoted, unknown};

/// Refuses the first order that is sure to be refused when its time comes.
pub(crate) fn check_orders(exercise: &Exercise, specs: &[EntitySpec]) -> Result<(), KeyError> {
    let first = order_faults(exercise, specs, 1)?.pop();
    first.map_or(Ok(()), |(_, fault)| Err(fault))
}

/// The first so many of those orders, each with its place among the scenario's.
pub(super) fn order_faults(
    exercise: &Exercise,
    specs: &[EntitySpec],
    count: usize,
) -> Result<Vec<(usize, KeyError)>, KeyError> {
    let mut orders: Vec<_> = exercise.scenario.orders.iter().enumerate().collect();
    if orders.is_empty() {
        return Ok(Vec::new());
    }
    // An order with `when` may come at any later time.
    orders.sort_by_key(|(_, order)| (order.when.is_some(), order.time));
    let units = specs
        .iter()
        .flat_map(|spec| &spec.unit)
        .flat_map(|unit| unit.chain());
    let unit_names: HashSet<_> = units.map(|unit| unit.name.to_lowercase()).collect();
    let entity_names = specs.iter().map(|spec| spec.name.to_lowercase());
    let fieldworks = exercise.scenario.fieldworks(&exercise.world.terrain)?;
    let areas = exercise.scenario.areas.iter().map(|area| &area.name);
    let ground_names = areas
        .chain(fieldworks.iter().map(|it| &it.name))
        .map(|name| name.trim().to_lowercase());
    let mut rehearsal = Rehearsal {
        exercise,
        names: entity_names
            .chain(unit_names.iter().cloned())
            .chain(ground_names)
            .collect(),
        is_at_start: true,
        awaited: Vec::new(),
    };
    let fault = |index, key, cause| (index, KeyError::new(format!("order[{index}].{key}"), cause));
    let commands = orders.into_iter().filter_map(|(index, order)| {
        rehearsal.is_at_start = order.time.is_zero() && order.when.is_none();
        rehearsal.awaited = order.when.iter().flat_map(|it| looked_up(it)).collect();
        let checked = check_command(&mut rehearsal, specs, &order.command);
        Some(fault(index, "command", checked.err()?))
    });
    let mut faults: Vec<_> = commands.take(count).collect();
    let orders = exercise.scenario.orders.iter().enumerate();
    let conditions = orders.filter_map(|(index, order)| {
        let checked = check_condition(&rehearsal, &unit_names, order.when.as_ref()?);
        Some(fault(index, "when", checked.err()?))
    });
    faults.extend(conditions.take(count - faults.len()));
    Ok(faults)
}

/// The names in a condition's calls of `entity`.
fn looked_up(when: &str) -> impl Iterator<Item = &str> {
    let calls = when.split("entity('").skip(1);
    calls.filter_map(|call| call.split('\'').next())
}

/// Checks a command that joins the orders of a running scenario.
pub(super) fn check_addition(
    exercise: &Exercise,
    text: &str,
    is_at_start: bool,
) -> Result<(), String> {
    let (world, agents) = (&exercise.world, &exercise.agents);
    let entities = world.roster.iter().map(|it| &*it.name);
    let units = exercise.units.iter().map(|(_, it)| &*it.name);
    let areas = agents.areas.iter().map(|(name, _)| &**name);
    let works = world.fieldworks.list.iter().map(|it| &*it.name);
    let names = entities.chain(units).chain(areas).chain(works);
    let mut rehearsal = Rehearsal {
        exercise,
        names: names.map(str::to_lowercase).collect(),
        is_at_start,
        awaited: Vec::new(),
    };
    check_command(&mut rehearsal, &[], text)
}

fn check_command(
    rehearsal: &mut Rehearsal,
    specs: &[EntitySpec],
    text: &str,
) -> Result<(), String> {
    let Some(line) = Line::read(text).map_err(|refusal| refusal.reason)? else {
        return Ok(());
    };
    let (spec, name) = (&line.command.spec, line.first_argument());
    let parsed = line.parse(&rehearsal.exercise.world);
    let parsed = parsed.map_err(|refusal| refusal.reason)?;
    if spec.needs_client {
        return Err(format!("{} is only for a console client", quoted(text)));
    }
    let exists = |name: &str| rehearsal.names.contains(&name.to_lowercase());
    if matches!(spec.first, Argument::Entity | Argument::Unit)
        && !exists(name)
        && name.parse::<EntityId>().is_err()
    {
        let units = rehearsal.exercise.scenario.units.iter();
        let units = units
            .map(|unit| unit.name.as_str())
            .filter(|name| exists(name));
        let entities = specs.iter().map(|entity| entity.name.as_str());
        return Err(unknown(
            "entity",
            name,
            &units.chain(entities).collect::<Vec<_>>(),
        ));
    }
    parsed.check(rehearsal)
}

fn check_condition(
    rehearsal: &Rehearsal,
    unit_names: &HashSet<String>,
    when: &str,
) -> Result<(), String> {
    if let Some(unit) = looked_up(when).find(|name| unit_names.contains(&name.to_lowercase())) {
        return Err(format!(
            "{} is a unit; name one of its members",
            quoted(unit)
        ));
    }
    let is_entity = |name: &str| rehearsal.names.contains(name) && !unit_names.contains(name);
    let compiled = rehearsal
        .exercise
        .agents
        .compile(when, Type::Boolean, &is_entity);
    compiled.map(drop).map_err(|refusal| refusal.reason)
}
