//! The instructor's overrides.

use cgf_executive::{BlockId, Priority};
use glam::DVec2;

use crate::catalog::Damage;
use crate::combat::inflict;
use crate::console::call::{Answer, Call};
use crate::console::command::{Argument, Command, Spec};
use crate::console::lookup::{find_all, find_local};
use crate::console::parser::{Parser, from_text, only_name};
use crate::exercise::{AgentAccess, Exercise};
use crate::kernel::{Code, Refusal, UnitId, sunflower};
use crate::messages::ExerciseMessage;
use crate::motion::State;
use crate::scenario::check_place;
use crate::units;

/// A member whose place is not free tries so many others, which lie within 100 m.
const TRIES_MAX: u8 = 100;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("place NAME POS [heading A]", "Put an entity or a unit somewhere else")
            .first(Argument::Entity)
            .logged()
            .steps(parse_place, place),
        Spec::new("damage NAME none|mobility|firepower|destroyed", "Set the damage of an entity or a unit")
            .first(Argument::Entity)
            .logged()
            .steps(|parser| Ok((parser.name()?, parser.words.read("the level", from_text)?)), set_damage),
        Spec::new("repair NAME", "Take all damage away")
            .first(Argument::Entity)
            .logged()
            .steps(|parser| Ok((parser.name()?, Damage::None)), set_damage),
        Spec::new("resupply NAME", "Fill up with fuel, ammunition, smoke and cargo")
            .first(Argument::Entity)
            .logged()
            .steps(only_name, resupply),
    ]
}

struct Placement {
    name: String,
    at: DVec2,
    /// With none, the entity keeps its heading.
    heading_rad: Option<f64>,
}

fn parse_place(parser: &mut Parser) -> Result<Placement, Refusal> {
    let (name, at) = (parser.name()?, parser.position()?);
    let option = parser.words.option(&["heading"])?;
    let heading_rad = option.map(|_| parser.angle()).transpose()?;
    Ok(Placement {
        name,
        at,
        heading_rad,
    })
}

fn place(call: &mut Call, placement: Placement) -> Result<(), Refusal> {
    let exercise = &mut *call.exercise;
    let places = match exercise.units.find(&placement.name) {
        Some(unit) => members_places(exercise, unit, &placement),
        None => {
            let (world, at) = (&exercise.world, placement.at);
            let entity = find_local(world, &placement.name)?;
            let heading_rad = placement.heading_rad;
            let heading_rad = heading_rad.unwrap_or(world.state(entity).heading_rad());
            check_place(&world.terrain, world.kind(entity), at)
                .map(|()| vec![(entity, State::at_rest(at, heading_rad))])
        }
    };
    let AgentAccess { agents, mut cx } = exercise.agent_access();
    for (entity, state) in places.map_err(|cause| Refusal::of(Code::Blocked, cause))? {
        agents.cancel(&mut cx, entity);
        cx.driving.place(cx.world, entity, state);
        cx.units
            .displaced(&mut units::Context::new(cx.world, cx.driving), entity);
    }
    Ok(())
}

/// Where a unit's members go, so that they stand to each other as they do now. Wrecks stay behind,
/// and riders stay aboard.
fn members_places(
    exercise: &Exercise,
    unit: UnitId,
    placement: &Placement,
) -> Result<Vec<(BlockId, State)>, String> {
    let Exercise { world, units, .. } = exercise;
    let mut members = units.entities(unit);
    members
        .retain(|it| world.bodies[*it].damage != Damage::Destroyed && world.carrier(*it).is_none());
    let first = members
        .first()
        .ok_or("each of its members rides or is destroyed")?;
    let facing_rad = world.state(*first).heading_rad();
    let turn_rad = placement.heading_rad.map_or(0.0, |it| it - facing_rad);
    let (centre, rotation) = (units.centre(world, unit), DVec2::from_angle(-turn_rad));
    let place = |entity: BlockId| {
        let state = world.state(entity);
        let wanted = placement.at + rotation.rotate(state.position - centre);
        let check = |at| check_place(&world.terrain, world.kind(entity), at);
        let tries = (0..TRIES_MAX).map(|nth| wanted + sunflower(nth.into()) * 10.0);
        let mut tries = tries.filter(|at| world.terrain.arena().contains((*at).into()));
        let at = tries.find(|at| check(*at).is_ok()).ok_or_else(|| {
            let name = &world.roster[entity].name;
            format!(
                "there is no room for {name} near {:.0},{:.0}",
                wanted.x, wanted.y
            )
        })?;
        Ok((entity, State::at_rest(at, state.heading_rad() + turn_rad)))
    };
    members.into_iter().map(place).collect()
}

fn set_damage(call: &mut Call, (name, damage): (String, Damage)) -> Result<Answer, Refusal> {
    let entities = find_all(call.exercise, &name)?;
    Ok(call.change_each(entities, move |exercise, entity| {
        inflict(&mut exercise.world, entity, damage, None);
    }))
}

fn resupply(call: &mut Call, name: String) -> Result<Answer, Refusal> {
    let entities = find_all(call.exercise, &name)?;
    Ok(call.change_each(entities, |exercise, entity| {
        exercise.smoke.reload(entity);
        exercise.avionics.reload(entity);
        exercise.logistics.restock(entity);
        let Exercise { world, combat, .. } = exercise;
        combat.rearm(world, entity);
        world
            .bodies
            .set_range(entity, world.now(), world.kind(entity).range_m);
        world.send(entity, Priority::Urgent, ExerciseMessage::Damaged);
    }))
}
