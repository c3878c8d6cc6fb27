//! What a commander can do with its unit. An entity that commands none does the same alone.

use cgf_behavior::{Fault, Progress, Value, Word};
use glam::DVec2;

use super::driving_words::itinerary;
use super::entities;
use super::seat::Entry::{self, Act, Ask};
use super::seat::{Seat, point};
use crate::assignment::Assignment;
use crate::motion::Body;
use crate::order::Order;
use crate::refusal::Refusal;
use crate::sample::compass_deg;
use crate::types::Damage;

#[rustfmt::skip]
pub(super) fn entries() -> Vec<Entry> {
    vec![
        Act(Word::order("lead(to: position, speed?: speed, via?: path, prefer?: fast|short|road|covered, threats?: list of position)", "Takes the unit along a planned route in formation, until all who can move are there."), lead),
        Act(Word::order("escort(who: entity)", "Has the whole unit keep station on an entity that is not of it, local or remote, until that is gone."), escort),
        Act(Word::action("form(formation: column|line|wedge|vee|echelon)", "Changes the unit's formation, for the rest of this mission."), form),
        Act(Word::action("command(behavior: text, at?: position, team?: number)", "Orders the other members by radio to run a behaviour, with `at` as its parameter of that name. Team 1 is the commander's half of the unit, and team 2 the other."), command),
        Act(Word::action("report(text: text)", "Writes a `report` event, unless the mission is part of a larger unit's."), report),
        Act(Word::action("arrive()", "Makes this behaviour, if it ends well, end in `arrived` and not in `completed`."),
            |seat, _| { seat.habits.announces = true; Ok(Progress::Done) }),
        Ask(Word::question("commanding() -> boolean", "Whether it is carrying out a unit's mission.").changed_by(&[]),
            |seat, _| Ok(seat.forces.units.is_commanding(seat.me()).into())),
        Ask(Word::question("obeyed() -> boolean", "Whether the members have finished all that `command` gave them."),
            |seat, _| Ok(seat.forces.units.is_obeyed(seat.me()).into())),
        Ask(Word::question("strength() -> number", "The part of those who began the mission that can still fire, or if unarmed, are not destroyed."), strength),
        Ask(Word::question("mission_start() -> position", "Where the unit's leader was when the mission was given; with no unit, where the entity is.").changed_by(&[]),
            |seat, _| Ok(point(Some(outset(seat).0)))),
        Ask(Word::question("mission_heading() -> number", "The way that it faced then.").changed_by(&[]),
            |seat, _| Ok(compass_deg(outset(seat).1.x.atan2(outset(seat).1.y)).into())),
        Ask(Word::question("survivors(unit: text) -> number", "How many entities of the unit with this name, on this node, are not destroyed.").impersonal(), survivors),
    ]
}

fn fault(refusal: Refusal) -> Fault {
    Fault::new(refusal.code, refusal.reason)
}

fn lead(seat: &mut Seat, arguments: &[Value]) -> Result<Progress, Fault> {
    let (itinerary, me) = (itinerary(seat, arguments)?, seat.me());
    seat.habits.arrived = false;
    if !seat.forces.units.is_commanding(me) {
        return seat.order(Order::Route(Box::new(itinerary)));
    }
    let token = seat.next_token();
    let led = seat
        .forces
        .units
        .lead((seat.world, seat.driving), (me, token), itinerary);
    led.map(|()| Progress::Running(token)).map_err(fault)
}

fn escort(seat: &mut Seat, arguments: &[Value]) -> Result<Progress, Fault> {
    let (id, me, token) = (
        entities::id(arguments[0].entity()?),
        seat.me(),
        seat.next_token(),
    );
    let led = seat
        .forces
        .units
        .escort((seat.world, seat.driving), (me, token), id);
    led.map(|()| Progress::Running(token)).map_err(fault)
}

fn form(seat: &mut Seat, arguments: &[Value]) -> Result<Progress, Fault> {
    let (formation, me) = (arguments[0].text()?.parse().unwrap_or_default(), seat.me());
    seat.forces.units.form(seat.world, me, formation);
    Ok(Progress::Done)
}

fn command(seat: &mut Seat, arguments: &[Value]) -> Result<Progress, Fault> {
    let mut assignment = Assignment::named(arguments[0].text()?);
    if arguments[1].given().is_some() {
        let at = seat.place(&arguments[1])?;
        assignment
            .pairs
            .push(("at".to_owned(), format!("{:.3},{:.3}", at.x, at.y)));
    }
    let (all, me) = (seat.command(), seat.me());
    let half = all.len().div_ceil(2);
    let members = match arguments[2].given().map(Value::number).transpose()? {
        None => &all[1..],
        Some(1.0) => &all[1..half],
        Some(2.0) => &all[half..],
        Some(_) => return Err(Fault::new("bad_value", "the teams are 1 and 2")),
    };
    seat.forces
        .units
        .drill(seat.world, me, members, &assignment);
    Ok(Progress::Done)
}

fn report(seat: &mut Seat, arguments: &[Value]) -> Result<Progress, Fault> {
    let me = seat.me();
    seat.forces
        .units
        .report(seat.world, me, arguments[0].text()?);
    Ok(Progress::Done)
}

fn outset(seat: &Seat) -> (DVec2, DVec2) {
    let (state, outset) = (
        seat.world.state(seat.me()),
        seat.forces.units.outset(seat.me()),
    );
    outset.map_or((state.position, state.direction), |it| (it.0, it.1))
}

fn strength(seat: &mut Seat, _: &[Value]) -> Result<Value, Fault> {
    let (world, alone) = (&*seat.world, [seat.me()]);
    let roll = seat
        .forces
        .units
        .outset(seat.me())
        .map_or(&alone[..], |it| it.2);
    let is_fit = |body: &&Body| match world.catalog[body.kind].weapons.is_empty() {
        true => body.damage != Damage::Destroyed,
        false => body.damage.can_fire(),
    };
    let fit = roll
        .iter()
        .filter_map(|it| world.bodies.get(*it))
        .filter(is_fit);
    Ok((fit.count() as f64 / roll.len().max(1) as f64).into())
}

fn survivors(seat: &mut Seat, arguments: &[Value]) -> Result<Value, Fault> {
    let (units, name) = (&seat.forces.units, arguments[0].text()?);
    let unit = units
        .find(name)
        .ok_or_else(|| Fault::new("no_such_unit", format_args!("there is no unit `{name}`")))?;
    let alive = units
        .entities(unit)
        .into_iter()
        .filter(|it| seat.world.bodies[*it].damage != Damage::Destroyed);
    Ok((alive.count() as f64).into())
}
