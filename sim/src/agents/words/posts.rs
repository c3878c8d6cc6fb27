//! Choosing the ground to fight from: the surveys that give each crew a post.

use cgf_behavior::{Fault, Progress, Value, Word};
use cgf_executive::BlockId;
use glam::{DVec2, DVec3};

use super::command::team;
use super::context::Entry::{self, Act, Ask};
use super::context::{WordContext, measured, point};
use crate::kernel::Code;
use crate::motion::{Bounds, Hull, is_open};
use crate::tactics::{
    Crew, Exposure, Post, Ranges, Silhouette, SurveyRequest, TARGETS_MAX, Wish, fan, on_ground,
    spread_over,
};

/// The furthest that a survey looks for posts.
const REACH_MAX_M: f64 = 3_000.0;
/// The enemies within this part of the crews' range of a place are the targets of a survey for it.
const AT_THE_PLACE: f64 = 0.25;
/// An enemy's route is worked out from no further away than this.
const APPROACH_MAX_M: f64 = 6_000.0;
/// A helicopter keeps this part of its range from every target.
const STAND_OFF: f64 = 0.3;
/// The most points of a screen.
const POINTS_MAX: usize = 64;

#[rustfmt::skip]
pub(super) fn entries() -> Vec<Entry> {
    let own = |signature, about| Word::question(signature, about);
    vec![
        Act(Word::order("find_firing_posts(on: list of position, reach: number, near?: position, range?: number, team?: number)", "Gives each crew a post that fires on the enemies known at a place, or else on the ground there. `on` is one position, or an area. Crews stay together within `reach` of `near`; without `near`, each stays within `reach` of where it is, and one that has a target does not move. `range` is the best distance to the target."), find_firing_posts),
        Act(Word::order("find_battle_posts(at: position, facing: position, reach: number, avenue?: boolean, fresh?: boolean, range?: number)", "Gives each crew a post near `at` that covers the ground towards `facing`. With `avenue`, the posts cover the quickest route from there. With `fresh`, none is where a crew is now. `range` is the best distance to open fire at."), find_battle_posts),
        Act(Word::order("find_screen_posts(points: path, facing: position, reach: number)", "Spreads the crews along a line, and gives each a post that watches towards `facing`."), find_screen_posts),
        Act(Word::order("find_hiding_posts(threat: position, reach: number, near?: position)", "Gives each crew a post in dead ground, or failing that in cover, from the enemies known at a place."), find_hiding_posts),
        Ask(own("post() -> position", "Where the entity's post is, or `nothing`."),
            |cx, _| Ok(point(cx.tactics.post(cx.me()).map(|post| post.at)))),
        Ask(own("post_hide() -> position", "The turret-down place behind its post; the post itself if there is none."),
            |cx, _| Ok(point(cx.tactics.post(cx.me()).map(|post| post.hide)))),
        Ask(own("post_sector() -> position", "The middle of the ground that its post watches."),
            |cx, _| Ok(point(cx.tactics.post(cx.me()).map(|post| post.sector)))),
        Ask(own("posts_serving(team?: number) -> number", "The part of the crews whose posts see a target, or for hiding posts, are hidden."),
            |cx, args| share(cx, &args[0], |_, post| post.serves)),
        Ask(own("posts_covered(team?: number) -> number", "The part of the crews whose posts are hull-down or concealed."),
            |cx, args| share(cx, &args[0], |_, post| post.is_covered)),
        Ask(own("in_position(team?: number) -> number", "The part of the crews that stand at their posts, have a target or cannot move."),
            |cx, args| share(cx, &args[0], |crew, post| has_come(cx, crew, post.at))),
        Ask(own("in_hiding(team?: number) -> number", "The same for the places behind their posts."),
            |cx, args| share(cx, &args[0], |crew, post| has_come(cx, crew, post.hide))),
        Ask(own("exposure(at: position, threat: position) -> text", "What a vehicle at `threat` would see of the entity at `at`: `dead_ground`, `turret_down`, `hull_down`, `concealed` or `open`.").changed_by(&[]),
            |cx, args| Ok(exposure(cx, cx.place(&args[0])?, cx.place(&args[1])?).name().into())),
        Ask(own("field_of_fire(at: position, area: area) -> number", "The part of an area in which the entity would see a vehicle from `at`.").changed_by(&[]), field_of_fire),
        Ask(own("lost_places() -> list of position", "Where members of its unit have been destroyed."),
            |cx, _| Ok(cx.units.losses_known_to(cx.world, cx.me()).iter().map(DVec2::to_array).collect())),
        Ask(own("room_behind(most: number) -> number", "How many metres the hull can back straight up, past barriers, slopes and its own unit."), room_behind),
    ]
}

