//! Conducting a fight: teams, the plan, and what a commander knows of its crews and of the enemy.

use cgf_behavior::{Fault, Progress, Value, Word};
use cgf_executive::BlockId;
use glam::DVec2;

use super::context::Entry::{self, Act, Ask};
use super::context::{WordContext, measured, point};
use super::posts::fighting_range_m;
use crate::kernel::Code;
use crate::messages::{Assignment, Contact};
use crate::motion::Hull;
use crate::tactics::on_ground;
use crate::units;
use crate::world::EntityView;

/// An enemy that nobody has seen for this long may have gone.
const UNSEEN_S: f64 = 15.0;
/// A crew can tell that an enemy has gone from within this part of its range, if it sees the place.
const CHECKING: f64 = 0.3;
/// From this near, it can tell so even in a wood.
const ON_THE_SPOT_M: f64 = 60.0;
/// An enemy comes nearer if it does so at this speed or more.
const CLOSING_MPS: f64 = 1.0;
/// The most places that `known_places` lists.
const PLACES_MAX: usize = 5;
/// The longest plan, in characters.
const PLAN_MAX: usize = 300;

#[rustfmt::skip]
pub(super) fn entries() -> Vec<Entry> {
    let steady = |signature, about| Word::question(signature, about).changed_by(&[]);
    vec![
        Act(Word::action("direct(behavior: text, team?: number, at?: position)", "Like `command`, but the two teams follow the subunits, and stay the same after losses."), direct),
        Act(Word::action("tell_off(team?: number)", "Leaves team 2, if it is named, and all who can no longer fight where they are when the commander next leads. A commander that cannot fight hands over."), tell_off),
        Act(Word::action("check_ground()", "Writes off the known enemies that a crew has seen destroyed, or whose places a crew can see to be empty."), check_ground),
        Act(Word::action("cover_sector(at?: position)", "Has the entity's gunner scan towards a place while it has no target; with none, towards the front."), cover_sector),
        Act(Word::action("hurry(on: boolean)", "Has a column drive flat out, wait for nobody, and go on at once if its leader is lost."),
            |cx, args| { cx.units.hurry(cx.me(), args[0] == Value::Boolean(true)); Ok(Progress::Done) }),
        Act(Word::action("set_plan(text: text)", "Says what the commander is doing and why, for `show`."),
            |cx, args| { cx.units.set_plan(cx.me(), &args[0].text()?.chars().take(PLAN_MAX).collect::<String>()); Ok(Progress::Done) }),
        Act(Word::action("set_phase(phase: number)", "Notes how far the mission has got, for the next commander."),
            |cx, args| { cx.units.set_phase(cx.me(), args[0].number()?); Ok(Progress::Done) }),
        Ask(Word::question("mission_phase() -> number", "The number that a commander of this mission last noted, or 0."),
            |cx, _| Ok(cx.units.phase(cx.me()).into())),
        Ask(Word::question("unit_role() -> text", "The unit's role in a task force: `assault`, `support`, `reserve`, `scout` or `trains`; or else `whole`."),
            |cx, _| Ok(cx.units.part_of(cx.me()).name().into())),
        Ask(Word::question("unit_formation() -> text", "The formation of the unit that it commands; `wedge` if it is alone."),
            |cx, _| Ok(cx.units.order_of(cx.me()).unwrap_or_default().0.name().into())),
        Ask(Word::question("unit_center() -> position", "The middle of the entity and those that it commands."), unit_center),
        Ask(Word::question("team_size(team?: number) -> number", "How many entities the team has, or the whole command."),
            |cx, args| Ok((team(cx, &args[0])?.len() as f64).into())),
        Ask(steady("own_arm() -> text", "What its type is for: `tanks`, `carriers`, `infantry`, `aviation`, `artillery`, `air_defense`, `scouts` or `trains`."),
            |cx, _| Ok(cx.world.catalog.arm(cx.world.kind(cx.me())).name().into())),
        Ask(steady("fighting_range() -> number", "The range of its longest weapon against the ground, or if unarmed, the range at which it can watch."),
            |cx, _| Ok(fighting_range_m(cx).into())),
        Ask(steady("bound_length() -> number", "The length of one bound, which suits its size: about 300 m for a tank, and 50 m on foot."),
            |cx, _| Ok((75.0 * Hull::of(cx.world.kind(cx.me())).radius_m()).clamp(50.0, 600.0).into())),
        Ask(steady("usual_altitude() -> number", "The height above the ground that its type flies at; 0 if it does not fly."),
            |cx, _| { let kind = cx.world.kind(cx.me()); Ok((kind.altitude_m * f64::from(kind.abilities().keeps_altitude)).into()) }),
        Ask(steady("can_stand() -> boolean", "Whether its type can stay in one place, as a fixed wing cannot."),
            |cx, _| Ok(cx.world.kind(cx.me()).abilities().can_stop.into())),
        Ask(Word::question("has_target() -> boolean", "Whether its own gunner has a target."),
            |cx, _| Ok(cx.combat.is_engaging(cx.me()).into())),
        Ask(Word::question("is_disarmed() -> boolean", "Whether it had weapons, and is now too damaged to fire or has no ammunition."),
            |cx, _| Ok((!cx.world.kind(cx.me()).weapons.is_empty() && cx.combat.check_armed(cx.world, cx.me()).is_err()).into())),
        Ask(Word::question("guns_on() -> number", "The part of its command that has an enemy in sight and in range."), guns_on),
        Ask(Word::question("can_harm(near: position, reach: number) -> boolean", "False if it knows of enemies there, and no crew has the weapon and the rounds to harm any of them."), can_harm),
        Ask(Word::question("known_enemy(near: position, reach: number) -> position", "The nearest enemy on the ground that it knows of within reach of a place, or `nothing`. Unlike `threat`, it remembers for 20 minutes an enemy that stood still."), known_enemy),
        Ask(Word::question("known_places() -> list of position", "The places of the five nearest of all such enemies, for a route's `threats`."), known_places),
        Ask(Word::question("danger(reach: number) -> position", "The nearest armed enemy on the ground that it has contact with, or `nothing`."),
            |cx, args| Ok(point(dangers(cx, &args[0])?.first().map(|it| it.position(cx.world.now()))))),
        Ask(Word::question("is_closing(reach: number) -> boolean", "Whether such an enemy was coming nearer when it was last seen."), is_closing),
        Ask(Word::question("air_threat() -> position", "An aircraft that is known to have fired on its side, or `nothing`."),
            |cx, _| Ok(point(cx.sensing.threats(cx.world, cx.me()).find(|it| it.airborne && it.attacker).map(|it| it.position(cx.world.now()))))),
        Ask(Word::question("shelling() -> position", "Where a shell has burst near it, or near any that it commands, in the last 15 s; or `nothing`."),
            |cx, _| Ok(point(cx.command().into_iter().find_map(|member| cx.sensing.shelling(member, cx.world.now()))))),
    ]
}

