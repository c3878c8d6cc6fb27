//! Making units, and commanding them.

use cgf_behavior::Type;
use serde::Serialize;

use super::orders::{Tasking, behave};
use crate::catalog::Formation;
use crate::console::call::Call;
use crate::console::command::{Argument, Command, Rehearsal, Scope, Spec};
use crate::console::line::bad;
use crate::console::lookup::{find_all, find_unit};
use crate::console::parser::{Parser, from_text, only_name};
use crate::console::state::Accepted;
use crate::exercise::{AgentAccess, Exercise};
use crate::kernel::{Code, Refusal};
use crate::messages::Assignment;
use crate::scenario::{Spawner, UnitEntry};
use crate::text::values::Angle;
use crate::text::words::{check_name, quoted};
use crate::units;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("unit NAME TEMPLATE POS [heading A] [force F] [parent UNIT] [formation F]", "Make a unit")
            .scope(Scope::Creator)
            .checked_steps(parse_unit, check_unit, create_unit),
        Spec::new("task NAME MISSION [ARG...]", "Give a unit, or an entity, a mission")
            .queues()
            .checked_steps(parse_task, check_task, task),
        Spec::new("formation UNIT column|line|wedge|vee|echelon", "Change a unit's formation")
            .first(Argument::Unit)
            .logged()
            .steps(|parser| Ok((parser.name()?, parser.words.read("the formation", from_text)?)), set_formation),
        Spec::new("attach UNIT [PARENT]", "Put a unit under another, or with no parent, on its own")
            .first(Argument::Unit)
            .logged()
            .steps(|parser| Ok((parser.name()?, parser.words.take_if_any().map(str::to_owned))), attach),
        Spec::new("release NAME", "Hand a member or a subunit back to its unit")
            .first(Argument::Entity)
            .logged()
            .steps(only_name, release),
    ]
}

fn parse_unit(parser: &mut Parser) -> Result<UnitEntry, Refusal> {
    let name = check_name(parser.words.word("the name")?).map_err(bad)?;
    let template = parser
        .world
        .catalog
        .template(parser.words.word("the template")?);
    let template = template.map_err(|cause| Refusal::of(Code::NoSuchTemplate, cause))?;
    // The entry keeps the position as it was written.
    let at = parser.words.peek_position().map(|(position, _)| position);
    parser.position()?;
    let mut entry = UnitEntry {
        name: name.to_owned(),
        template: Some(template.name.clone()),
        at,
        ..UnitEntry::default()
    };
    while let Some(option) = parser
        .words
        .option(&["heading", "force", "parent", "formation"])?
    {
        match option {
            "heading" => entry.heading = Angle(parser.angle()?),
            "force" => entry.force = Some(parser.words.read("the force", from_text)?),
            "parent" => entry.parent = Some(parser.words.word("the parent")?.to_owned()),
            _ => entry.formation = Some(parser.words.read("the formation", from_text)?),
        }
    }
    Ok(entry)
}

fn check_unit(rehearsal: &mut Rehearsal, entry: UnitEntry) -> Result<(), String> {
    let world = &rehearsal.exercise.world;
    let mut spawner = Spawner::new(
        &world.terrain,
        &world.catalog,
        rehearsal.exercise.scenario.terrain.traffic_side,
        world.roster.capacity(),
    );
    let alone = UnitEntry {
        parent: None,
        ..entry
    };
    spawner.unit(&alone, 0).map_err(|error| error.cause)?;
    for spec in spawner.finish() {
        let units = spec.unit.iter().flat_map(|unit| unit.chain());
        let names = units.map(|unit| &unit.name).chain([&spec.name]);
        rehearsal
            .names
            .extend(names.map(|name| name.to_lowercase()));
    }
    Ok(())
}

#[derive(Serialize)]
struct CreatedUnit {
    name: String,
    members: Vec<String>,
}