/// The crews of a team that can fight, or all of them if none can.
fn crews(cx: &WordContext, which: &Value) -> Result<Vec<BlockId>, Fault> {
    let mut crews = team(cx, which)?;
    let is_armed = |crew: &BlockId| cx.combat.check_armed(cx.world, *crew).is_ok();
    if cx.command().iter().any(is_armed) {
        crews.retain(is_armed);
    }
    Ok(crews)
}

fn share(
    cx: &WordContext,
    which: &Value,
    holds: impl Fn(BlockId, &Post) -> bool,
) -> Result<Value, Fault> {
    let crews = crews(cx, which)?;
    let counted = crews
        .iter()
        .filter(|&&crew| cx.tactics.post(crew).is_some_and(|post| holds(crew, post)));
    Ok(match crews.len() {
        0 => 1.0,
        all => counted.count() as f64 / all as f64,
    }
    .into())
}

fn has_come(cx: &WordContext, crew: BlockId, place: DVec2) -> bool {
    let (world, body) = (&*cx.world, &cx.world.bodies[crew]);
    let is_there = world.state(crew).position.distance(place) < 2.0 + 3.0 * body.hull.radius_m();
    is_there && body.activity.is_rest() || cx.combat.is_engaging(crew) || !world.can_move(crew)
}

fn exposure(cx: &WordContext, at: DVec2, threat: DVec2) -> Exposure {
    let terrain = &cx.world.terrain;
    Silhouette::of(cx.world.kind(cx.me())).exposure(terrain, at, on_ground(terrain, threat))
}

/// Points that stand for an area.
fn points_in(cx: &WordContext, area: &Value) -> Result<Vec<DVec2>, Fault> {
    let Bounds { low, high } = cx.bounds(area)?;
    let centre = low.midpoint(high);
    let mut points = vec![centre];
    for at in spread_over(centre, low.distance(high) / 2.0, 2 * TARGETS_MAX).skip(1) {
        points.extend(area.encloses(at.into())?.then_some(at));
    }
    points.truncate(TARGETS_MAX);
    Ok(points)
}

fn field_of_fire(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let (at, points) = (cx.place(&arguments[0])?, points_in(cx, &arguments[1])?);
    let seen = points.iter().filter(|&&point| {
        !matches!(
            exposure(cx, at, point),
            Exposure::DeadGround | Exposure::TurretDown
        )
    });
    Ok((seen.count() as f64 / points.len() as f64).into())
}

fn room_behind(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    const STEP_M: f64 = 10.0;
    let most_m = measured(&arguments[0], 0.0..=1_000.0, "m")?;
    let (world, me) = (&*cx.world, cx.me());
    let (state, hull, kind) = (world.state(me), world.bodies[me].hull, world.kind(me));
    let wide = Hull {
        half_width_m: hull.half_width_m + 0.5,
        ..hull
    };
    let behind = |back_m: f64| state.position - state.direction * back_m;
    let is_clear = |back_m: &f64| {
        let (from, to) = (behind(back_m - STEP_M), behind(*back_m));
        let grade = world.terrain.ground(to.into()).steepest_grade();
        // The driver sees the hulls that are right behind it.
        let mut is_vacant = true;
        let room_m = hull.radius_m() + STEP_M / 2.0;
        world.bodies.near(&Bounds::around(to, to, room_m), |other| {
            let apart_m = room_m + world.bodies[other].hull.radius_m();
            is_vacant &= other == me || world.state(other).position.distance(to) > apart_m;
        });
        is_vacant
            && grade < 0.8 * kind.mobility.max_grade
            && is_open(&world.terrain, from, to, wide)
    };
    let steps = (1..=(most_m / STEP_M) as u32).map(|step| STEP_M * f64::from(step));
    let clear_m = steps.take_while(is_clear).last().unwrap_or(0.0);
    Ok((clear_m * f64::from(kind.reverse_speed_mps > 0.0)).into())
}