/// The team that an argument names, or with none, the entity and all that it commands.
pub(super) fn team(cx: &WordContext, which: &Value) -> Result<Vec<BlockId>, Fault> {
    match which.given().map(Value::number).transpose()? {
        None | Some(0.0) => Ok(cx.command()),
        Some(number @ (1.0 | 2.0)) => Ok(cx.units.team(cx.world, cx.me(), number == 1.0)),
        Some(_) => Err(Fault::new(
            Code::BadValue.name(),
            "the teams are 1 and 2, and 0 is both",
        )),
    }
}

/// An order to run a behaviour, with a position as its parameter `at` if one is given.
pub(super) fn drill(cx: &WordContext, behavior: &Value, at: &Value) -> Result<Assignment, Fault> {
    let mut assignment = Assignment::named(behavior.text()?);
    if at.given().is_some() {
        let at = cx.place(at)?;
        let pair = ("at".to_owned(), format!("{:.3},{:.3}", at.x, at.y));
        assignment.pairs.push(pair);
    }
    Ok(assignment)
}

fn direct(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let (assignment, me) = (drill(cx, &arguments[0], &arguments[2])?, cx.me());
    let mut members = team(cx, &arguments[1])?;
    members.retain(|member| *member != me);
    cx.units.drill(cx.world, me, &members, &assignment);
    Ok(Progress::Done)
}

fn tell_off(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let (me, mut left) = (cx.me(), cx.command());
    let all = left.len();
    left.retain(|member| cx.combat.check_armed(cx.world, *member).is_err());
    if left.len() == all {
        left.clear();
    }
    if arguments[0] == Value::Number(2.0) {
        left.extend(team(cx, &arguments[0])?);
    }
    cx.units.tell_off(me, left);
    let mut units_cx = units::Context::new(cx.world, cx.driving);
    // A commander that has handed over only waits to be dismissed.
    Ok(match cx.units.hand_over(&mut units_cx, me) {
        true => Progress::Running(cx.next_token()),
        false => Progress::Done,
    })
}

fn check_ground(cx: &mut WordContext, _: &[Value]) -> Result<Progress, Fault> {
    let (world, now, crews) = (&*cx.world, cx.world.now(), cx.command());
    let near_m = CHECKING * fighting_range_m(cx);
    let is_gone = |contact: &&Contact| {
        let news = || {
            crews
                .iter()
                .filter_map(|crew| cx.sensing.contact(*crew, contact.id, now))
        };
        let is_unseen = now.seconds_since(contact.time) > UNSEEN_S
            && news().all(|news| now.seconds_since(news.time) > UNSEEN_S);
        let place = on_ground(&world.terrain, contact.position(now));
        let sees_place = |crew: &BlockId| {
            let eye = EntityView::local(world, *crew).raised(1.0);
            let distance_m = eye.truncate().distance(place.truncate());
            distance_m < ON_THE_SPOT_M
                || distance_m < near_m && world.terrain.is_visible(eye.into(), place.into())
        };
        news().any(|news| news.destroyed) || is_unseen && crews.iter().any(sees_place)
    };
    let known = cx.sensing.known_enemies(world, cx.me());
    let gone: Vec<_> = known.filter(is_gone).map(|contact| contact.id).collect();
    for id in gone {
        crews
            .iter()
            .for_each(|crew| cx.sensing.write_off(*crew, id));
    }
    Ok(Progress::Done)
}

