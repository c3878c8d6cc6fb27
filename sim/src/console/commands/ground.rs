//! Areas, obstacles and minefields that are made during a run, and measuring the ground.

use cgf_pdu::Force;
use cgf_terrain::Blocker;
use glam::DVec2;
use serde::Serialize;

use crate::console::call::Call;
use crate::console::command::{Command, Rehearsal, Scope, Spec};
use crate::console::line::bad;
use crate::console::parser::{Parser, from_text};
use crate::engineering::{FieldworkSpec, MINES_PER_HECTARE};
use crate::exercise::Exercise;
use crate::kernel::{Code, Refusal};
use crate::text::values::{parse_number, rounded, within};
use crate::text::words::{check_name, quoted};
use crate::world::{FieldworkKind, compass_deg};

/// The most areas, and the most corners of one.
const AREAS_MAX: usize = 1_000;
/// The height of both ends of a sight line, unless one is given: that of a tank's sight.
const EYE_M: f64 = 2.5;
const OPTIONS: [&str; 2] = ["force", "density"];

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("area NAME POS...", "Name an area, by its corners or by two opposite corners of a box")
            .logged()
            .checked_steps(parse_area, |rehearsal, (name, _)| expect(rehearsal, &name), area),
        Spec::new("obstacle NAME POS... [force F]", "Build an obstacle. With a force, only that force knows of it")
            .scope(Scope::Creator)
            .logged()
            .checked_steps(|parser| parse_fieldwork(parser, FieldworkKind::Obstacle), |rehearsal, spec| expect(rehearsal, &spec.name), build),
        Spec::new("minefield NAME POS... [force F] [density N]", "Lay a minefield, which only its force knows of")
            .scope(Scope::Creator)
            .logged()
            .checked_steps(|parser| parse_fieldwork(parser, FieldworkKind::Minefield), |rehearsal, spec| expect(rehearsal, &spec.name), build),
        Spec::new("reshape NAME POS...", "Give an area, an obstacle or a minefield other corners")
            .logged()
            .steps(parse_area, reshape),
        Spec::new("measure POS POS [height METRES]", "Show the distance and the bearing between two points, and what blocks the sight line")
            .steps(parse_measure, measure),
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
        known_to: Vec::new(),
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
    let place = call.exercise.agents.areas.len();
    put_area(call.exercise, place, name, &corners)
}

/// Replaces the area at a place in the list, or adds one at the list's end.
fn put_area(
    exercise: &mut Exercise,
    place: usize,
    name: String,
    corners: &[DVec2],
) -> Result<(), Refusal> {
    let mut areas = exercise.agents.areas.clone();
    if place >= AREAS_MAX.max(areas.len()) || corners.len() > AREAS_MAX {
        return Err(Refusal::of(
            Code::Limit,
            "there can be 1000 areas, each of 2 to 1000 corners",
        ));
    }
    let area = (name, corners.iter().map(DVec2::to_array).collect());
    areas.splice(place..areas.len().min(place + 1), [area]);
    exercise.set_areas(areas)
}

fn reshape(call: &mut Call, (name, outline): (String, Vec<DVec2>)) -> Result<(), Refusal> {
    let exercise = &mut *call.exercise;
    if let Some(place) = exercise.world.fieldworks.find(&name) {
        let Exercise {
            world, engineering, ..
        } = exercise;
        engineering.reshape(world, place, outline)?;
        exercise.heed_fieldworks();
        return Ok(());
    }
    let place = area_place(exercise, &name).ok_or_else(|| {
        let reason = format!(
            "this node has no area, obstacle or minefield named {}",
            quoted(&name)
        );
        Refusal::of(Code::NoFieldwork, reason)
    })?;
    let name = exercise.agents.areas[place].0.clone();
    put_area(exercise, place, name, &outline)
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

fn parse_measure(parser: &mut Parser) -> Result<([DVec2; 2], f64), Refusal> {
    let ends = [parser.place()?, parser.place()?];
    let height = |word: &str| within(parse_number(word)?, 0.0..=30_000.0, "m");
    Ok((ends, parser.optional("height", height)?.unwrap_or(EYE_M)))
}

#[derive(Serialize)]
struct Measurement {
    distance: f64,
    bearing: f64,
    /// How much higher the ground is at the second point.
    rise: f64,
    visible: bool,
    blocked_by: Option<Blocker>,
    blocked_at: Option<[f64; 2]>,
}

fn measure(call: &mut Call, (ends, height_m): ([DVec2; 2], f64)) -> Result<Measurement, Refusal> {
    let terrain = &call.exercise.world.terrain;
    let [from, to] = ends.map(|at| at.extend(terrain.z_m(at.into()) + height_m));
    let (way, obstruction) = (to - from, terrain.obstruction(from.into(), to.into()));
    Ok(Measurement {
        distance: rounded(way.truncate().length(), 1),
        bearing: compass_deg(libm::atan2(way.x, way.y)),
        rise: rounded(way.z, 1),
        visible: obstruction.is_none(),
        blocked_by: obstruction.map(|it| it.blocker),
        blocked_at: obstruction.map(|it| it.at.map(f64::round)),
    })
}
