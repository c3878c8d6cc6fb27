//! Orders to aircraft, radars and transponders.

use cgf_executive::BlockId;

use super::orders::{EntityOrder, give};
use crate::catalog::Transponder;
use crate::console::call::Call;
use crate::console::command::{Argument, Command, Spec};
use crate::console::line::bad;
use crate::console::lookup::find_all;
use crate::console::parser::Parser;
use crate::kernel::{Code, Refusal};
use crate::messages::{Itinerary, Order, Waypoint};
use crate::text::values::{parse_number, parse_speed};
use crate::text::words::quoted;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("fly NAME POS [altitude METRES [msl]] [speed V] [POS...]", "Fly through points, each with the height and the speed of the leg to it")
            .queues()
            .steps(|parser| Ok(EntityOrder { name: parser.name()?, order: flight_plan(parser)? }), give),
        Spec::new("land NAME POS", "Have an aircraft land at a point")
            .queues()
            .steps(|parser| Ok(EntityOrder { name: parser.name()?, order: Order::Land { at: parser.position()? } }), give),
        Spec::new("takeoff NAME", "Have an aircraft take off straight ahead")
            .queues()
            .steps(|parser| Ok(EntityOrder { name: parser.name()?, order: Order::TakeOff }), give),
        Spec::new("emit NAME on|off", "Switch the radars of an entity or a unit")
            .first(Argument::Entity)
            .logged()
            .steps(|parser| Ok((parser.name()?, parser.switch()?)), emit),
        Spec::new("squawk NAME CODE|off", "Set a transponder to four octal digits, or switch it off")
            .first(Argument::Entity)
            .logged()
            .steps(|parser| Ok((parser.name()?, parser.words.read("the code", code)?)), squawk),
    ]
}

/// A height, and whether `msl` follows it.
pub(super) fn height(parser: &mut Parser) -> Result<(f64, bool), Refusal> {
    let height_m = parser.words.read("the height", parse_number)?;
    let is_msl = parser
        .words
        .peek()
        .is_some_and(|word| word.eq_ignore_ascii_case("msl"));
    if is_msl {
        parser.words.word("msl")?;
    }
    Ok((Order::height(height_m).map_err(bad)?, is_msl))
}

fn flight_plan(parser: &mut Parser) -> Result<Order, Refusal> {
    let mut points = Vec::new();
    while points.is_empty() || parser.words.peek().is_some() {
        let mut point = Waypoint {
            at: parser.place()?,
            height: None,
            speed_mps: None,
        };
        if !Waypoint::is_in_reach(parser.world.terrain.arena(), point.at) {
            return Err(Refusal::of(
                Code::OutsideArena,
                "an aircraft goes at most 400 km beyond the arena",
            ));
        }
        // No position is all letters.
        while parser
            .words
            .peek()
            .is_some_and(|word| word.chars().all(char::is_alphabetic))
        {
            if parser
                .words
                .choose("option", &[("altitude", true), ("speed", false)])?
            {
                point.height = Some(height(parser)?);
            } else {
                point.speed_mps = Some(
                    Order::travel_speed(parser.words.read("the speed", parse_speed)?)
                        .map_err(bad)?,
                );
            }
        }
        points.push(point);
    }
    match points.len() <= Itinerary::VIA_MAX {
        true => Ok(Order::Fly(points)),
        false => Err(Refusal::of(
            Code::Limit,
            "a flight plan has at most 64 points",
        )),
    }
}

fn code(word: &str) -> Result<Option<u16>, String> {
    let is_code = word.len() == 4 && word.bytes().all(|digit| matches!(digit, b'0'..=b'7'));
    match u16::from_str_radix(word, 8) {
        Ok(code) if is_code => Ok(Some(code)),
        _ if word.eq_ignore_ascii_case("off") => Ok(None),
        _ => Err(format!(
            "{} is not four digits from 0 to 7, or `off`",
            quoted(word)
        )),
    }
}

/// Those of an entity's or a unit's that have some equipment.
fn fitted(
    call: &Call,
    name: &str,
    what: &str,
    has: fn(&crate::catalog::PlatformType) -> bool,
) -> Result<Vec<BlockId>, Refusal> {
    let mut entities = find_all(call.exercise, name)?;
    entities.retain(|entity| has(call.exercise.world.kind(*entity)));
    match entities.is_empty() {
        true => Err(Refusal::of(
            Code::NotFitted,
            format!("{} has no {what}", quoted(name)),
        )),
        false => Ok(entities),
    }
}

fn emit(call: &mut Call, (name, is_on): (String, bool)) -> Result<(), Refusal> {
    for entity in fitted(call, &name, "radar", |kind| {
        kind.sensors.iter().any(|it| it.radar)
    })? {
        let silent = &mut call.exercise.world.sky.silent;
        match is_on {
            true => silent.remove(&entity.index()),
            false => silent.insert(entity.index()),
        };
    }
    Ok(())
}

fn squawk(call: &mut Call, (name, code): (String, Option<u16>)) -> Result<(), Refusal> {
    for entity in fitted(call, &name, "transponder", |kind| {
        kind.transponder != Transponder::None
    })? {
        call.exercise.world.sky.squawks.insert(entity.index(), code);
    }
    Ok(())
}
