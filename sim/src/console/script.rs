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
use crate::scenario::{Muster, Recruit, UnitEntry, check_ground};
use crate::text::KeyError;
use crate::text::words::{quoted, unknown};
use crate::world::World;

/// Refuses the first order that is sure to be refused when its time comes.
pub(crate) fn check_orders(exercise: &Exercise, recruits: &[Recruit]) -> Result<(), KeyError> {
    let mut orders: Vec<_> = exercise.scenario.orders.iter().enumerate().collect();
    if orders.is_empty() {
        return Ok(());
    }
    // An order with `when` may come at any later time.
    orders.sort_by_key(|(_, order)| (order.when.is_some(), order.time));
    let mut names: HashSet<_> = recruits.iter().map(|r| r.name.to_lowercase()).collect();
    let charters = recruits
        .iter()
        .flat_map(|it| &it.unit)
        .flat_map(|it| it.chain());
    let unit_names: HashSet<_> = charters.map(|it| it.name.to_lowercase()).collect();
    names.extend(unit_names.iter().cloned());
    for (index, order) in orders {
        let fault = |cause: String| KeyError::new(format!("order[{index}].command"), cause);
        let command =
            parse(&order.command, &exercise.world).map_err(|refusal| fault(refusal.reason))?;
        match command {
            Command::Create(recruit) => {
                if !exercise.world.catalog[recruit.kind].flies() {
                    check_ground(&exercise.world.terrain, recruit.state.position).map_err(fault)?;
                }
                names.insert(recruit.name.to_lowercase());
            }
            Command::Force(ForceCommand::Unit(entry)) => {
                let World {
                    terrain,
                    catalog,
                    roster,
                    ..
                } = &exercise.world;
                let mut muster = Muster::new((terrain, catalog), roster.capacity());
                let alone = UnitEntry {
                    parent: None,
                    ..*entry
                };
                muster.unit(&alone, 0).map_err(|error| fault(error.cause))?;
                for recruit in muster.finish() {
                    let charters = recruit.unit.iter().flat_map(|it| it.chain());
                    names.extend(
                        charters
                            .map(|it| &it.name)
                            .chain([&recruit.name])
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
                let known: Vec<_> = units
                    .chain(recruits.iter().map(|r| r.name.as_str()))
                    .collect();
                return Err(fault(unknown("entity", &entity, &known)));
            }
            Command::Behave { assignment, .. } => {
                // An argument may name a remote entity that has not been heard yet, and the entity may have
                // been given descriptors by then.
                let checked = exercise
                    .minds
                    .brief(&exercise.world, &assignment, None, &|_| true);
                if let Some(refusal) = checked.err().filter(|it| it.code != "no_variant") {
                    return Err(fault(refusal.reason));
                }
            }
            Command::Force(ForceCommand::Task { assignment, .. }) => {
                // A mission that takes an entity may name a remote one that has not been heard yet.
                let mission = exercise.minds.library.behavior(&assignment.behavior);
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
            let checked = exercise.minds.compile(when, Type::Boolean, &is_entity);
            checked.map_err(|refusal| fault(refusal.to_string()))?;
        }
    }
    Ok(())
}