fn cover_sector(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let (sector, me) = (
        arguments[0].given().map(|at| cx.place(at)).transpose()?,
        cx.me(),
    );
    cx.driving.free_turret(me);
    cx.combat.set_sector(me, sector);
    Ok(Progress::Done)
}

fn unit_center(cx: &mut WordContext, _: &[Value]) -> Result<Value, Fault> {
    let mut crews = cx.command();
    // Those that are left behind do not hold the middle back.
    crews.retain(|&crew| {
        crew == cx.me() || cx.world.can_move(crew) && cx.world.bodies[crew].damage.can_fire()
    });
    let sum: DVec2 = crews.iter().map(|it| cx.world.state(*it).position).sum();
    Ok(point(Some(sum / crews.len() as f64)))
}

fn guns_on(cx: &mut WordContext, _: &[Value]) -> Result<Value, Fault> {
    let (world, now, crews) = (&*cx.world, cx.world.now(), cx.command());
    let range_m = fighting_range_m(cx);
    let has_shot = |crew: &&BlockId| {
        let here = world.state(**crew).position;
        let mut threats = cx.sensing.threats(world, **crew);
        threats.any(|it| it.is_in_sight(now) && it.position(now).distance(here) < range_m)
    };
    Ok((crews.iter().filter(has_shot).count() as f64 / crews.len() as f64).into())
}

/// The enemies on the ground that the entity knows of within reach of a place, the nearest to the entity first.
fn known_near(cx: &WordContext, near: DVec2, reach_m: f64) -> Vec<Contact> {
    let (now, here) = (cx.world.now(), cx.world.state(cx.me()).position);
    let known = cx.sensing.known_enemies(cx.world, cx.me());
    let known = known.filter(|it| !it.airborne && it.position(now).distance(near) <= reach_m);
    let mut known: Vec<_> = known.copied().collect();
    let distance_m = |contact: &Contact| contact.position(now).distance(here);
    known.sort_by(|a, b| distance_m(a).total_cmp(&distance_m(b)));
    known
}

fn reach_m(argument: &Value) -> Result<f64, Fault> {
    measured(argument, 0.0..=500_000.0, "m")
}

fn known_enemy(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let known = known_near(cx, cx.place(&arguments[0])?, reach_m(&arguments[1])?);
    Ok(point(known.first().map(|it| place_of(cx, it))))
}

/// Where an enemy is thought to be, but never outside the arena.
fn place_of(cx: &WordContext, contact: &Contact) -> [f64; 2] {
    let at = contact.position(cx.world.now());
    cx.world.terrain.arena().clamp(at.into())
}

fn known_places(cx: &mut WordContext, _: &[Value]) -> Result<Value, Fault> {
    let known = known_near(cx, DVec2::ZERO, f64::MAX);
    Ok(known
        .iter()
        .take(PLACES_MAX)
        .map(|it| place_of(cx, it))
        .collect())
}

fn can_harm(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let known = known_near(cx, cx.place(&arguments[0])?, reach_m(&arguments[1])?);
    let crews = cx.command();
    let is_harmed = |contact: &Contact| {
        let mut crews = crews.iter();
        crews.any(|crew| cx.combat.can_harm(cx.world, *crew, contact))
    };
    Ok((known.is_empty() || known.iter().any(is_harmed)).into())
}

fn dangers(cx: &WordContext, reach: &Value) -> Result<Vec<Contact>, Fault> {
    let (world, now) = (&*cx.world, cx.world.now());
    let mut known = known_near(cx, world.state(cx.me()).position, reach_m(reach)?);
    known.retain(|contact| {
        let kind = contact
            .identity
            .and_then(|(_, dis)| world.kind_of(contact.id, dis));
        let is_armed = contact.attacker || kind.is_none_or(|kind| !kind.weapons.is_empty());
        is_armed && !contact.is_forgotten(now)
    });
    Ok(known)
}

fn is_closing(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let here = cx.world.state(cx.me()).position;
    let comes = |contact: &Contact| {
        let towards = (here - contact.at.truncate()).normalize_or_zero();
        contact.velocity_mps.dot(towards) > CLOSING_MPS
    };
    Ok(dangers(cx, &arguments[0])?.iter().any(comes).into())
}
