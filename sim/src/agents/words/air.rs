//! Flying, bombing and radars.

use cgf_behavior::{Fault, Progress, Value, Word};
use cgf_executive::Priority;
use glam::DVec2;

use super::context::Entry::{self, Act, Ask};
use super::context::{WordContext, fault, measured, point};
use super::entities::{id, number};
use crate::combat::fall_s;
use crate::kernel::Code;
use crate::messages::{CombatMessage, Order, Waypoint};
use crate::world::EntityView;

/// A bomb that would fall further than this to the side of its mark is kept.
const ASIDE_M: f64 = 40.0;
/// Where an aircraft that is alone follows another: to its right, and ahead of it.
const WING_M: DVec2 = DVec2::new(150.0, -150.0);

#[rustfmt::skip]
pub(super) fn entries() -> Vec<Entry> {
    vec![
        Ask(Word::question("is_airplane() -> boolean", "Whether its type is a fixed wing with a `flight` table.").changed_by(&[]),
            |cx, _| Ok(cx.world.kind(cx.me()).is_airplane().into())),
        Act(Word::order("fly_along(points: path, speed?: speed, level?: number)", "Flies through the points, which may be outside the arena, at a height above sea level. A speed or level of 0 is none."),
            |cx, args| { let order = plan(cx, args[0].list()?, &args[1..])?; cx.order(order) }),
        Act(Word::action("steer_to(to: position, speed?: speed, level?: number)", "The same for one point, and the behaviour goes on meanwhile."),
            |cx, args| { let order = plan(cx, &args[..1], &args[1..])?; cx.set(order) }),
        Act(Word::order("land_at(at: position)", "Lands at a point, and rolls to a stop."),
            |cx, args| cx.order(Order::Land { at: cx.destination(&args[0])? })),
        Act(Word::order("fly_on(leader: entity)", "Keeps station behind another aircraft's right wing, and at its height."),
            |cx, args| cx.order(Order::Wing { leader: id(args[0].entity()?), station: WING_M })),
        Act(Word::action("join_up()", "Has the aircraft that it commands keep their stations on it."), join_up),
        Ask(Word::question("bandit(near: position, reach: number) -> entity", "The nearest enemy aircraft that it knows of within reach of a place, and has a weapon for. Or `nothing`."), bandit),
        Ask(Word::question("is_aloft(who: entity) -> boolean", "Whether an entity is in the air.").impersonal(),
            |cx, args| Ok(EntityView::find(cx.world, id(args[0].entity()?)).is_some_and(|it| it.airborne).into())),
        Ask(Word::question("level_of(who: entity) -> number", "An entity's height above sea level.").impersonal(),
            |cx, args| Ok(EntityView::find(cx.world, id(args[0].entity()?)).map_or(0.0, |it| it.foot.z).into())),
        Ask(Word::question("has_missiles() -> boolean", "Whether it, or any that it commands, has a weapon against aircraft left, or a missile in flight."), has_missiles),
        Ask(Word::question("has_bombs() -> boolean", "Whether it has a bomb that it can drop."),
            |cx, _| Ok(cx.combat.bomb_rack(cx.world, cx.me()).is_ok().into())),
        Ask(Word::question("release_in(at: position) -> duration", "How long it is until a bomb would fall on a place. A day, if its course does not lead there."), release_in),
        Act(Word::action("drop_bomb()", "Lets one bomb go."), drop_bomb),
        Act(Word::action("radiate(on: boolean)", "Switches its radars on or off."), radiate),
        Ask(Word::question("radar_threat() -> position", "Where the most dangerous enemy radar is that its warning receiver hears, or `nothing`."),
            |cx, _| Ok(point(cx.avionics.worst_radar(cx.world, cx.me()).map(|it| it.0)))),
        Ask(Word::question("radar_mode() -> text", "What that radar is doing to it: `search`, `track`, `guidance` or `none`."),
            |cx, _| Ok(cx.avionics.worst_radar(cx.world, cx.me()).map_or("none", |it| it.1).into())),
    ]
}

