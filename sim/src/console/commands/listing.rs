//! Listing and showing entities, units, and what they can be made from.

use std::collections::BinaryHeap;

use cgf_behavior::Behavior;
use cgf_pdu::{EntityId, EntityType};
use glam::DVec2;
use serde::Serialize;

use crate::agents;
use crate::catalog::{Formation, Locomotion, Munition, PlatformType, Template};
use crate::console::call::{Answer, Call};
use crate::console::command::{Argument, Command, Spec};
use crate::console::describe::{Description, EntityDescription, UnitDescription};
use crate::console::parser::{Parser, nothing, only_name, whole_number};
use crate::console::remote_units::{AggregateDescription, RadioDescription};
use crate::kernel::{Code, Refusal, to_json};
use crate::motion::Bounds;
use crate::text::values::{parse_number, rounded, within};

/// `list` goes a page at a time, so that a million entities hold the node up no longer than a few.
const PAGE_ROWS: usize = 2_000;
/// The same for units, whose rows take longer to make.
const UNITS_PAGE_ROWS: usize = 500;
/// A local entity's mark is its block's index. The marks of remote entities begin here.
const REMOTE_MARKS: u64 = 1 << 48;
const NEAR_ROWS_MAX: usize = 5_000;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("list [local|remote]", "List entities")
            .steps(parse_list, list),
        Spec::new("near POS METRES", "List the entities within a distance of a point")
            .steps(parse_near, near),
        Spec::new("show NAME", "Show one entity, local or remote, or a unit")
            .first(Argument::Observed)
            .steps(only_name, |call, name| Description::named(call.exercise, &name)),
        Spec::new("types", "List the entity types")
            .steps(nothing, types),
        Spec::new("munitions", "List the munitions")
            .steps(nothing, munitions),
        Spec::new("units", "List the units")
            .steps(|parser| parser.optional("from", whole_number), units),
        Spec::new("aggregates", "List other simulators' units")
            .steps(nothing, |call, ()| Ok(AggregateDescription::all(call.exercise))),
        Spec::new("radios", "List other simulators' radios")
            .steps(nothing, |call, ()| Ok(RadioDescription::all(call.exercise))),
        Spec::new("templates", "List the unit templates")
            .steps(nothing, templates),
        Spec::new("missions", "List the missions, with their arguments")
            .steps(nothing, missions),
    ]
}

/// The entities to list: local ones in order of their blocks, then remote ones in order of id.
struct Listing {
    local: bool,
    remote: bool,
    /// The lowest mark.
    from: u64,
}

fn parse_list(parser: &mut Parser) -> Result<Listing, Refusal> {
    let only = match parser.words.peek() {
        Some(word) if word.eq_ignore_ascii_case("from") => None,
        _ => parser.words.option(&["local", "remote"])?,
    };
    Ok(Listing {
        local: only != Some("remote"),
        remote: only != Some("local"),
        from: parser.optional("from", whole_number)?.unwrap_or(0),
    })
}

fn remote_mark(id: EntityId) -> u64 {
    REMOTE_MARKS | u64::from(id.site) << 32 | u64::from(id.application) << 16 | u64::from(id.entity)
}

/// The first page, and the command that gives the next page, if there is one.
fn list(call: &mut Call, listing: Listing) -> Result<Answer, Refusal> {
    let (exercise, world) = (&*call.exercise, &call.exercise.world);
    let identities = world.roster.iter().take_while(|_| listing.local);
    let ours: Vec<_> = identities
        .map(|identity| identity.block)
        .filter(|block| block.index() as u64 >= listing.from)
        .take(PAGE_ROWS + 1)
        .collect();

    let room = PAGE_ROWS + 1 - ours.len();
    let mut lowest = BinaryHeap::new();
    for track in world
        .tracker
        .iter()
        .take_while(|_| listing.remote && room > 0)
    {
        let mark = remote_mark(track.id);
        let fits = lowest.len() < room || lowest.peek().is_some_and(|&(top, _)| mark < top);
        if mark >= listing.from && fits {
            lowest.push((mark, track.id));
        }
        if lowest.len() > room {
            lowest.pop();
        }
    }
    let theirs = lowest.into_sorted_vec();

    let marks = ours.iter().map(|block| block.index() as u64);
    let next = marks
        .chain(theirs.iter().map(|(mark, _)| *mark))
        .nth(PAGE_ROWS);
    let tracks = theirs.iter().filter_map(|(_, id)| world.tracker.get(*id));
    let rows = ours
        .iter()
        .map(|&block| EntityDescription::local(exercise, block));
    let rows = rows.chain(tracks.map(|track| EntityDescription::remote(world, track)));
    let only = match (listing.local, listing.remote) {
        (true, true) => "",
        (true, false) => " local",
        (false, _) => " remote",
    };
    Ok(Answer::Page {
        rows: rows.take(PAGE_ROWS).map(|row| to_json(&row)).collect(),
        more: next.map(|mark| format!("list{only} from {mark}")),
    })
}

