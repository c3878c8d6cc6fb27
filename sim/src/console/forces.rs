//! The commands for units, for fire, and for the instructor's overrides.

use std::time::Duration;

use cgf_executive::{BlockId, Priority};
use glam::DVec2;
use serde_json::{Value, json};

use super::command::ForceCommand;
use super::describe::{find_any, find_local};
use super::intelligence;
use super::state::Console;
use crate::combat::inflict;
use crate::exercise::{AgentAccess, Exercise};
use crate::kernel::{Code, Refusal, UnitId};
use crate::messages::{Assignment, Barrage, CombatMessage, ExerciseMessage, Order};
use crate::motion::State;
use crate::scenario::{Spawner, UnitEntry, check_ground};
use crate::text::words::{quoted, unknown};
use crate::units;

impl Console {
    pub(super) fn force_command(
        &mut self,
        exercise: &mut Exercise,
        command: ForceCommand,
    ) -> Result<Value, Refusal> {
        match command {
            ForceCommand::Unit(entry) => return raise(exercise, &entry),
            ForceCommand::Units => return Ok(intelligence::units(exercise)),
            ForceCommand::Templates => return Ok(intelligence::templates(&exercise.world)),
            ForceCommand::Missions => return Ok(intelligence::missions(exercise)),
            ForceCommand::Task {
                name,
                assignment,
                then,
            } => return self.task(exercise, &name, &assignment, then),
            ForceCommand::Fire {
                entity,
                target,
                then,
            } => {
                let (world, shooter) = (&exercise.world, find_local(&exercise.world, &entity)?);
                let target = find_any(world, &target)?;
                exercise.combat.check_armed(world, shooter)?;
                if target == world.roster[shooter].id {
                    return Err(Refusal::of(
                        Code::BadValue,
                        "an entity cannot fire at itself",
                    ));
                }
                return self.order(exercise, &entity, Order::Fire { target }, then);
            }
            ForceCommand::Barrage(barrage) => {
                if exercise.combat.barrages.len() >= 1_000 {
                    return Err(Refusal::of(Code::Limit, "1000 barrages can be under way"));
                }
                let (world, order) = (&mut exercise.world, self.ledger.orders + 1);
                let message = CombatMessage::Barrage(Box::new(Barrage { order, ..barrage }));
                world.send_at(
                    world.managers.network,
                    world.now() + Duration::from_millis(1),
                    message,
                );
                exercise.combat.barrages.insert(order);
                return Ok(self.ledger.accept());
            }
            ForceCommand::Contacts(name) => {
                let entity = match exercise.units.find(&name) {
                    Some(unit) => exercise.units[unit]
                        .leader
                        .ok_or(Refusal::of(Code::NoLeader, "the unit has no leader"))?,
                    None => find_local(&exercise.world, &name)?,
                };
                return Ok(intelligence::contacts(exercise, entity));
            }
            ForceCommand::Formation(name, formation) => {
                let unit = find_unit(exercise, &name)?;
                exercise
                    .units
                    .set_formation(&exercise.world, unit, formation);
            }
            ForceCommand::Release(name) => release(exercise, &name)?,
            ForceCommand::Place {
                entity,
                at,
                heading_rad,
            } => place(exercise, &entity, at, heading_rad)?,
            ForceCommand::Roe(name, roe) => {
                for entity in find_all(exercise, &name)? {
                    exercise
                        .combat
                        .command_roe(&mut exercise.world, entity, roe);
                }
            }
            ForceCommand::Damage(name, damage) => {
                for entity in find_all(exercise, &name)? {
                    inflict(&mut exercise.world, entity, damage, None);
                }
            }
            ForceCommand::Resupply(name) => {
                for entity in find_all(exercise, &name)? {
                    let Exercise { world, combat, .. } = exercise;
                    combat.rearm(world, entity);
                    world
                        .bodies
                        .set_range(entity, world.now(), world.kind(entity).range_m);
                    world.send(entity, Priority::Urgent, ExerciseMessage::Damaged);
                }
            }
        }
        Ok(Value::Null)
    }

    fn task(
        &mut self,
        exercise: &mut Exercise,
        name: &str,
        given: &Assignment,
        then: bool,
    ) -> Result<Value, Refusal> {
        let assignment = exercise.agents.name_arguments(given)?;
        if exercise.world.roster.find(name).is_some() {
            return self.behave(exercise, name, assignment, then);
        }
        let unit = find_unit(exercise, name)?;
        let AgentAccess { agents, cx } = exercise.agent_access();
        agents.brief(cx.world, &assignment, cx.units[unit].leader, &|_| false)?;
        let order = Some(self.ledger.orders + 1);
        cx.units.task(
            &mut units::Context::new(cx.world, cx.driving),
            unit,
            (order, assignment),
            then,
        )?;
        Ok(self.ledger.accept())
    }

