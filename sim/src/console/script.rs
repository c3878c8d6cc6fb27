//! Checking a scenario's orders before it starts.

use std::collections::HashSet;

use cgf_behavior::Type;
use cgf_pdu::EntityId;

use super::behaving::Probe;
use super::command::{Command, ForceCommand};
use super::live_settings;
use super::parse::parse;
use super::reply::Request;
use crate::exercise::Exercise;
use crate::scenario::{EntitySpec, Spawner, UnitEntry, check_ground};
use crate::text::KeyError;
use crate::text::words::{quoted, unknown};
use crate::world::World;

/// Refuses the first order that is sure to be refused when its time comes.
pub(crate) fn check_orders(exercise: &Exercise, specs: &[EntitySpec]) -> Result<(), KeyError> {
    let mut orders: Vec<_> = exercise.scenario.orders.iter().enumerate().collect();
    if orders.is_empty() {
        return Ok(());
    }
    // An order with `when` may come at any later time.
    orders.sort_by_key(|(_, order)| (order.when.is_some(), order.time));
    let mut names: HashSet<_> = specs.iter().map(|r| r.name.to_lowercase()).collect();
    let unit_specs = specs
        .iter()
        .flat_map(|it| &it.unit)
        .flat_map(|it| it.chain());
    let unit_names: HashSet<_> = unit_specs.map(|it| it.name.to_lowercase()).collect();
    names.extend(unit_names.iter().cloned());
    for (index, order) in orders {
        let fault = |cause: String| KeyError::new(format!("order[{index}].command"), cause);
        let command =
            parse(&order.command, &exercise.world).map_err(|refusal| fault(refusal.reason))?;
        match command {
            Command::Create(spec) => {
                if exercise.world.catalog[spec.kind].abilities().is_grounded {
                    check_ground(&exercise.world.terrain, spec.state.position).map_err(fault)?;
                }
                names.insert(spec.name.to_lowercase());
            }
            Command::Force(ForceCommand::Unit(entry)) => {
                let World {
                    terrain,
                    catalog,
                    roster,
                    ..
                } = &exercise.world;
                let mut spawner = Spawner::new(terrain, catalog, roster.capacity());
                let alone = UnitEntry {
                    parent: None,
                    ..*entry
                };
                spawner
                    .unit(&alone, 0)
                    .map_err(|error| fault(error.cause))?;
                for spec in spawner.finish() {
                    let unit_specs = spec.unit.iter().flat_map(|it| it.chain());
                    names.extend(
                        unit_specs
                            .map(|it| &it.name)
                            .chain([&spec.name])
                            .map(|it| it.to_lowercase()),
                    );
                }
            }
            Command::Remove(entity)
            | Command::Force(
                ForceCommand::Task { name: entity, .. }
                | ForceCommand::Fire { entity, .. }
                | ForceCommand::Place { entity, .. }
                | ForceCommand::Formation(entity, _)
                | ForceCommand::Roe(entity, _)
                | ForceCommand::Damage(entity, _)
                | ForceCommand::Release(entity)
                | ForceCommand::Resupply(entity),
            )
            | Command::Behave { entity, .. }
            | Command::Order { entity, .. }
                if !names.contains(&entity.to_lowercase())
                    && entity.parse::<EntityId>().is_err() =>
            {
                let units = exercise.scenario.units.iter().map(|it| it.name.as_str());
                let units = units.filter(|it| names.contains(&it.to_lowercase()));
                let known: Vec<_> = units.chain(specs.iter().map(|r| r.name.as_str())).collect();
                return Err(fault(unknown("entity", &entity, &known)));
            }
            Command::Behave { assignment, .. } => {
                // An argument may name a remote entity that has not been heard yet, and the entity may have
                // been given descriptors by then.
                let checked = exercise
                    .agents
                    .brief(&exercise.world, &assignment, None, &|_| true);
                if let Some(refusal) = checked.err().filter(|it| it.code != "no_variant") {
                    return Err(fault(refusal.reason));
                }
            }
            Command::Force(ForceCommand::Task { assignment, .. }) => {
                // A mission that takes an entity may name a remote one that has not been heard yet.
                let mission = exercise.agents.library.behavior(&assignment.behavior);
                let takes_entity = mission
                    .is_ok_and(|it| it.parameters().iter().any(|it| it.kind() == Type::Entity));
                exercise
                    .check_mission(&assignment, &|name| {
                        takes_entity || names.contains(&name.to_lowercase())
                    })
                    .map_err(|refusal| fault(refusal.reason))?;
            }
            Command::Set(key, value) => {
                live_settings::changed(exercise, &key, &value)
                    .map_err(|refusal| fault(refusal.reason))?;
            }
            Command::Reset(_) if order.time.is_zero() && order.when.is_none() => {
                return Err(fault(
                    "a reset at time 0 would never let the scenario start".into(),
                ));
            }
            Command::Wait { .. }
            | Command::Step(_)
            | Command::Program(Request::Restore { .. })
            | Command::Probe(Probe::Next(..))
            | Command::Program(Request::Reload | Request::Watch { .. } | Request::Format { .. }) => {
                return Err(fault(format!(
                    "{} is only for a console client",
                    quoted(&order.command)
                )));
            }
            _ => {}
        }
    }
    for (index, order) in exercise.scenario.orders.iter().enumerate() {
        if let Some(when) = &order.when {
            let fault = |cause: String| KeyError::new(format!("order[{index}].when"), cause);
            let mut looked_up = when
                .split("entity('")
                .skip(1)
                .filter_map(|it| it.split('\'').next());
            if let Some(unit) = looked_up.find(|it| unit_names.contains(&it.to_lowercase())) {
                return Err(fault(format!(
                    "{} is a unit; name one of its members",
                    quoted(unit)
                )));
            }
            let is_entity = |name: &str| names.contains(name) && !unit_names.contains(name);
            let checked = exercise.agents.compile(when, Type::Boolean, &is_entity);
            checked.map_err(|refusal| fault(refusal.to_string()))?;
        }
    }
    Ok(())
}
