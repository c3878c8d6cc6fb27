//! What an entity knows of the enemy, and what it can do about it.

use cgf_behavior::{Fault, Progress, Value, Word};
use glam::DVec2;

use super::context::Entry::{self, Act, Ask};
use super::context::{WordContext, measured, point};
use super::entities::{self, Subject};
use crate::catalog::Damage;
use crate::kernel::sunflower;
use crate::messages::{Contact, Order};
use crate::motion::Bounds;
use crate::units::situation;
use crate::world::{HULL_PART, conceals};

/// How many places `cover_point` tries.
const PLACES: u32 = 48;

#[rustfmt::skip]
pub(super) fn entries() -> Vec<Entry> {
    vec![
        Act(Word::order("fire_at(who: entity)", "Lays on an entity and fires one shot or burst, whatever its rules of engagement."),
            |cx, args| cx.order(Order::Fire { target: entities::id(args[0].entity()?) })),
        Act(Word::action("weapons(rule: hold|return|free)", "Sets the rules of engagement of the entity and of those that it commands, but never looser than the operator has."), weapons),
        Ask(Word::question("enemies(area?: area) -> list of entity", "The enemies that it has seen, heard or been told of, and does not know to be destroyed: nearest first, and only those in the area if one is given."),
            |cx, args| Ok(enemies(cx, &args[0])?.into_iter().map(|enemy| Value::Entity(entities::number(enemy.id))).collect())),
        Ask(Word::question("threat(area?: area) -> position", "Where it thinks the first of those is, or `nothing`."),
            |cx, args| Ok(point(enemies(cx, &args[0])?.first().map(|enemy| enemy.position(cx.world.now()))))),
        Ask(Word::question("known_at(who: entity, ahead?: duration) -> position", "Where it thinks an entity of another force is, or will be so far ahead; `nothing` if it has no such contact."), known_at),
        Ask(Word::question("in_sight(who: entity) -> boolean", "Whether its own sensors hold that entity."),
            |cx, args| Ok(contact(cx, &args[0])?.is_some_and(|known| known.is_in_sight(cx.world.now())).into())),
        Ask(Word::question("known_destroyed(who: entity) -> boolean", "Whether it has seen or been told that the entity is destroyed."),
            |cx, args| Ok(contact(cx, &args[0])?.is_some_and(|known| known.destroyed).into())),
        Ask(Word::question("situation() -> text", "The enemies that it knows of, as a report would put it."),
            |cx, _| Ok(situation(cx.world, cx.sensing, cx.me()).as_str().into())),
        Ask(Word::question("engaging() -> boolean", "Whether it, or any that it commands, has a target."),
            |cx, _| Ok(cx.command().into_iter().any(|member| cx.combat.is_engaging(member)).into())),
        Ask(Word::question("under_fire() -> boolean", "Whether it, or any that it commands, has been fired on or had a burst nearby in the last 15 s."),
            |cx, _| Ok(cx.command().into_iter().any(|member| cx.sensing.is_under_fire(member, cx.world.now())).into())),
        Ask(Word::question("ammunition() -> number", "The rounds that its first weapon has left."),
            |cx, _| Ok(f64::from(cx.combat.rounds(cx.world, cx.me()).next().unwrap_or(0)).into())),
        Ask(Word::question("damage_of(who: entity) -> none|mobility|firepower|destroyed", "An entity's true damage.").impersonal(),
            |cx, args| Ok(Subject::of(cx.world, &args[0])?.damage(cx.world).name().into())),
        Ask(Word::question("cover_point(threat: position, reach: number) -> position", "The best place within reach to fight an enemy there from: one that sees towards it, from behind a crest or from among trees or houses. Where it is, if none is better."), cover_point),
    ]
}

fn weapons(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let roe = arguments[0].text()?.parse().unwrap_or_default();
    for entity in cx.command() {
        cx.combat.suggest_roe(cx.world, entity, roe);
    }
    Ok(Progress::Done)
}

fn contact(cx: &WordContext, who: &Value) -> Result<Option<Contact>, Fault> {
    let (id, now) = (entities::id(who.entity()?), cx.world.now());
    Ok(cx.sensing.contact(cx.me(), id, now).copied())
}

fn enemies(cx: &WordContext, area: &Value) -> Result<Vec<Contact>, Fault> {
    let (now, here) = (cx.world.now(), cx.world.state(cx.me()).position);
    let mut known = Vec::new();
    for contact in cx.sensing.threats(cx.world, cx.me()) {
        if area.given().is_none() || area.encloses(contact.position(now).into())? {
            known.push(*contact);
        }
    }
    known.sort_by(|a, b| {
        a.position(now)
            .distance(here)
            .total_cmp(&b.position(now).distance(here))
    });
    Ok(known)
}

fn known_at(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let ahead_s = arguments[1]
        .given()
        .map_or(Ok(0.0), |seconds| measured(seconds, 0.0..=3_600.0, "s"))?;
    let (now, arena) = (cx.world.now(), cx.world.terrain.arena());
    let place = |contact: Contact| {
        arena.clamp((contact.position(now) + contact.velocity_mps * ahead_s).into())
    };
    Ok(point(contact(cx, &arguments[0])?.map(place)))
}

fn cover_point(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let (threat, reach_m) = (
        cx.place(&arguments[0])?,
        measured(&arguments[1], 0.0..=2_000.0, "m")?,
    );
    let (world, me) = (&*cx.world, cx.me());
    let (here, height_m) = (world.state(me).position, world.kind(me).height_m);
    let room_m = world.bodies[me].hull.radius_m() + 2.0;
    let raised = |at: DVec2, up_m: f64| at.extend(world.terrain.z_m(at.into()) + up_m).to_array();
    let flank = (threat - here).perp() * 0.15;
    let eyes = [
        threat,
        threat + flank,
        threat - flank,
        threat.midpoint(here),
    ]
    .map(|at| raised(at, 2.3));
    let is_vacant = |at: DVec2| {
        let mut is_vacant = world.terrain.is_free(at.into(), room_m);
        world
            .bodies
            .near(&Bounds::around(at, at, 2.0 * room_m), |other| {
                is_vacant &= other == me
            });
        is_vacant
    };
    let merit = |at: DVec2| {
        let (top, hull, is_covered) = (
            raised(at, height_m),
            raised(at, HULL_PART * height_m),
            conceals(&world.terrain, at, world.kind(me).is_person()),
        );
        let seen = eyes
            .iter()
            .filter(|eye| world.terrain.is_visible(**eye, top));
        let worth = |eye: &[f64; 3]| {
            if is_covered || !world.terrain.is_visible(*eye, hull) {
                3.0
            } else {
                1.0
            }
        };
        seen.map(worth).sum::<f64>() - 0.5 * at.distance(here) / reach_m.max(1.0)
    };
    // A sunflower's seeds cover the disc evenly. Each entity has its own turn of it.
    let turn = DVec2::from_angle(world.roster[me].id.entity.into());
    let scale_m = reach_m / f64::from(PLACES).sqrt();
    let places = (1..=PLACES).map(|nth| here + turn.rotate(sunflower(nth.into())) * scale_m);
    let can_go =
        world.bodies[me].damage != Damage::Mobility && world.kind(me).abilities().is_grounded;
    let places = places.filter(|at| can_go && is_vacant(*at)).chain([here]);
    let best = places
        .map(|at| (merit(at), at))
        .max_by(|a, b| a.0.total_cmp(&b.0));
    Ok(point(best.map(|(_, at)| at)))
}
