//! Values and orders as the console reads them.

use std::fmt::Write;

use cgf_behavior::Library;
use glam::DVec2;

use crate::console::open_orders::as_word;
use crate::kernel::to_json;
use crate::messages::{Assignment, Order};
use crate::text::values::rounded;

pub(super) fn position(at: DVec2) -> String {
    format!("{},{}", rounded(at.x, 2), rounded(at.y, 2))
}

/// `KEY=VALUE...`, with a space before each pair.
pub(super) fn pairs<'a>(pairs: impl Iterator<Item = &'a (String, String)>) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || ",;.-_/".contains(c);
    let pair = |(key, value): &(String, String)| match value.contains('"') {
        _ if !value.is_empty() && value.chars().all(is_plain) => format!(" {key}={value}"),
        true => format!(" {key}='{value}'"),
        false => format!(" {key}=\"{value}\""),
    };
    pairs.map(pair).collect()
}

/// A behaviour with its arguments, and with the area that a crowd passed to it.
pub(super) fn assignment(given: &Assignment, library: &Library) -> String {
    let is_implied = |(key, _): &&(String, String)| key == Assignment::ROLES && given.has_roles();
    let arguments = given.pairs.iter().filter(|pair| !is_implied(pair));
    let mut text = given.behavior.clone() + &pairs(arguments.chain(&given.descriptors));
    let behavior = library.behavior(&given.behavior);
    let takes_area = behavior.is_ok_and(|it| it.parameters().iter().any(|it| it.name() == "area"));
    if let Some(area) = given.area
        && takes_area
        && given.pairs.iter().all(|(key, _)| key != "area")
    {
        _ = write!(text, " area={};{}", position(area.low), position(area.high));
    }
    text
}

/// The command for an order that a driver has [standing](crate::driving::Driving::standing_orders),
/// or for [the rest](crate::driving::Driving::rest_of_order) of one.
pub(super) fn order(name: &str, order: &Order) -> Option<String> {
    let degrees = |rad: f64| rounded(rad.to_degrees(), 3);
    let option = |key: &str, values: Vec<String>| match values.is_empty() {
        true => String::new(),
        false => format!(" {key} {}", values.join(" ")),
    };
    let points =
        |key, points: &[DVec2]| option(key, points.iter().copied().map(position).collect());
    let speed = |mps: Option<f64>| option("speed", mps.iter().map(f64::to_string).collect());
    let (verb, rest) = match order {
        Order::Speed { mps } => ("speed", rounded(*mps, 3).to_string()),
        Order::Acceleration { mps2 } => ("accel", mps2.to_string()),
        Order::Turn { radps } if *radps < 0.0 => ("turn", format!("left {}", degrees(-radps))),
        Order::Turn { radps } => ("turn", format!("right {}", degrees(*radps))),
        Order::Turret { rad } => ("turret", degrees(*rad).to_string()),
        Order::Gun { rad } => ("gun", degrees(*rad).to_string()),
        Order::Route(way) => {
            let preference = Some(way.preference).filter(|it| *it != Default::default());
            let preference = preference.map(|it| to_json(&it));
            let preference = preference.iter().flat_map(|it| it.as_str());
            let options = [
                points("via", &way.via),
                speed(way.speed_mps),
                option("prefer", preference.map(str::to_owned).collect()),
                points("threat", &way.threats),
            ];
            ("route", position(way.to) + &options.concat())
        }
        Order::Fly(legs) => {
            let legs = legs.iter().map(|leg| {
                let height = |(m, is_msl)| format!("{m}{}", if is_msl { " msl" } else { "" });
                let height = option("altitude", leg.height.into_iter().map(height).collect());
                position(leg.at) + &height + &speed(leg.speed_mps)
            });
            ("fly", legs.collect::<Vec<_>>().join(" "))
        }
        _ => return None,
    };
    Some(format!("{verb} {} {rest}", as_word(name)))
}
