//! What a driver can do, and knows of its own vehicle.

use cgf_behavior::{Fault, Progress, Value, Word};
use glam::DVec2;

use super::context::Entry::{self, Act, Ask};
use super::context::{ORDER_ENDED, WordContext, measured, point};
use crate::events::EventData;
use crate::kernel::Code;
use crate::messages::{Itinerary, Order};
use crate::world::compass_deg;

/// The most via points, and the most threats, of one route.
const POINTS_MAX: usize = Itinerary::VIA_MAX;
/// Where `route` has its via points among its arguments.
pub(crate) const VIA: usize = 2;

#[rustfmt::skip]
pub(super) fn entries() -> Vec<Entry> {
    vec![
        Act(Word::order("goto(to: position, speed?: speed, through?: boolean)", "Drives straight there and stops, or with `through` drives on."), goto),
        Act(Word::order("route(to: position, speed?: speed, via?: path, prefer?: fast|short|road|covered, threats?: list of position)", "Plans a way round obstacles, follows it, and stops."), route),
        Act(Word::order("back(distance: number)", "Reverses so many metres in a straight line."),
            |cx, args| cx.order(Order::Back { distance_m: measured(&args[0], 0.0..=10_000.0, "m")? })),
        Act(Word::order("halt()", "Comes to a stop."),
            |cx, _| cx.order(Order::Halt)),
        Act(Word::order("heading(angle: number)", "Turns to a heading, and keeps its speed."),
            |cx, args| cx.order(Order::Heading { rad: radians(&args[0])? })),
        Act(Word::order("turret(angle: number)", "Slews the turret, clockwise from the hull's heading."),
            |cx, args| cx.order(Order::Turret { rad: radians(&args[0])? })),
        Act(Word::order("gun(angle: number)", "Raises the gun to an elevation."),
            |cx, args| cx.order(Order::Gun { rad: radians(&args[0])? })),
        Act(Word::action("speed(speed: speed)", "Sets the speed to keep. A negative one backs up."),
            |cx, args| cx.set(Order::Speed { mps: args[0].number()? })),
        Act(Word::action("turn(rate: number)", "Sets a turn to keep, in degrees a second: right if positive, straight if 0."),
            |cx, args| cx.set(checked(&args[0], Order::turn)?)),
        Act(Word::action("accel(rate: number)", "Sets the rate of speeding up and slowing down, in m/s²."),
            |cx, args| cx.set(checked(&args[0], Order::acceleration)?)),
        Act(Word::action("altitude(height: number)", "Sets the height above the ground that an aircraft keeps."),
            |cx, args| cx.set(checked(&args[0], Order::altitude)?)),
        Act(Word::action("say(text: text)", "Writes a `said` event, for the operator."), say),
        Ask(Word::question("arrived() -> boolean", "Whether the last `goto` or `route` got there.").changed_by(&[ORDER_ENDED]),
            |cx, _| Ok(cx.memory.arrived.into())),
        Ask(Word::question("here() -> position", "Where the entity is."),
            |cx, _| Ok(point(Some(cx.world.state(cx.me()).position)))),
        Ask(Word::question("fuel() -> number", "The litres that are left."),
            |cx, _| Ok(cx.world.fuel(cx.me()).into())),
        Ask(Word::question("fuel_range() -> number", "How many metres the fuel will last."),
            |cx, _| Ok(range_m(cx).into())),
        Ask(Word::question("turret_angle() -> number", "Where the turret points, clockwise from the hull's heading."),
            |cx, _| Ok(compass_deg(cx.world.bodies[cx.me()].turret.value_at(cx.world.now())).into())),
        Ask(Word::question("has_turret() -> boolean", "Whether its type has a turret.").changed_by(&[]),
            |cx, _| Ok(cx.world.kind(cx.me()).has_turret().into())),
        Ask(Word::question("cruise_speed() -> speed", "The speed that it drives at unless told another.").changed_by(&[]),
            |cx, _| Ok(cx.world.kind(cx.me()).cruise_speed_mps.into())),
        Ask(Word::question("top_speed() -> speed", "Its speed on a level road, flat out.").changed_by(&[]),
            |cx, _| Ok(cx.world.kind(cx.me()).top_speed_mps.into())),
    ]
}

/// Passes a number to one of the constructors that the console uses too.
fn checked<T>(number: &Value, make: fn(f64) -> Result<T, String>) -> Result<T, Fault> {
    make(number.number()?).map_err(|why| Fault::new(Code::BadValue.name(), why))
}

fn radians(angle: &Value) -> Result<f64, Fault> {
    Ok((angle.number()? % 360.0).to_radians())
}

fn travel_speed(speed: &Value) -> Result<Option<f64>, Fault> {
    speed
        .given()
        .map(|speed| checked(speed, Order::travel_speed))
        .transpose()
}

fn goto(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    cx.memory.arrived = false;
    cx.order(Order::Goto {
        to: cx.destination(&arguments[0])?,
        speed_mps: travel_speed(&arguments[1])?,
        through: arguments[2] == Value::Boolean(true),
    })
}

fn route(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    cx.memory.arrived = false;
    cx.order(Order::Route(Box::new(itinerary(cx, arguments)?)))
}

/// The arguments of `route`.
pub(super) fn itinerary(cx: &WordContext, arguments: &[Value]) -> Result<Itinerary, Fault> {
    let points = |index: usize| match arguments[index].list().unwrap_or_default() {
        points if points.len() <= POINTS_MAX => Ok(points.iter()),
        _ => Err(Fault::new(
            Code::Limit.name(),
            "a route has at most 64 via points and 64 threats",
        )),
    };
    let preference = arguments[3].text().ok().and_then(|word| word.parse().ok());
    Ok(Itinerary {
        to: cx.destination(&arguments[0])?,
        speed_mps: travel_speed(&arguments[1])?,
        via: points(VIA)?
            .map(|via| cx.destination(via))
            .collect::<Result<Vec<DVec2>, _>>()?,
        preference: preference.unwrap_or_default(),
        threats: points(4)?
            .map(|threat| cx.place(threat))
            .collect::<Result<_, _>>()?,
    })
}

fn say(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let (entity, text) = (cx.me(), arguments[0].text()?.to_owned());
    cx.world.emit(entity, EventData::Said { text });
    Ok(Progress::Done)
}

fn range_m(cx: &WordContext) -> f64 {
    cx.world.bodies[cx.me()].range_at_m(cx.world.now())
}
