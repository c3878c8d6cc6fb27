//! What a commander can do with its unit. An entity that commands none does the same alone.

use cgf_behavior::{Fault, Progress, Value, Word};
use glam::DVec2;

use super::command::drill;
use super::context::Entry::{self, Act, Ask};
use super::context::{WordContext, fault, point};
use super::driving::itinerary;
use super::entities;
use crate::catalog::Damage;
use crate::kernel::Code;
use crate::messages::Order;
use crate::motion::Body;
use crate::units;
use crate::world::compass_deg;

#[rustfmt::skip]
pub(super) fn entries() -> Vec<Entry> {
    vec![
        Act(Word::order("lead(to: position, speed?: speed, via?: path, prefer?: fast|short|road|covered, threats?: list of position)", "Takes the unit along a planned route in formation, until all who can move are there."), lead),
        Act(Word::order("escort(who: entity)", "Has the whole unit keep station on an entity that is not of it, local or remote, until that is gone."), escort),
        Act(Word::action("form(formation: column|line|wedge|vee|echelon)", "Changes the unit's formation, for the rest of this mission."), form),
        Act(Word::action("command(behavior: text, at?: position, team?: number)", "Orders the other members by radio to run a behaviour, with `at` as its parameter of that name. Team 1 is the commander's half of the unit, and team 2 the other."), command),
        Act(Word::action("report(text: text)", "Writes a `report` event, unless the mission is part of a larger unit's."), report),
        Act(Word::action("arrive()", "Makes this behaviour, if it ends well, end in `arrived` and not in `completed`."),
            |cx, _| { cx.memory.announces = true; Ok(Progress::Done) }),
        Ask(Word::question("commanding() -> boolean", "Whether it is carrying out a unit's mission.").changed_by(&[]),
            |cx, _| Ok(cx.units.is_commanding(cx.me()).into())),
        Ask(Word::question("obeyed() -> boolean", "Whether the members have finished all that `command` gave them."),
            |cx, _| Ok(cx.units.is_obeyed(cx.me()).into())),
        Ask(Word::question("strength() -> number", "The part of those who began the mission that can still fire, or if unarmed, are not destroyed."), strength),
        Ask(Word::question("mission_start() -> position", "Where the unit's leader was when the mission was given; with no unit, where the entity is.").changed_by(&[]),
            |cx, _| Ok(point(Some(start_position(cx))))),
        Ask(Word::question("mission_heading() -> number", "The way that it faced then.").changed_by(&[]),
            |cx, _| Ok(compass_deg(start_heading_rad(cx)).into())),
        Ask(Word::question("survivors(unit: text) -> number", "How many entities of the unit with this name, on this node, are not destroyed.").impersonal(), survivors),
    ]
}

fn lead(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let (itinerary, me) = (itinerary(cx, arguments)?, cx.me());
    cx.memory.arrived = false;
    if !cx.units.is_commanding(me) {
        return cx.order(Order::Route(Box::new(itinerary)));
    }
    let token = cx.next_token();
    let led = cx.units.lead(
        &mut units::Context::new(cx.world, cx.driving),
        (me, token),
        itinerary,
    );
    led.map(|()| Progress::Running(token)).map_err(fault)
}

fn escort(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let (id, me, token) = (
        entities::id(arguments[0].entity()?),
        cx.me(),
        cx.next_token(),
    );
    let led = cx.units.escort(
        &mut units::Context::new(cx.world, cx.driving),
        (me, token),
        id,
    );
    led.map(|()| Progress::Running(token)).map_err(fault)
}

fn form(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let (formation, me) = (arguments[0].text()?.parse().unwrap_or_default(), cx.me());
    cx.units.form(cx.world, me, formation);
    Ok(Progress::Done)
}

fn command(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let assignment = drill(cx, &arguments[0], &arguments[1])?;
    let (all, me) = (cx.command(), cx.me());
    let half = all.len().div_ceil(2);
    let members = match arguments[2].given().map(Value::number).transpose()? {
        None => &all[1..],
        Some(1.0) => &all[1..half],
        Some(2.0) => &all[half..],
        Some(_) => return Err(Fault::new(Code::BadValue.name(), "the teams are 1 and 2")),
    };
    cx.units.drill(cx.world, me, members, &assignment);
    Ok(Progress::Done)
}

fn report(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let me = cx.me();
    cx.units.report(cx.world, me, arguments[0].text()?);
    Ok(Progress::Done)
}

/// Where the mission began. With no mission, where the entity is now.
fn start_position(cx: &WordContext) -> DVec2 {
    let start = cx.units.mission_start(cx.me());
    start.map_or(cx.world.state(cx.me()).position, |start| start.position)
}

/// The leader's heading when the mission began. With no mission, the entity's heading now.
fn start_heading_rad(cx: &WordContext) -> f64 {
    let start = cx.units.mission_start(cx.me());
    let direction = start.map_or(cx.world.state(cx.me()).direction, |start| start.direction);
    libm::atan2(direction.x, direction.y)
}

fn strength(cx: &mut WordContext, _: &[Value]) -> Result<Value, Fault> {
    let (world, alone) = (&*cx.world, [cx.me()]);
    let roll = cx
        .units
        .mission_start(cx.me())
        .map_or(&alone[..], |start| start.members);
    let is_fit = |body: &&Body| match world.catalog[body.kind].weapons.is_empty() {
        true => body.damage != Damage::Destroyed,
        false => body.damage.can_fire(),
    };
    let fit = roll
        .iter()
        .filter_map(|member| world.bodies.get(*member))
        .filter(is_fit);
    Ok((fit.count() as f64 / roll.len().max(1) as f64).into())
}

fn survivors(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let (units, name) = (&cx.units, arguments[0].text()?);
    let unit = units.find(name).ok_or_else(|| {
        Fault::new(
            Code::NoSuchUnit.name(),
            format_args!("there is no unit `{name}`"),
        )
    })?;
    let alive = units
        .entities(unit)
        .into_iter()
        .filter(|member| cx.world.bodies[*member].damage != Damage::Destroyed);
    Ok((alive.count() as f64).into())
}