/// A flight plan from its points, and from the arguments for a speed and a level.
fn plan(cx: &WordContext, points: &[Value], options: &[Value]) -> Result<Order, Fault> {
    if !(1..=crate::messages::Itinerary::VIA_MAX).contains(&points.len()) {
        return Err(Fault::new(
            Code::BadValue.name(),
            "a flight plan has from 1 to 64 points",
        ));
    }
    let option = |index: usize, most, unit| {
        let given = options[index]
            .given()
            .map(|it| measured(it, 0.0..=most, unit));
        given.transpose().map(|it| it.filter(|it| *it > 0.0))
    };
    let (speed_mps, height) = (
        option(0, 1_000.0, "m/s")?,
        option(1, 20_000.0, "m")?.map(|m| (m, true)),
    );
    let points = points.iter().map(|at| {
        Ok(Waypoint {
            at: cx.place(at)?,
            height,
            speed_mps,
        })
    });
    Ok(Order::Fly(points.collect::<Result<_, Fault>>()?))
}

fn join_up(cx: &mut WordContext, _: &[Value]) -> Result<Progress, Fault> {
    let leader = cx.world.roster[cx.me()].id;
    let Some((formation, spacing_m)) = cx.units.order_of(cx.me()) else {
        return Ok(Progress::Done);
    };
    let mut members = cx.command();
    members.retain(|it| cx.world.can_move(*it) && cx.world.kind(*it).flight.is_some());
    let stations = formation.stations(spacing_m, members.len(), []);
    for (member, station) in members.into_iter().zip(stations).skip(1) {
        cx.driving.fly_wing(cx.world, member, leader, station);
    }
    Ok(Progress::Done)
}

fn bandit(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let (near, reach_m) = (
        cx.place(&arguments[0])?,
        measured(&arguments[1], 0.0..=1e6, "m")?,
    );
    let (world, me, command) = (&*cx.world, cx.me(), cx.command());
    let (now, here) = (world.now(), world.state(me).position);
    let threats = cx.sensing.threats(world, me).filter(|it| {
        it.airborne
            && it.position(now).distance(near) <= reach_m
            && command
                .iter()
                .any(|own| cx.combat.can_harm(world, *own, it))
    });
    let nearest = threats.min_by(|a, b| {
        a.position(now)
            .distance(here)
            .total_cmp(&b.position(now).distance(here))
    });
    Ok(nearest.map_or(Value::Nothing, |it| Value::Entity(number(it.id))))
}

fn has_missiles(cx: &mut WordContext, _: &[Value]) -> Result<Value, Fault> {
    let world = &*cx.world;
    let has = |entity| {
        let mut weapons = world
            .kind(entity)
            .weapons
            .iter()
            .zip(cx.combat.rounds(world, entity));
        weapons.any(|(weapon, rounds)| {
            rounds > 0
                && world.catalog[weapon.munition].against.holds(true)
                && !world.catalog[weapon.munition].is_indirect()
        }) || world
            .sky
            .missiles
            .iter()
            .any(|it| it.shot.shooter == world.roster[entity].id)
    };
    Ok(cx.command().into_iter().any(has).into())
}

fn release_in(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let (at, pose) = (cx.place(&arguments[0])?, cx.world.pose(cx.me()));
    let height_m = pose.ground.z_m + pose.lift_m - cx.world.terrain.z_m(at.into());
    let (offset, state) = (at - pose.state.position, pose.state);
    let seconds =
        offset.dot(state.direction) / state.speed_mps - fall_s(height_m, pose.velocity_mps.z);
    let is_on_course =
        offset.dot(state.right()).abs() < ASIDE_M && (0.0..86_400.0).contains(&seconds);
    Ok(if is_on_course { seconds } else { 86_400.0 }.into())
}

fn drop_bomb(cx: &mut WordContext, _: &[Value]) -> Result<Progress, Fault> {
    cx.combat.bomb_rack(cx.world, cx.me()).map_err(fault)?;
    cx.world
        .send(cx.me(), Priority::Urgent, CombatMessage::Release);
    Ok(Progress::Done)
}

fn radiate(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let index = cx.me().index();
    match arguments[0] == Value::Boolean(true) {
        true => cx.world.sky.silent.remove(&index),
        false => cx.world.sky.silent.insert(index),
    };
    Ok(Progress::Done)
}