fn create_unit(call: &mut Call, entry: UnitEntry) -> Result<CreatedUnit, Refusal> {
    let exercise = &mut *call.exercise;
    let (world, units) = (&exercise.world, &exercise.units);
    let is_taken = |name: &str| world.roster.find(name).is_some() || units.find(name).is_some();
    let room = world.roster.capacity() - world.roster.len();
    let mut spawner = Spawner::new(
        &world.terrain,
        &world.catalog,
        exercise.scenario.terrain.traffic_side,
        room,
    );
    spawner.among(&world.bodies, &is_taken);
    if let Some(parent) = &entry.parent {
        spawner.know(units.spec(find_unit(exercise, parent)?));
    }
    spawner.unit(&entry, 0).map_err(|error| {
        let code = match error.key.as_str() {
            "name" => Code::NameTaken,
            "template" => Code::NoSuchTemplate,
            "at" => Code::Blocked,
            "count" => Code::Limit,
            _ => Code::BadValue,
        };
        Refusal::of(code, error.cause)
    })?;
    let specs = spawner.finish();
    let members = specs.iter().map(|spec| spec.name.clone()).collect();
    for (nth, spec) in specs.into_iter().enumerate() {
        let id = exercise.world.roster.allocate();
        exercise.create(spec, id, nth);
    }
    let unit = find_unit(exercise, &entry.name)?;
    exercise.units.reinforce(
        &mut units::Context::new(&mut exercise.world, &mut exercise.driving),
        unit,
    );
    Ok(CreatedUnit {
        name: entry.name,
        members,
    })
}

fn parse_task(parser: &mut Parser) -> Result<Tasking, Refusal> {
    Ok(Tasking {
        name: parser.words.word("the unit")?.trim().to_owned(),
        assignment: Assignment::parse_loose(parser.words.rest("the mission")?).map_err(bad)?,
    })
}

fn check_task(
    rehearsal: &mut Rehearsal,
    Tasking { assignment, .. }: Tasking,
) -> Result<(), String> {
    let Rehearsal {
        exercise,
        names,
        awaited,
        ..
    } = rehearsal;
    // A mission that takes an entity may name a remote entity that has not been heard yet.
    let mission = exercise.agents.library.behavior(&assignment.behavior);
    let takes_entity = mission.is_ok_and(|mission| {
        let mut parameters = mission.parameters().iter();
        parameters.any(|parameter| parameter.kind() == Type::Entity)
    });
    let is_expected = |name: &str| {
        takes_entity || awaited.contains(&name) || names.contains(&name.to_lowercase())
    };
    let checked = exercise.check_mission(&assignment, &is_expected);
    checked.map_err(|refusal| refusal.reason)
}

pub(super) fn task(
    call: &mut Call,
    Tasking { name, assignment }: Tasking,
) -> Result<Accepted, Refusal> {
    let assignment = call.exercise.agents.name_arguments(&assignment)?;
    if call.exercise.world.roster.find(&name).is_some() {
        return behave(call, Tasking { name, assignment });
    }
    let (unit, order) = (find_unit(call.exercise, &name)?, Some(call.order_number()));
    let AgentAccess { agents, cx } = call.exercise.agent_access();
    agents.brief(cx.world, &assignment, cx.units[unit].leader, &|_| false)?;
    cx.units.task(
        &mut units::Context::new(cx.world, cx.driving),
        unit,
        (order, assignment),
        call.then,
    )?;
    Ok(call.accept())
}

fn set_formation(call: &mut Call, (name, formation): (String, Formation)) -> Result<(), Refusal> {
    let unit = find_unit(call.exercise, &name)?;
    let Exercise { world, units, .. } = call.exercise;
    units.set_formation(world, unit, formation);
    Ok(())
}

fn attach(call: &mut Call, (name, parent): (String, Option<String>)) -> Result<(), Refusal> {
    let unit = find_unit(call.exercise, &name)?;
    let parent = parent.map(|it| find_unit(call.exercise, &it)).transpose()?;
    let Exercise {
        world,
        driving,
        units,
        ..
    } = call.exercise;
    units.attach(&mut units::Context::new(world, driving), unit, parent)
}

fn release(call: &mut Call, name: String) -> Result<(), Refusal> {
    let entities = find_all(call.exercise, &name)?;
    let AgentAccess { agents, mut cx } = call.exercise.agent_access();
    if entities
        .iter()
        .any(|entity| cx.units.unit_of(*entity).is_none())
    {
        let reason = format!("{} is in no unit", quoted(&name));
        return Err(Refusal::of(Code::NoUnit, reason));
    }
    if let Some(unit) = cx.units.find(&name) {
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