/// How far the commander's type fights: its longest weapon, or if unarmed, what it can make out.
pub(super) fn fighting_range_m(cx: &WordContext) -> f64 {
    let kind = cx.world.kind(cx.me());
    match cx.world.catalog.ground_range_m(kind) {
        0.0 => (0.7 * kind.ground_sight_m()).max(500.0),
        range_m => range_m.min(kind.ground_sight_m().max(500.0)),
    }
}

/// A request with no targets yet, for crews that each look near where they are.
fn request(
    cx: &WordContext,
    wish: Wish,
    crews: &[BlockId],
    reach: &Value,
) -> Result<SurveyRequest, Fault> {
    let (world, me) = (&*cx.world, cx.me());
    let (kind, most_m) = (world.kind(me), fighting_range_m(cx));
    let crew = |&entity: &BlockId| {
        let at = world.state(entity).position;
        Crew {
            entity,
            at,
            near: at,
            bound_for: cx.tactics.post(entity).map(|post| post.at),
            stays: !world.can_move(entity),
        }
    };
    let others = cx.command().into_iter().filter(|it| !crews.contains(it));
    let taken = others.map(|it| {
        cx.tactics
            .post(it)
            .map_or(world.state(it).position, |post| post.at)
    });
    let losses = cx.units.losses_known_to(world, me);
    let flies = !kind.abilities().is_grounded;
    Ok(SurveyRequest {
        is_hasty: cx.world.is_large(),
        wish,
        targets: Vec::new(),
        approach_from: None,
        crews: crews.iter().map(crew).collect(),
        reach_m: measured(reach, 0.0..=REACH_MAX_M, "m")?,
        is_grouped: false,
        ranges: Ranges {
            least_m: STAND_OFF * most_m * f64::from(flies),
            best_m: None,
            most_m: if wish == Wish::Hide {
                f64::MAX
            } else {
                0.95 * most_m
            },
        },
        silhouette: Silhouette::of(kind),
        mobility: kind.mobility.clone(),
        spacing_m: (7.5 * Hull::of(kind).radius_m()).clamp(6.0, 100.0),
        taken: taken.collect(),
        losses,
    })
}

/// Keeps the crews of a request together, near one place.
fn group(request: &mut SurveyRequest, near: DVec2) {
    request.is_grouped = true;
    for crew in &mut request.crews {
        (crew.near, crew.bound_for) = (near, None);
    }
}

/// The eyes of the enemies that the commander knows of near a place, the nearest to it first.
fn enemies_at(cx: &WordContext, at: DVec2) -> Vec<DVec3> {
    let (world, now) = (&*cx.world, cx.world.now());
    let known = cx.sensing.known_enemies(world, cx.me());
    let mut eyes: Vec<_> = known
        .map(|contact| match contact.airborne {
            true => contact.position(now).extend(contact.at.z),
            false => on_ground(&world.terrain, contact.position(now)),
        })
        .collect();
    let off_m = |eye: &DVec3| eye.truncate().distance(at);
    eyes.retain(|eye| off_m(eye) < AT_THE_PLACE * fighting_range_m(cx));
    eyes.sort_by(|a, b| off_m(a).total_cmp(&off_m(b)));
    eyes.truncate(TARGETS_MAX);
    eyes
}

fn eyes(cx: &WordContext, points: impl IntoIterator<Item = DVec2>) -> Vec<DVec3> {
    let terrain = &cx.world.terrain;
    points
        .into_iter()
        .map(|at| on_ground(terrain, at))
        .collect()
}

/// Starts a survey that the behaviour waits for.
fn survey(cx: &mut WordContext, request: SurveyRequest) -> Result<Progress, Fault> {
    if request.crews.is_empty() {
        return Ok(Progress::Done);
    }
    let (me, token) = (cx.me(), cx.next_token());
    cx.tactics.ask(cx.world, (me, token), request);
    Ok(Progress::Running(token))
}

