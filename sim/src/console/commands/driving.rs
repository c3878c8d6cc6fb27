//! The orders that work an entity's throttle, steering, turret and gun.

use glam::DVec2;

use super::orders::{EntityOrder, give};
use crate::console::command::{Command, Spec};
use crate::console::line::bad;
use crate::console::parser::{Parser, from_text};
use crate::kernel::{Code, Refusal};
use crate::messages::{Itinerary, Order};
use crate::text::values::{parse_angle, parse_number, parse_speed, within};

/// The most threats that the planner takes.
const THREATS_MAX: usize = 16;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("speed NAME V", "Come to a speed; a negative one backs up")
            .queues()
            .steps(|parser| order(parser, speed), give),
        Spec::new("accel NAME A", "Set the rate of speeding up and slowing down")
            .queues()
            .steps(|parser| order(parser, acceleration), give),
        Spec::new("turn NAME left|right RATE", "Keep turning, in degrees a second")
            .or("turn NAME straight", "Stop turning")
            .queues()
            .steps(|parser| order(parser, turn), give),
        Spec::new("heading NAME A", "Turn to a heading")
            .queues()
            .steps(|parser| order(parser, |parser| Ok(Order::Heading { rad: parser.angle()? })), give),
        Spec::new("goto NAME POS [speed V]", "Drive straight there, and stop")
            .or("goto NAME POS through V", "Pass through the point at that speed")
            .queues()
            .steps(|parser| order(parser, goto), give),
        Spec::new("route NAME POS [via POS...] [speed V] [prefer fast|short|road|covered] [threat POS...]", "Plan a way there, follow it, and stop")
            .queues()
            .steps(|parser| order(parser, route), give),
        Spec::new("halt NAME", "Stop an entity, or cancel a unit's mission")
            .queues()
            .steps(|parser| order(parser, |_| Ok(Order::Halt)), give),
        Spec::new("turret NAME A", "Slew the turret, clockwise from the hull's heading")
            .queues()
            .steps(|parser| order(parser, |parser| Ok(Order::Turret { rad: parser.angle()? })), give),
        Spec::new("gun NAME A", "Raise the gun to an elevation")
            .queues()
            .steps(|parser| order(parser, |parser| Ok(Order::Gun { rad: parser.angle()? })), give),
        Spec::new("altitude NAME METRES [msl]", "Set the height that an aircraft keeps above the ground, or above sea level")
            .queues()
            .steps(|parser| order(parser, altitude), give),
    ]
}

/// Reads an entity's name, and then the order's own arguments.
fn order(
    parser: &mut Parser,
    read: fn(&mut Parser) -> Result<Order, Refusal>,
) -> Result<EntityOrder, Refusal> {
    Ok(EntityOrder {
        name: parser.name()?,
        order: read(parser)?,
    })
}

fn speed(parser: &mut Parser) -> Result<Order, Refusal> {
    let mps = parser.words.read("the speed", parse_speed)?;
    Ok(Order::Speed { mps })
}

fn acceleration(parser: &mut Parser) -> Result<Order, Refusal> {
    Order::acceleration(parser.words.read("the rate", parse_number)?).map_err(bad)
}

fn altitude(parser: &mut Parser) -> Result<Order, Refusal> {
    super::air::height(parser).map(|(m, is_msl)| Order::Altitude { m, is_msl })
}

fn turn(parser: &mut Parser) -> Result<Order, Refusal> {
    let ways = [
        ("left", Some(-1.0)),
        ("right", Some(1.0)),
        ("straight", None),
    ];
    let rate = |word: &str| {
        let rate_degps = parse_angle(word)?.to_degrees();
        within(rate_degps, 0.0..=Order::TURN_DEGPS_MAX, "degrees a second")
    };
    let rate_degps = match parser.words.choose("way", &ways)? {
        Some(sign) => sign * parser.words.read("the rate", rate)?,
        None => 0.0,
    };
    Order::turn(rate_degps).map_err(bad)
}

fn travel_speed(parser: &mut Parser) -> Result<f64, Refusal> {
    Order::travel_speed(parser.words.read("the speed", parse_speed)?).map_err(bad)
}

fn goto(parser: &mut Parser) -> Result<Order, Refusal> {
    let to = parser.position()?;
    let option = parser.words.option(&["speed", "through"])?;
    Ok(Order::Goto {
        to,
        speed_mps: option.map(|_| travel_speed(parser)).transpose()?,
        through: option == Some("through"),
    })
}

fn route(parser: &mut Parser) -> Result<Order, Refusal> {
    let mut itinerary = Itinerary::to(parser.position()?, None);
    while let Some(option) = parser.words.option(&["via", "speed", "prefer", "threat"])? {
        match option {
            "via" => itinerary.via.extend(points(parser, Parser::position)?),
            "speed" => itinerary.speed_mps = Some(travel_speed(parser)?),
            "prefer" => itinerary.preference = parser.words.read("the preference", from_text)?,
            _ => itinerary.threats.extend(points(parser, Parser::place)?),
        }
    }
    if itinerary.via.len() > Itinerary::VIA_MAX || itinerary.threats.len() > THREATS_MAX {
        let reason = "a route has at most 64 via points and 16 threats";
        return Err(Refusal::of(Code::Limit, reason));
    }
    Ok(Order::Route(Box::new(itinerary)))
}

/// One position or more, up to the next option.
fn points<'a>(
    parser: &mut Parser<'a>,
    read: fn(&mut Parser<'a>) -> Result<DVec2, Refusal>,
) -> Result<Vec<DVec2>, Refusal> {
    let mut points = vec![read(parser)?];
    let is_no_option = |word: &str| !word.chars().all(char::is_alphabetic);
    while parser.words.peek().is_some_and(is_no_option) || parser.words.peek_position().is_some() {
        points.push(read(parser)?);
    }
    Ok(points)
}
