//! Areas, obstacles and minefields that are made during a run.

use cgf_pdu::Force;
use glam::DVec2;

use crate::console::call::Call;
use crate::console::command::{Command, Rehearsal, Scope, Spec};
use crate::console::line::bad;
use crate::console::parser::{Parser, from_text};
use crate::engineering::{FieldworkSpec, MINES_PER_HECTARE};
use crate::exercise::Exercise;
use crate::kernel::{Code, Refusal};
use crate::text::values::parse_number;
use crate::text::words::{check_name, quoted};
use crate::world::FieldworkKind;

/// The most areas, and the most corners of one.
const AREAS_MAX: usize = 1_000;
const OPTIONS: [&str; 2] = ["force", "density"];

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("area NAME POS...", "Name an area, by its corners or by two opposite corners of a box")
            .checked_steps(parse_area, |rehearsal, (name, _)| expect(rehearsal, &name), area),
        Spec::new("obstacle NAME POS... [force F]", "Build an obstacle. With a force, only that force knows of it")
            .scope(Scope::Creator)
            .checked_steps(|parser| parse_fieldwork(parser, FieldworkKind::Obstacle), |rehearsal, spec| expect(rehearsal, &spec.name), build),
        Spec::new("minefield NAME POS... [force F] [density N]", "Lay a minefield, which only its force knows of")
            .scope(Scope::Creator)
            .checked_steps(|parser| parse_fieldwork(parser, FieldworkKind::Minefield), |rehearsal, spec| expect(rehearsal, &spec.name), build),
    ]
}

fn expect(rehearsal: &mut Rehearsal, name: &str) -> Result<(), String> {
    rehearsal.names.insert(name.to_lowercase());
    Ok(())
}

/// A name, and the positions up to the first option.
fn parse_area(parser: &mut Parser) -> Result<(String, Vec<DVec2>), Refusal> {
    let name = check_name(parser.words.word("the name")?)
        .map_err(bad)?
        .to_owned();
    let mut corners = vec![parser.place()?, parser.place()?];
    let is_position = |word: &str| {
        !OPTIONS
            .iter()
            .any(|option| word.eq_ignore_ascii_case(option))
    };
    while parser.words.peek().is_some_and(is_position) {
        corners.push(parser.place()?);
    }
    Ok((name, corners))
}

fn parse_fieldwork(parser: &mut Parser, kind: FieldworkKind) -> Result<FieldworkSpec, Refusal> {
    let (name, outline) = parse_area(parser)?;
    let mut spec = FieldworkSpec {
        name,
        kind,
        outline,
        force: None,
        mines_per_hectare: MINES_PER_HECTARE,
    };
    let options = &OPTIONS[..=usize::from(kind == FieldworkKind::Minefield)];
    while let Some(option) = parser.words.option(options)? {
        match option {
            "force" => spec.force = Some(parser.words.read("the force", from_text)?),
            _ => spec.mines_per_hectare = parser.words.read("the density", parse_number)?,
        }
    }
    spec.check()
        .map_err(|(_, cause)| Refusal::of(Code::BadValue, cause))?;
    Ok(spec)
}

fn area_place(exercise: &Exercise, name: &str) -> Option<usize> {
    exercise
        .agents
        .areas
        .iter()
        .position(|(known, _)| known.eq_ignore_ascii_case(name))
}

/// `remove` takes any name, so a new one must differ from all others.
fn check_free(exercise: &Exercise, name: &str) -> Result<(), Refusal> {
    let world = &exercise.world;
    let is_taken = world.roster.find(name).is_some()
        || exercise.units.find(name).is_some()
        || world.fieldworks.find(name).is_some()
        || area_place(exercise, name).is_some()
        || name.parse::<Force>().is_ok();
    match is_taken {
        true => Err(Refusal::of(
            Code::NameTaken,
            format!("the name {} is in use", quoted(name)),
        )),
        false => Ok(()),
    }
}

fn area(call: &mut Call, (name, corners): (String, Vec<DVec2>)) -> Result<(), Refusal> {
    check_free(call.exercise, &name)?;
    let mut areas = call.exercise.agents.areas.clone();
    if areas.len() >= AREAS_MAX || corners.len() > AREAS_MAX {
        return Err(Refusal::of(
            Code::Limit,
            "there can be 1000 areas, each of 2 to 1000 corners",
        ));
    }
    areas.push((name, corners.iter().map(DVec2::to_array).collect()));
    call.exercise.set_areas(areas)
}

fn build(call: &mut Call, spec: FieldworkSpec) -> Result<(), Refusal> {
    let exercise = &mut *call.exercise;
    check_free(exercise, &spec.name)?;
    exercise
        .engineering
        .build(&mut exercise.world, &exercise.outbox, spec)?;
    exercise.heed_fieldworks();
    Ok(())
}

/// Takes away the minefield, obstacle or area with a name. Nothing if there is none.
pub(super) fn remove(exercise: &mut Exercise, name: &str) -> Option<Result<(), Refusal>> {
    if let Some(place) = exercise.world.fieldworks.find(name) {
        exercise
            .engineering
            .demolish(&mut exercise.world, &mut exercise.outbox, place);
        exercise.heed_fieldworks();
        return Some(Ok(()));
    }
    let mut areas = exercise.agents.areas.clone();
    areas.remove(area_place(exercise, name)?);
    Some(exercise.set_areas(areas))
}
