//! What a driver can do, and knows of its own vehicle.

use cgf_behavior::{Fault, Progress, Value, Word};
use glam::DVec2;

use super::seat::Entry::{self, Act, Ask};
use super::seat::{ORDER_ENDED, Seat, measured, point};
use crate::order::{Itinerary, Order};
use crate::sample::compass_deg;

/// The most via points, and the most threats, of one route.
const POINTS_MAX: usize = 64;
/// Where `route` has its via points among its arguments.
pub(super) const VIA: usize = 2;

#[rustfmt::skip]
pub(super) fn entries() -> Vec<Entry> {
    vec![
        Act(Word::order("goto(to: position, speed?: speed, through?: boolean)", "Drives straight there and stops, or with `through` drives on."), goto),
        Act(Word::order("route(to: position, speed?: speed, via?: path, prefer?: fast|short|road|covered, threats?: list of position)", "Plans a way round obstacles, follows it, and stops."), route),
        Act(Word::order("back(distance: number)", "Reverses so many metres in a straight line."),
            |seat, it| seat.order(Order::Back { distance_m: measured(&it[0], 0.0..=10_000.0, "m")? })),
        Act(Word::order("halt()", "Comes to a stop."),
            |seat, _| seat.order(Order::Halt)),
        Act(Word::order("heading(angle: number)", "Turns to a heading, and keeps its speed."),
            |seat, it| seat.order(Order::Heading { rad: radians(&it[0])? })),
        Act(Word::order("turret(angle: number)", "Slews the turret, clockwise from the hull's heading."),
            |seat, it| seat.order(Order::Turret { rad: radians(&it[0])? })),
        Act(Word::order("gun(angle: number)", "Raises the gun to an elevation."),
            |seat, it| seat.order(Order::Gun { rad: radians(&it[0])? })),
        Act(Word::action("speed(speed: speed)", "Sets the speed to keep. A negative one backs up."),
            |seat, it| seat.set(Order::Speed { mps: it[0].number()? })),
        Act(Word::action("turn(rate: number)", "Sets a turn to keep, in degrees a second: right if positive, straight if 0."),
            |seat, it| seat.set(Order::Turn { radps: measured(&it[0], -720.0..=720.0, "degrees a second")?.to_radians() })),
        Act(Word::action("accel(rate: number)", "Sets the rate of speeding up and slowing down, in m/s²."),
            |seat, it| seat.set(Order::Acceleration { mps2: measured(&it[0], 0.01..=1e9, "m/s²")? })),
        Act(Word::action("altitude(height: number)", "Sets the height above the ground that an aircraft keeps."),
            |seat, it| seat.set(Order::Altitude { m: measured(&it[0], 5.0..=20_000.0, "m")? })),
        Act(Word::action("say(text: text)", "Writes a `said` event, for the operator."), say),
        Ask(Word::question("arrived() -> boolean", "Whether the last `goto` or `route` got there.").changed_by(&[ORDER_ENDED]),
            |seat, _| Ok(seat.habits.arrived.into())),
        Ask(Word::question("here() -> position", "Where the entity is."),
            |seat, _| Ok(point(Some(seat.world.state(seat.me()).position)))),
        Ask(Word::question("fuel() -> number", "The litres that are left."),
            |seat, _| Ok(seat.world.fuel(seat.me()).into())),
        Ask(Word::question("fuel_range() -> number", "How many metres the fuel will last."),
            |seat, _| Ok(range_m(seat).into())),
        Ask(Word::question("turret_angle() -> number", "Where the turret points, clockwise from the hull's heading."),
            |seat, _| Ok(compass_deg(seat.world.bodies[seat.me()].turret.value_at(seat.world.now())).into())),
        Ask(Word::question("has_turret() -> boolean", "Whether its type has a turret.").changed_by(&[]),
            |seat, _| Ok(seat.world.kind(seat.me()).has_turret().into())),
        Ask(Word::question("cruise_speed() -> speed", "The speed that it drives at unless told another.").changed_by(&[]),
            |seat, _| Ok(seat.world.kind(seat.me()).cruise_speed_mps.into())),
        Ask(Word::question("top_speed() -> speed", "Its speed on a level road, flat out.").changed_by(&[]),
            |seat, _| Ok(seat.world.kind(seat.me()).top_speed_mps.into())),
    ]
}

fn radians(angle: &Value) -> Result<f64, Fault> {
    Ok((angle.number()? % 360.0).to_radians())
}

fn travel_speed(speed: &Value) -> Result<Option<f64>, Fault> {
    speed
        .given()
        .map(|it| measured(it, 0.01..=1_000.0, "m/s"))
        .transpose()
}

fn goto(seat: &mut Seat, arguments: &[Value]) -> Result<Progress, Fault> {
    seat.habits.arrived = false;
    seat.order(Order::Goto {
        to: seat.destination(&arguments[0])?,
        speed_mps: travel_speed(&arguments[1])?,
        through: arguments[2] == Value::Boolean(true),
    })
}

fn route(seat: &mut Seat, arguments: &[Value]) -> Result<Progress, Fault> {
    seat.habits.arrived = false;
    seat.order(Order::Route(Box::new(itinerary(seat, arguments)?)))
}

/// The arguments of `route`.
pub(super) fn itinerary(seat: &Seat, arguments: &[Value]) -> Result<Itinerary, Fault> {
    let points = |index: usize| match arguments[index].list().unwrap_or_default() {
        points if points.len() <= POINTS_MAX => Ok(points.iter()),
        _ => Err(Fault::new(
            "limit",
            "a route has at most 64 via points and 64 threats",
        )),
    };
    let preference = arguments[3].text().ok().and_then(|word| word.parse().ok());
    Ok(Itinerary {
        to: seat.destination(&arguments[0])?,
        speed_mps: travel_speed(&arguments[1])?,
        via: points(VIA)?
            .map(|it| seat.destination(it))
            .collect::<Result<Vec<DVec2>, _>>()?,
        preference: preference.unwrap_or_default(),
        threats: points(4)?
            .map(|it| seat.place(it))
            .collect::<Result<_, _>>()?,
    })
}

fn say(seat: &mut Seat, arguments: &[Value]) -> Result<Progress, Fault> {
    let (entity, text) = (seat.me(), arguments[0].text()?);
    seat.world.emit(entity, "said").with("text", text);
    Ok(Progress::Done)
}

fn range_m(seat: &Seat) -> f64 {
    seat.world.bodies[seat.me()].range_at_m(seat.world.now())
}
