//! Making and removing entities.

use cgf_pdu::EntityId;
use serde::Serialize;

use super::ground;
use crate::console::call::Call;
use crate::console::command::{Argument, Command, Rehearsal, Scope, Spec};
use crate::console::line::bad;
use crate::console::lookup::find_all;
use crate::console::parser::{Parser, from_text, only_name};
use crate::events::EventData;
use crate::kernel::{Code, Refusal};
use crate::motion::State;
use crate::scenario::{EntitySpec, check_place};
use crate::text::words::{check_name, quoted};
use crate::world::World;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("create NAME TYPE POS [heading A] [force F]", "Make an entity")
            .scope(Scope::Creator)
            .checked_steps(parse_create, check_create, create),
        Spec::new("remove NAME", "Remove an entity, a unit, an area, an obstacle or a minefield, and tell other nodes")
            .first(Argument::Entity)
            .steps(only_name, remove),
    ]
}

fn parse_create(parser: &mut Parser) -> Result<EntitySpec, Refusal> {
    let name = check_name(parser.words.word("the name")?).map_err(bad)?;
    let kind = parser.world.catalog.find(parser.words.word("the type")?);
    let kind = kind.map_err(|cause| Refusal::of(Code::NoSuchType, cause))?;
    let position = parser.position()?;
    let (mut heading_rad, mut force) = (0.0, None);
    while let Some(option) = parser.words.option(&["heading", "force"])? {
        match option {
            "heading" => heading_rad = parser.angle()?,
            _ => force = Some(parser.words.read("the force", from_text)?),
        }
    }
    let state = State::at_rest(position, heading_rad);
    Ok(EntitySpec::new(name, kind, force, state))
}

/// Refuses to put a ground entity where it cannot stand.
fn check_footing(world: &World, spec: &EntitySpec) -> Result<(), String> {
    check_place(
        &world.terrain,
        &world.catalog[spec.kind],
        spec.state.position,
    )
}

fn check_create(rehearsal: &mut Rehearsal, spec: EntitySpec) -> Result<(), String> {
    check_footing(&rehearsal.exercise.world, &spec)?;
    rehearsal.names.insert(spec.name.to_lowercase());
    Ok(())
}

#[derive(Serialize)]
struct Created {
    name: String,
    id: EntityId,
}

fn create(call: &mut Call, spec: EntitySpec) -> Result<Created, Refusal> {
    let exercise = &mut *call.exercise;
    let roster = &exercise.world.roster;
    if roster.find(&spec.name).is_some() || exercise.units.find(&spec.name).is_some() {
        let reason = format!(
            "there is already an entity or a unit named {}",
            quoted(&spec.name)
        );
        return Err(Refusal::of(Code::NameTaken, reason));
    }
    if roster.len() >= roster.capacity() {
        let reason = format!("this node can have {} entities", roster.capacity());
        return Err(Refusal::of(Code::Limit, reason));
    }
    check_footing(&exercise.world, &spec).map_err(|cause| Refusal::of(Code::Blocked, cause))?;
    let (name, id) = (spec.name.clone(), exercise.world.roster.allocate());
    exercise.create(spec, id, 0);
    Ok(Created { name, id })
}

fn remove(call: &mut Call, name: String) -> Result<(), Refusal> {
    match find_all(call.exercise, &name) {
        Ok(entities) => call.exercise.remove_all(&entities),
        Err(refusal) => {
            ground::remove(call.exercise, &name).unwrap_or(Err(refusal))?;
            call.exercise.world.emit_named(&name, EventData::Removed);
        }
    }
    Ok(())
}
