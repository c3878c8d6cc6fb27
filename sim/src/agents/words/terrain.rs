//! Questions about the ground.

use cgf_behavior::{Fault, Value, Word};
use cgf_terrain::{Ground, Position, RoadUser};
use glam::DVec2;

use super::context::Entry::{self, Ask};
use super::context::{WordContext, measured, point};
use crate::driving::{keeps_to_streets, road_user};
use crate::kernel::Code;
use crate::motion;

/// Points that `open_point` tries. Each is nearer than the last, to find a way out of a village.
const TRIES_MAX: i32 = 12;
/// The height of an eye and of what it looks at, unless one is given.
const EYE_M: f64 = 2.0;
/// The room that a hull needs around the circle that it turns in.
const CLEARANCE_M: f64 = 0.5;

#[rustfmt::skip]
pub(super) fn entries() -> Vec<Entry> {
    let steady = |signature, about| Word::question(signature, about).changed_by(&[]).impersonal();
    vec![
        Ask(steady("arena() -> area", "The whole arena."),
            |cx, _| Ok([[0.0; 2], cx.world.terrain.arena().size_m()].into_iter().collect())),
        Ask(steady("place(text: text) -> position", "A position in any of the console's forms, such as `place('50.01N,11.55E')`."), place),
        Ask(steady("height(at: position) -> number", "The ground's height, in the terrain's own datum."),
            |cx, args| Ok(ground(cx, &args[0])?.z_m.into())),
        Ask(steady("slope(at: position) -> number", "The ground's steepest slope, in degrees."),
            |cx, args| Ok(libm::atan(ground(cx, &args[0])?.steepest_grade()).to_degrees().into())),
        Ask(steady("surface(at: position) -> text", "What the ground is made of, as one of the words that `is_on` takes."),
            |cx, args| Ok(ground(cx, &args[0])?.surface.name().into())),
        Ask(steady("is_on(at: position, surface: open|firm|field|urban|sand|rock|scrub|woods|marsh|stream|track|road|water|bridge|building) -> boolean", "Whether the ground there is of that kind."),
            |cx, args| Ok((ground(cx, &args[0])?.surface.name() == args[1].text()?).into())),
        Ask(steady("is_free(at: position) -> boolean", "Whether the point is in the arena, and in no building, deep water or obstacle."),
            |cx, args| Ok(cx.world.terrain.is_free(args[0].position()?, 0.0).into())),
        Ask(steady("visible(from: position, to: position, height?: number) -> boolean", "Whether two points, each 2 m or so high above the ground, can see each other past ground, buildings and woods."), visible),
        Ask(steady("nearest_tree(to: position, reach: number) -> position", "The nearest tree or wood within reach, or `nothing`."),
            |cx, args| Ok(point(cx.world.terrain.nearest_tree(cx.place(&args[0])?.into(), reach_m(&args[1])?)))),
        Ask(Word::question("free_point(near: position, reach: number) -> position", "The nearest point within reach where the hull has room to turn, or `nothing`.").changed_by(&[]), free_point),
        Ask(Word::question("is_open(to: position) -> boolean", "Whether the hull can drive straight there past buildings, water and obstacles, and turn round."),
            |cx, args| Ok(is_open(cx, args[0].position()?.into()).into())),
        Ask(Word::question("open_point(area: area, reach: number) -> position", "By chance, such a point in the area and within reach; `nothing` if none was found this time."), open_point),
        Ask(Word::question("road_point(area: area) -> position", "By chance, a place in the area on the connected roads that the entity may use; `nothing` if none was found this time."), road_point),
        Ask(Word::question("keeps_to_streets() -> boolean", "Whether the entity is a neutral on wheels, on terrain that has roads.").changed_by(&[]),
            |cx, _| Ok(keeps_to_streets(&cx.world.terrain, &road_user_of(cx)).into())),
    ]
}

fn ground(cx: &WordContext, at: &Value) -> Result<Ground, Fault> {
    Ok(cx.world.terrain.ground(cx.place(at)?.into()))
}

fn reach_m(argument: &Value) -> Result<f64, Fault> {
    measured(argument, 0.0..=2_000.0, "m")
}

fn place(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let position = arguments[0]
        .text()?
        .parse::<Position>()
        .map_err(|why| Fault::new(Code::BadValue.name(), why))?;
    let at = cx.world.terrain.arena().resolve(&position);
    at.map(Value::Position)
        .map_err(|why| Fault::new(Code::OutsideArena.name(), why))
}

fn visible(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let height_m = arguments[2]
        .given()
        .map_or(Ok(EYE_M), |height| measured(height, 0.0..=20_000.0, "m"))?;
    let raised =
        |at: &Value| Ok::<_, Fault>(cx.place(at)?.extend(ground(cx, at)?.z_m + height_m).into());
    Ok(cx
        .world
        .terrain
        .is_visible(raised(&arguments[0])?, raised(&arguments[1])?)
        .into())
}

fn free_point(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let (near, hull) = (cx.place(&arguments[0])?, cx.world.bodies[cx.me()].hull);
    let room_m = hull.radius_m() + CLEARANCE_M;
    Ok(point(cx.world.known_ground(cx.me()).nearest_free(
        near.into(),
        room_m,
        reach_m(&arguments[1])?,
    )))
}

fn open_point(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let (area, bounds) = (&arguments[0], cx.bounds(&arguments[0])?);
    let farthest_m = measured(&arguments[1], 1.0..=20_000.0, "m")?;
    // From outside the area, the way leads into it.
    let centre = cx
        .world
        .state(cx.me())
        .position
        .clamp(bounds.low, bounds.high);
    for tried in 0..TRIES_MAX {
        let reach_m = farthest_m * 0.7_f64.powi((tried - 3).max(0));
        let (low, high) = (
            (centre - reach_m).max(bounds.low),
            (centre + reach_m).min(bounds.high),
        );
        let to = cx.memory.random.point(low, high);
        if (1.0..=reach_m).contains(&to.distance(centre))
            && area.encloses(to.into())?
            && is_open(cx, to)
        {
            return Ok(point(Some(to)));
        }
    }
    Ok(Value::Nothing)
}

fn road_user_of(cx: &WordContext) -> RoadUser {
    road_user(cx.world.kind(cx.me()), cx.world.roster[cx.me()].force)
}

fn road_point(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    /// A trip shorter than this is not worth making, if there is a longer one.
    const NEAR_M: f64 = 150.0;
    let (area, bounds, user) = (&arguments[0], cx.bounds(&arguments[0])?, road_user_of(cx));
    let (here, corners) = (
        cx.world.state(cx.me()).position,
        [bounds.low.into(), bounds.high.into()],
    );
    for tried in 0..TRIES_MAX {
        let place =
            cx.world
                .terrain
                .random_road_place(corners, &user, cx.memory.random.between(0.0, 1.0));
        let Some(at) = place.map(|place| place.point.at) else {
            break;
        };
        if area.encloses(at)? && here.distance(at.into()) > NEAR_M / f64::from(tried + 1) {
            return Ok(point(Some(at)));
        }
    }
    Ok(Value::Nothing)
}

fn is_open(cx: &WordContext, to: DVec2) -> bool {
    let (world, entity) = (&*cx.world, cx.me());
    motion::is_open(
        world.known_ground(entity),
        world.state(entity).position,
        to,
        world.bodies[entity].hull,
    )
}
