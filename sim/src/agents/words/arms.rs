//! Combined arms: riding, guns, smoke, breaching and supply.

use cgf_behavior::{Fault, Progress, Value, Word};
use cgf_executive::{BlockId, Priority};
use glam::DVec2;

use super::command::drill;
use super::context::Entry::{self, Act, Ask};
use super::context::{WordContext, fault, measured, point};
use crate::artillery::{Artillery, Load, ROUNDS_MAX, choose_target};
use crate::engineering::first_crossing;
use crate::kernel::{Code, Refusal};
use crate::messages::AgentMessage;
use crate::mounting::Seat;
use crate::text::words::quoted;
use crate::units;

/// How far before a minefield or an obstacle a unit stands to breach it.
const STANDOFF_M: f64 = 30.0;

#[rustfmt::skip]
pub(super) fn entries() -> Vec<Entry> {
    vec![
        Act(Word::order("load(carrier?: text)", "Has the people of its command who are on foot get into the entity or unit of that name, or else into the command's own vehicles."), load),
        Act(Word::order("unload()", "Has the riders of its command, and those in its command's vehicles, get out once the vehicles stand. A helicopter lands for it."), unload),
        Ask(Word::question("can_load() -> boolean", "Whether its command has people on foot, and seats within their reach for them all."),
            |cx, _| Ok(seats(cx, &cx.command()).is_ok().into())),
        Ask(Word::question("riding() -> number", "How many living people of its unit ride."),
            |cx, _| Ok((own_riders(cx) as f64).into())),
        Act(Word::action("send_squads(behavior: text, at?: position)", "Gives each of its unit's squads that is on foot a mission of its own."), send_squads),
        Act(Word::action("recall_squads()", "Ends those missions, and takes the squads back under its command."),
            |cx, _| { let me = cx.me(); cx.units.recall_squads(&mut units::Context::new(cx.world, cx.driving), me); Ok(Progress::Done) }),
        Ask(Word::question("squads_busy() -> boolean", "Whether any of its unit's squads has a mission of its own."),
            |cx, _| Ok(cx.units.has_busy_squads(cx.world, cx.me()).into())),
        Act(Word::order("bombard(at: position, rounds?: number, munition?: text)", "Has the guns of its command fire so many rounds between them, and waits for the last to land. The munition is `he`, `smoke` or a name."), bombard),
        Act(Word::action("call_fire(at: position, smoke?: boolean)", "Calls by radio for high explosive or smoke from the guns of its side. It raises an error if no battery answers."), call_fire),
        Ask(Word::question("fire_target() -> position", "The best place to call high explosive on: freshly seen enemies with no friend near. Or `nothing`."),
            |cx, _| Ok(point(choose_target(cx.world, cx.sensing, cx.artillery, cx.me())))),
        Ask(Word::question("has_guns() -> boolean", "Whether its side has guns or mortars on this node."),
            |cx, _| Ok(cx.artillery.guns_of(cx.world, cx.me()).next().is_some().into())),
        Act(Word::action("pop_smoke(threat?: position)", "Has each vehicle of its command that has smoke grenades fire a salvo towards a place, or the way that its turret points."), pop_smoke),
        Act(Word::action("probe(at: position)", "Lets its side know of any minefield or obstacle at a place."),
            |cx, args| { let (me, at) = (cx.me(), cx.place(&args[0])?); cx.engineering.reveal(cx.world, me, at); Ok(Progress::Done) }),
        Ask(Word::question("breach_point(towards: position) -> position", "The place just before the first known minefield or obstacle on its straight way there, or `nothing`."), breach_point),
        Act(Word::order("clear_lane(towards: position)", "Opens a lane through the minefield or obstacle that it stands before."), clear_lane),
        Ask(Word::question("supplies() -> number", "The part of their fuel and ammunition that the trucks of its command still carry, whichever is more."), supplies),
        Ask(Word::question("in_need(near: position, reach: number) -> position", "The nearest friend within reach of a place that stands, and that the trucks of its command can supply or repair. Or `nothing`."), in_need),
        Ask(Word::question("center_of(name: text) -> position", "The middle of this node's unit or entity of that name.").impersonal(), center_of),
    ]
}

/// The entities of this node's unit or entity with a name.
fn named(cx: &WordContext, name: &str) -> Result<Vec<BlockId>, Fault> {
    let entities = cx.units.find(name).map(|unit| cx.units.entities(unit));
    let found = entities.or_else(|| Some(vec![cx.world.roster.find(name)?]));
    found.ok_or_else(|| {
        Fault::new(
            Code::NoSuchEntity.name(),
            format!("this node has no unit or entity {}", quoted(name)),
        )
    })
}

fn seats(cx: &WordContext, carriers: &[BlockId]) -> Result<Vec<Seat>, Refusal> {
    cx.mounting
        .seats_for(cx.world, cx.units.by_unit(&cx.command()), carriers)
}