fn parse_near(parser: &mut Parser) -> Result<(DVec2, f64), Refusal> {
    let distance = |word: &str| within(parse_number(word)?, 0.0..=1e6, "m");
    Ok((
        parser.place()?,
        parser.words.read("the distance", distance)?,
    ))
}

/// The local entities within a distance in plan, then the remote entities within that distance of
/// the ground there.
fn near(call: &mut Call, (at, radius_m): (DVec2, f64)) -> Result<Vec<EntityDescription>, Refusal> {
    let (exercise, world) = (&*call.exercise, &call.exercise.world);
    let mut ours = Vec::new();
    let bounds = Bounds::around(at, at, radius_m);
    world.bodies.near(&bounds, |entity| ours.push(entity));
    ours.retain(|&entity| world.state(entity).position.distance(at) <= radius_m);
    ours.sort_unstable();
    let tracks = world
        .tracker
        .near(world.geocentric_m(at), radius_m, world.link_now());
    let count = ours.len() + tracks.len();
    if count > NEAR_ROWS_MAX {
        let reason =
            format!("{count} entities are that near, and `near` lists {NEAR_ROWS_MAX}; use `list`");
        return Err(Refusal::of(Code::Limit, reason));
    }
    let ours = ours
        .into_iter()
        .map(|entity| EntityDescription::local(exercise, entity));
    let theirs = tracks
        .into_iter()
        .map(|track| EntityDescription::remote(world, track));
    Ok(ours.chain(theirs).collect())
}

#[derive(Serialize)]
struct TypeRow {
    dis: EntityType,
    name: String,
    moves: Locomotion,
    length: f64,
    width: f64,
    top_speed: f64,
    cruise_speed: f64,
}

fn types(call: &mut Call, (): ()) -> Result<Vec<TypeRow>, Refusal> {
    let row = |kind: &PlatformType| TypeRow {
        dis: kind.dis,
        name: kind.name.clone(),
        moves: kind.moves,
        length: kind.length_m,
        width: kind.width_m,
        top_speed: rounded(kind.top_speed_mps, 3),
        cruise_speed: rounded(kind.cruise_speed_mps, 3),
    };
    Ok(call.exercise.world.catalog.iter().map(row).collect())
}

#[derive(Serialize)]
struct MunitionRow {
    dis: EntityType,
    name: String,
    range: f64,
    /// Whether it is fired at a place, as a shell or a bomb is.
    indirect: bool,
}

fn munitions(call: &mut Call, (): ()) -> Result<Vec<MunitionRow>, Refusal> {
    let row = |munition: &Munition| MunitionRow {
        dis: munition.dis,
        name: munition.name.clone(),
        range: munition.range_m,
        indirect: munition.is_indirect(),
    };
    Ok(call.exercise.world.catalog.munitions().map(row).collect())
}

/// All units, or with a mark, one page of them.
fn units(call: &mut Call, from: Option<u64>) -> Result<Answer, Refusal> {
    let ids = call.exercise.units.iter().map(|(id, _)| id);
    let mut ids = ids.skip_while(|id| Some(id.0.into()) < from);
    let page = ids
        .by_ref()
        .take(from.map_or(usize::MAX, |_| UNITS_PAGE_ROWS));
    let rows = page.map(|id| to_json(&UnitDescription::of(call.exercise, id)));
    Ok(Answer::Page {
        rows: rows.collect(),
        more: ids.next().map(|id| format!("units from {}", id.0)),
    })
}

#[derive(Serialize)]
struct TemplateRow {
    name: String,
    entities: usize,
    formation: Formation,
    spacing: f64,
}

fn templates(call: &mut Call, (): ()) -> Result<Vec<TemplateRow>, Refusal> {
    let row = |template: &Template| TemplateRow {
        name: template.name.clone(),
        entities: template.entities,
        formation: template.formation,
        spacing: template.spacing_m,
    };
    Ok(call.exercise.world.catalog.templates().map(row).collect())
}

#[derive(Serialize)]
struct MissionRow {
    name: String,
    about: String,
    parameters: Vec<ParameterRow>,
}

#[derive(Serialize)]
struct ParameterRow {
    name: String,
    #[serde(rename = "type")]
    kind: String,
    required: bool,
}

fn missions(call: &mut Call, (): ()) -> Result<Vec<MissionRow>, Refusal> {
    let row = |mission: &Behavior| {
        let parameters = mission.parameters().iter().map(|parameter| ParameterRow {
            name: parameter.name().to_owned(),
            kind: parameter.type_name().to_owned(),
            required: parameter.is_required(),
        });
        MissionRow {
            name: mission.name().to_owned(),
            about: mission.about().to_owned(),
            parameters: parameters.collect(),
        }
    };
    Ok(agents::missions(&call.exercise.agents.library)
        .map(row)
        .collect())
}
