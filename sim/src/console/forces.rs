//! The commands for units, for fire, and for the instructor's overrides.

use std::time::Duration;

use cgf_executive::{BlockId, Priority};
use glam::DVec2;
use serde_json::{Value, json};

use super::command::ForceCommand;
use super::describe::{find_any, find_local};
use super::intelligence;
use super::state::Console;
use crate::assignment::Assignment;
use crate::combat::inflict;
use crate::exercise::Exercise;
use crate::message::{Barrage, Message};
use crate::motion::State;
use crate::order::Order;
use crate::refusal::Refusal;
use crate::scenario::{Muster, UnitEntry, check_ground};
use crate::text::words::{quoted, unknown};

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
                exercise.forces.combat.check_armed(world, shooter)?;
                if target == world.roster[shooter].id {
                    return Err(Refusal::new("bad_value", "an entity cannot fire at itself"));
                }
                return self.order(exercise, &entity, Order::Fire { target }, then);
            }
            ForceCommand::Barrage(barrage) => {
                if exercise.forces.combat.barrages.len() >= 1_000 {
                    return Err(Refusal::new("limit", "1000 barrages can be under way"));
                }
                let (world, order) = (&mut exercise.world, self.ledger.orders + 1);
                let message = Message::Barrage(Box::new(Barrage { order, ..barrage }));
                world.send_at(
                    world.managers.network,
                    world.now() + Duration::from_millis(1),
                    message,
                );
                exercise.forces.combat.barrages.insert(order);
                return Ok(self.ledger.accept());
            }
            ForceCommand::Contacts(name) => {
                let entity = match exercise.forces.units.find(&name) {
                    Some(unit) => exercise.forces.units[unit]
                        .leader
                        .ok_or(Refusal::new("no_leader", "the unit has no leader"))?,
                    None => find_local(&exercise.world, &name)?,
                };
                return Ok(intelligence::contacts(exercise, entity));
            }
            ForceCommand::Formation(name, formation) => {
                let unit = find_unit(exercise, &name)?;
                exercise
                    .forces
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
                        .forces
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
                    let Exercise { world, forces, .. } = exercise;
                    forces.combat.rearm(world, entity);
                    world
                        .bodies
                        .set_range(entity, world.now(), world.kind(entity).range_m);
                    world
                        .executive
                        .send(entity, Priority::Urgent, Message::Damaged);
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
        let assignment = exercise.minds.name_arguments(given)?;
        if exercise.world.roster.find(name).is_some() {
            return self.behave(exercise, name, assignment, then);
        }
        let unit = find_unit(exercise, name)?;
        let (minds, (world, driving, forces)) = exercise.lend();
        minds.brief(world, &assignment, forces.units[unit].leader, &|_| false)?;
        let order = Some(self.ledger.orders + 1);
        forces
            .units
            .task((world, driving), unit, (order, assignment), then)?;
        Ok(self.ledger.accept())
    }

    /// Cancels a unit's missions. The order is over at once, and the members then come to a stop.
    pub(super) fn halt_unit(&mut self, exercise: &mut Exercise, unit: u32) -> Value {
        let Exercise {
            world,
            driving,
            forces,
            ..
        } = exercise;
        forces.units.halt((world, driving), unit);
        for entity in forces.units.entities(unit) {
            forces.combat.restore_roe(world, entity);
        }
        let name = forces.units[unit].name.as_str();
        world
            .events
            .emit(world.now(), "completed", Some(name))
            .order = Some(self.ledger.orders + 1);
        self.ledger.accept()
    }
}

fn find_unit(exercise: &Exercise, name: &str) -> Result<u32, Refusal> {
    let units = &exercise.forces.units;
    units.find(name).ok_or_else(|| {
        let names: Vec<_> = units
            .iter()
            .take(5_000)
            .map(|it| it.1.name.as_str())
            .collect();
        Refusal::new("no_such_unit", unknown("unit", name, &names))
    })
}

/// One of our entities, or all those of a unit.
pub(super) fn find_all(exercise: &Exercise, name: &str) -> Result<Vec<BlockId>, Refusal> {
    match exercise.forces.units.find(name) {
        Some(unit) => Ok(exercise.forces.units.entities(unit)),
        None => Ok(vec![find_local(&exercise.world, name)?]),
    }
}

fn raise(exercise: &mut Exercise, entry: &UnitEntry) -> Result<Value, Refusal> {
    let (world, units) = (&exercise.world, &exercise.forces.units);
    let is_taken = |name: &str| world.roster.find(name).is_some() || units.find(name).is_some();
    let mut muster = Muster::new(
        (&world.terrain, &world.catalog),
        world.roster.capacity() - world.roster.len(),
    );
    muster.among(&world.bodies, &is_taken);
    if let Some(parent) = &entry.parent {
        muster.know(units.charter(find_unit(exercise, parent)?));
    }
    muster.unit(entry, 0).map_err(|error| {
        let code = match error.key.as_str() {
            "name" => "name_taken",
            "template" => "no_such_template",
            "at" => "blocked",
            "count" => "limit",
            _ => "bad_value",
        };
        Refusal::new(code, error.cause)
    })?;
    let recruits = muster.finish();
    let names: Vec<_> = recruits.iter().map(|it| it.name.clone()).collect();
    for (nth, recruit) in recruits.into_iter().enumerate() {
        let id = exercise.world.roster.allocate();
        exercise.create(recruit, id, nth);
    }
    let unit = find_unit(exercise, &entry.name)?;
    exercise
        .forces
        .units
        .reinforce((&mut exercise.world, &mut exercise.driving), unit);
    Ok(json!({"name": entry.name, "members": names}))
}

fn release(exercise: &mut Exercise, name: &str) -> Result<(), Refusal> {
    let entities = find_all(exercise, name)?;
    let (minds, (world, driving, forces)) = exercise.lend();
    if entities
        .iter()
        .any(|it| forces.units.unit_of(*it).is_none())
    {
        return Err(Refusal::new(
            "no_unit",
            format!("{} is in no unit", quoted(name)),
        ));
    }
    if let Some(unit) = forces.units.find(name) {
        forces.units.rejoin((world, driving), unit);
    }
    for entity in entities {
        if forces.units.is_detached(entity) {
            minds.cancel((world, driving, forces), entity);
            driving.stand_down(world, entity);
            forces.units.set_detached((world, driving), entity, false);
            forces.combat.restore_roe(world, entity);
            if let Some(commander) = forces.units.commander_of(entity) {
                let roe = forces.combat.roe(commander);
                forces.combat.suggest_roe(world, entity, roe);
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
    let (minds, (world, driving, forces)) = exercise.lend();
    let entity = find_local(world, name)?;
    if !world.kind(entity).flies() {
        check_ground(&world.terrain, at).map_err(|cause| Refusal::new("blocked", cause))?;
    }
    let heading_rad = heading_rad.unwrap_or(world.state(entity).heading_rad());
    minds.cancel((world, driving, forces), entity);
    driving.place(world, entity, State::at_rest(at, heading_rad));
    forces.units.displaced((world, driving), entity);
    Ok(())
}