fn load(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let carriers = match arguments[0].given().map(Value::text).transpose()? {
        None | Some("") => cx.command(),
        Some(name) => named(cx, name)?,
    };
    let (seats, waiter) = (seats(cx, &carriers).map_err(fault)?, cx.waiter());
    for seat in seats.iter().filter(|seat| seat.rider != waiter.entity) {
        cx.world
            .send(seat.rider, Priority::Normal, AgentMessage::Dismiss(None));
    }
    cx.mounting.mount(cx.world, waiter, seats);
    Ok(Progress::Running(waiter.token))
}

/// The entity's command, with the members of its unit that ride.
fn with_riders(cx: &WordContext) -> Vec<BlockId> {
    let unit = cx.units.commanded_by(cx.me()).into_iter();
    let riders = unit
        .flat_map(|unit| cx.units.entities(unit))
        .filter(|it| cx.world.carrier(*it).is_some());
    riders.chain(cx.command()).collect()
}

fn own_riders(cx: &WordContext) -> usize {
    let mut riders = with_riders(cx);
    riders.retain(|it| cx.world.carrier(*it).is_some());
    Seat::taken(cx.world, &riders).len()
}

fn unload(cx: &mut WordContext, _: &[Value]) -> Result<Progress, Fault> {
    let (entities, waiter) = (with_riders(cx), cx.waiter());
    cx.mounting.dismount(cx.world, Some(waiter), &entities);
    Ok(Progress::Running(waiter.token))
}

fn send_squads(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let (assignment, me) = (drill(cx, &arguments[0], &arguments[1])?, cx.me());
    cx.units.send_squads(
        &mut units::Context::new(cx.world, cx.driving),
        me,
        &assignment,
    );
    Ok(Progress::Done)
}

fn bombard(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let rounds = arguments[1]
        .given()
        .map(|it| measured(it, 0.0..=ROUNDS_MAX, "rounds"))
        .transpose()?;
    let load = Load::named(
        cx.world,
        arguments[2].given().map_or(Ok("he"), Value::text)?,
    );
    let load = load.map_err(|cause| Fault::new(Code::BadValue.name(), cause))?;
    let guns = Artillery::guns_for(
        cx.world,
        cx.combat,
        &cx.command(),
        (cx.place(&arguments[0])?, load),
    );
    let order = (
        guns.map_err(fault)?,
        rounds.map(|it| it as u32).filter(|it| *it > 0),
    );
    let (waiter, here) = (cx.waiter(), cx.world.state(cx.me()).position);
    cx.artillery
        .fire(cx.world, Some(waiter), order, (here, 0.0))
        .map_err(fault)?;
    Ok(Progress::Running(waiter.token))
}

fn call_fire(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let load = if arguments[1] == Value::Boolean(true) {
        Load::Smoke
    } else {
        Load::HighExplosive
    };
    let (me, at) = (cx.me(), cx.place(&arguments[0])?);
    let called = cx
        .artillery
        .call(cx.world, (cx.sensing, cx.combat, cx.units), me, (at, load));
    called.map(|()| Progress::Done).map_err(fault)
}

fn pop_smoke(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let threat = arguments[0].given().map(|at| cx.place(at)).transpose()?;
    for member in cx.command() {
        cx.smoke
            .fire_salvo(cx.world, cx.outbox, member, threat)
            .ok();
    }
    Ok(Progress::Done)
}

fn breach_point(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let crossing = first_crossing(cx.world, cx.me(), cx.place(&arguments[0])?);
    let before =
        crossing.map(|(_, [from, to])| from + (from - to).normalize_or_zero() * STANDOFF_M);
    Ok(point(
        before.map(|at| cx.world.terrain.arena().clamp(at.into())),
    ))
}

fn clear_lane(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let (towards, waiter) = (cx.place(&arguments[0])?, cx.waiter());
    cx.engineering
        .breach(cx.world, waiter, towards)
        .map_err(fault)?;
    Ok(Progress::Running(waiter.token))
}

fn supplies(cx: &mut WordContext, _: &[Value]) -> Result<Value, Fault> {
    let (mut left, mut full) = (DVec2::ZERO, DVec2::ZERO);
    for truck in cx.command() {
        let cargo = cx.world.kind(truck).cargo;
        left += DVec2::from(cx.logistics.cargo(cx.world, truck).unwrap_or_default());
        full += DVec2::new(cargo.fuel, cargo.ammunition);
    }
    Ok((left / full.max(DVec2::ONE)).max_element().into())
}

fn in_need(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let around = (
        cx.place(&arguments[0])?,
        measured(&arguments[1], 0.0..=20_000.0, "m")?,
    );
    let needy = cx
        .logistics
        .needy(cx.world, cx.combat, &cx.command(), around);
    Ok(point(needy.first().map(|it| cx.world.state(*it).position)))
}

fn center_of(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let name = arguments[0].text()?;
    Ok(point(Some(match cx.units.find(name) {
        Some(unit) => cx.units.centre(cx.world, unit),
        None => cx.world.state(named(cx, name)?[0]).position,
    })))
}
