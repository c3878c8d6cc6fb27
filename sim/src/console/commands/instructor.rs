//! The instructor's overrides.

use cgf_executive::Priority;
use glam::DVec2;

use crate::catalog::Damage;
use crate::combat::inflict;
use crate::console::call::Call;
use crate::console::command::{Argument, Command, Spec};
use crate::console::lookup::{find_all, find_local};
use crate::console::parser::{Parser, from_text, only_name};
use crate::exercise::{AgentAccess, Exercise};
use crate::kernel::{Code, Refusal};
use crate::messages::ExerciseMessage;
use crate::motion::State;
use crate::scenario::check_place;
use crate::units;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("place NAME POS [heading A]", "Put an entity somewhere else")
            .first(Argument::Entity)
            .steps(parse_place, place),
        Spec::new("damage NAME none|mobility|firepower|destroyed", "Set the damage of an entity or a unit")
            .first(Argument::Entity)
            .steps(|parser| Ok((parser.name()?, parser.words.read("the level", from_text)?)), set_damage),
        Spec::new("repair NAME", "Take all damage away")
            .first(Argument::Entity)
            .steps(|parser| Ok((parser.name()?, Damage::None)), set_damage),
        Spec::new("resupply NAME", "Fill up with fuel, ammunition, smoke and cargo")
            .first(Argument::Entity)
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
    let Placement {
        name,
        at,
        heading_rad,
    } = placement;
    let AgentAccess { agents, mut cx } = call.exercise.agent_access();
    let entity = find_local(cx.world, &name)?;
    check_place(&cx.world.terrain, cx.world.kind(entity), at)
        .map_err(|cause| Refusal::of(Code::Blocked, cause))?;
    let heading_rad = heading_rad.unwrap_or(cx.world.state(entity).heading_rad());
    agents.cancel(&mut cx, entity);
    cx.driving
        .place(cx.world, entity, State::at_rest(at, heading_rad));
    cx.units
        .displaced(&mut units::Context::new(cx.world, cx.driving), entity);
    Ok(())
}

fn set_damage(call: &mut Call, (name, damage): (String, Damage)) -> Result<(), Refusal> {
    for entity in find_all(call.exercise, &name)? {
        inflict(&mut call.exercise.world, entity, damage, None);
    }
    Ok(())
}

fn resupply(call: &mut Call, name: String) -> Result<(), Refusal> {
    for entity in find_all(call.exercise, &name)? {
        call.exercise.smoke.reload(entity);
        call.exercise.avionics.reload(entity);
        call.exercise.logistics.restock(entity);
        let Exercise { world, combat, .. } = call.exercise;
        combat.rearm(world, entity);
        world
            .bodies
            .set_range(entity, world.now(), world.kind(entity).range_m);
        world.send(entity, Priority::Urgent, ExerciseMessage::Damaged);
    }
    Ok(())
}