fn find_firing_posts(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let mut request = request(cx, Wish::Enemy, &crews(cx, &arguments[4])?, &arguments[1])?;
    let ground = match arguments[0].list()? {
        [place] => {
            let at = cx.place(place)?;
            request.targets = enemies_at(cx, at);
            spread_over(at, 0.06 * request.ranges.most_m.min(3_000.0), 9).collect()
        }
        _ => points_in(cx, &arguments[0])?,
    };
    if request.targets.is_empty() {
        (request.wish, request.targets) = (Wish::Area, eyes(cx, ground));
    }
    if arguments[3].given().is_some() {
        request.ranges.best_m = Some(measured(&arguments[3], 1.0..=100_000.0, "m")?);
    }
    if arguments[2].given().is_some() {
        group(&mut request, cx.place(&arguments[2])?);
    }
    for crew in &mut request.crews {
        let is_safe = |eye: &DVec3| eye.truncate().distance(crew.at) >= request.ranges.least_m;
        crew.stays |= !request.is_grouped
            && cx.combat.is_engaging(crew.entity)
            && request.targets.iter().all(is_safe);
    }
    survey(cx, request)
}

fn find_battle_posts(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let (at, facing) = (cx.destination(&arguments[0])?, cx.place(&arguments[1])?);
    let mut request = request(cx, Wish::Area, &crews(cx, &Value::Nothing)?, &arguments[2])?;
    request.targets = eyes(cx, fan(at, facing, request.ranges.most_m.min(1_500.0)));
    request.ranges.least_m = 0.0;
    if arguments[3] == Value::Boolean(true) && cx.world.kind(cx.me()).abilities().plans_routes {
        let from = at.move_towards(facing, APPROACH_MAX_M);
        request.approach_from = Some(cx.world.terrain.arena().clamp(from.into()).into());
    }
    if arguments[4] == Value::Boolean(true) {
        request
            .taken
            .extend(request.crews.iter().map(|crew| crew.at));
    }
    if arguments[5].given().is_some() {
        request.ranges.best_m = Some(measured(&arguments[5], 1.0..=100_000.0, "m")?);
    }
    group(&mut request, at);
    survey(cx, request)
}

fn find_screen_posts(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let points = arguments[0].list()?;
    if !(1..=POINTS_MAX).contains(&points.len()) {
        return Err(Fault::new(
            Code::BadValue.name(),
            "a screen has 1 to 64 points",
        ));
    }
    let points = points.iter().map(|at| cx.destination(at));
    let line = points.collect::<Result<Vec<_>, _>>()?;
    let mut request = request(cx, Wish::Area, &crews(cx, &Value::Nothing)?, &arguments[2])?;
    let middle = line.iter().sum::<DVec2>() / line.len() as f64;
    let ahead = (cx.place(&arguments[1])? - middle).normalize_or(DVec2::Y);
    let on_line = |part: f64| {
        let place = part * (line.len() - 1) as f64;
        let next = line[(place as usize + 1).min(line.len() - 1)];
        line[place as usize].lerp(next, place.fract())
    };
    // The crews keep their order along the line, so that their ways do not cross.
    let along = line[line.len() - 1] - line[0];
    let crews = &mut request.crews;
    crews.sort_by(|a, b| a.at.dot(along).total_cmp(&b.at.dot(along)));
    let count = crews.len();
    for (nth, crew) in crews.iter_mut().enumerate() {
        crew.near = on_line(if count == 1 {
            0.5
        } else {
            nth as f64 / (count - 1) as f64
        });
    }
    let depth_m = request.ranges.most_m.min(1_500.0);
    let watched = (0..TARGETS_MAX).map(|nth| {
        let part = nth as f64 / (TARGETS_MAX - 1) as f64;
        on_line(part) + ahead * depth_m * [0.4, 0.9][nth % 2]
    });
    request.targets = eyes(cx, watched);
    request.ranges.least_m = 0.0;
    survey(cx, request)
}

fn find_hiding_posts(cx: &mut WordContext, arguments: &[Value]) -> Result<Progress, Fault> {
    let threat = cx.place(&arguments[0])?;
    let mut request = request(cx, Wish::Hide, &crews(cx, &Value::Nothing)?, &arguments[1])?;
    request.targets = enemies_at(cx, threat);
    request
        .targets
        .extend(eyes(cx, spread_over(threat, 200.0, 4)));
    if arguments[2].given().is_some() {
        group(&mut request, cx.place(&arguments[2])?);
    }
    survey(cx, request)
}