    /// Cancels a unit's missions. The order is over at once, and the members then come to a stop.
    pub(super) fn halt_unit(&mut self, exercise: &mut Exercise, unit: UnitId) -> Value {
        let Exercise {
            world,
            driving,
            units,
            combat,
            ..
        } = exercise;
        units.halt(&mut units::Context::new(world, driving), unit);
        for entity in units.entities(unit) {
            combat.restore_roe(world, entity);
        }
        let name = units[unit].name.as_str();
        world
            .events
            .emit(world.now(), "completed", Some(name))
            .order = Some(self.ledger.orders + 1);
        self.ledger.accept()
    }
}

fn find_unit(exercise: &Exercise, name: &str) -> Result<UnitId, Refusal> {
    let units = &exercise.units;
    units.find(name).ok_or_else(|| {
        let names: Vec<_> = units
            .iter()
            .take(5_000)
            .map(|it| it.1.name.as_str())
            .collect();
        Refusal::of(Code::NoSuchUnit, unknown("unit", name, &names))
    })
}

/// One of our entities, or all those of a unit.
pub(super) fn find_all(exercise: &Exercise, name: &str) -> Result<Vec<BlockId>, Refusal> {
    match exercise.units.find(name) {
        Some(unit) => Ok(exercise.units.entities(unit)),
        None => Ok(vec![find_local(&exercise.world, name)?]),
    }
}

fn raise(exercise: &mut Exercise, entry: &UnitEntry) -> Result<Value, Refusal> {
    let (world, units) = (&exercise.world, &exercise.units);
    let is_taken = |name: &str| world.roster.find(name).is_some() || units.find(name).is_some();
    let mut spawner = Spawner::new(
        &world.terrain,
        &world.catalog,
        world.roster.capacity() - world.roster.len(),
    );
    spawner.among(&world.bodies, &is_taken);
    if let Some(parent) = &entry.parent {
        spawner.know(units.spec(find_unit(exercise, parent)?));
    }
    spawner.unit(entry, 0).map_err(|error| {
        let code = match error.key.as_str() {
            "name" => "name_taken",
            "template" => "no_such_template",
            "at" => "blocked",
            "count" => "limit",
            _ => "bad_value",
        };
        Refusal::new(code, error.cause)
    })?;
    let specs = spawner.finish();
    let names: Vec<_> = specs.iter().map(|it| it.name.clone()).collect();
    for (nth, spec) in specs.into_iter().enumerate() {
        let id = exercise.world.roster.allocate();
        exercise.create(spec, id, nth);
    }
    let unit = find_unit(exercise, &entry.name)?;
    exercise.units.reinforce(
        &mut units::Context::new(&mut exercise.world, &mut exercise.driving),
        unit,
    );
    Ok(json!({"name": entry.name, "members": names}))
}

fn release(exercise: &mut Exercise, name: &str) -> Result<(), Refusal> {
    let entities = find_all(exercise, name)?;
    let AgentAccess { agents, mut cx } = exercise.agent_access();
    if entities.iter().any(|it| cx.units.unit_of(*it).is_none()) {
        return Err(Refusal::of(
            Code::NoUnit,
            format!("{} is in no unit", quoted(name)),
        ));
    }
    if let Some(unit) = cx.units.find(name) {
        cx.units
            .rejoin(&mut units::Context::new(cx.world, cx.driving), unit);
    }
    for entity in entities {
        if cx.units.is_detached(entity) {
            agents.cancel(&mut cx, entity);
            cx.driving.stand_down(cx.world, entity);
            cx.units.set_detached(
                &mut units::Context::new(cx.world, cx.driving),
                entity,
                false,
            );
            cx.combat.restore_roe(cx.world, entity);
            if let Some(commander) = cx.units.commander_of(entity) {
                let roe = cx.combat.roe(commander);
                cx.combat.suggest_roe(cx.world, entity, roe);
            }
        }
    }
    Ok(())
}

fn place(
    exercise: &mut Exercise,
    name: &str,
    at: DVec2,
    heading_rad: Option<f64>,
) -> Result<(), Refusal> {
    let AgentAccess { agents, mut cx } = exercise.agent_access();
    let entity = find_local(cx.world, name)?;
    if cx.world.kind(entity).abilities().is_grounded {
        check_ground(&cx.world.terrain, at).map_err(|cause| Refusal::of(Code::Blocked, cause))?;
    }
    let heading_rad = heading_rad.unwrap_or(cx.world.state(entity).heading_rad());
    agents.cancel(&mut cx, entity);
    cx.driving
        .place(cx.world, entity, State::at_rest(at, heading_rad));
    cx.units
        .displaced(&mut units::Context::new(cx.world, cx.driving), entity);
    Ok(())
}
