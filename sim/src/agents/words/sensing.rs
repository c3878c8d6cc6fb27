//! Questions about other entities, local and remote.

use cgf_behavior::{Fault, Value, Word};

use super::context::Entry::{self, Ask};
use super::context::{WordContext, measured};
use super::entities::{self, Subject};
use crate::catalog::Damage;
use crate::motion::Bounds;
use crate::world::compass_deg;

/// The most entities that `sensed` lists.
const SENSED_MAX: usize = 256;

#[rustfmt::skip]
pub(super) fn entries() -> Vec<Entry> {
    vec![
        Ask(Word::question("sensed(range: number, force?: friendly|opposing|neutral|other) -> list of entity", "The entities within so many metres in plan, nearest first: those of that force, or else of every force but its own. This is the truth, which nothing hides; `enemies` is what the entity knows."),
            |cx, args| Ok(sensed(cx, args)?.take(SENSED_MAX).collect())),
        Ask(Word::question("nearest(range: number, force?: friendly|opposing|neutral|other) -> entity", "The first of those, or `nothing`."),
            |cx, args| Ok(sensed(cx, args)?.next().unwrap_or_default())),
        Ask(Word::question("count(force: friendly|opposing|neutral|other, area: area) -> number", "How many entities of a force are truly in an area, seen or not. Wrecks do not count.").impersonal(), count),
        Ask(Word::question("entity(name: text) -> entity", "The entity with this name, id or marking, or `nothing`.").impersonal(), entity),
        Ask(Word::question("exists(who?: entity) -> boolean", "Whether the entity is still in the exercise. False for `nothing`.").impersonal(),
            |cx, args| Ok(Subject::of(cx.world, &args[0]).is_ok().into())),
        Ask(Word::question("name_of(who: entity) -> text", "Its name or marking.").changed_by(&[]).impersonal(),
            |cx, args| Ok(entities::name(cx.world, args[0].entity()?).as_str().into())),
        Ask(Word::question("force_of(who: entity) -> friendly|opposing|neutral|other", "Its force.").changed_by(&[]).impersonal(),
            |cx, args| Ok(Subject::of(cx.world, &args[0])?.side(cx.world).to_string().as_str().into())),
        Ask(Word::question("type_of(who: entity) -> text", "Its type's name in lower case, or the DIS numbers of an unknown type.").changed_by(&[]).impersonal(),
            |cx, args| Ok(Subject::of(cx.world, &args[0])?.type_name(cx.world).as_str().into())),
        Ask(Word::question("speed_of(who: entity) -> speed", "Its speed in plan; negative when it backs up.").impersonal(),
            |cx, args| Ok(Subject::of(cx.world, &args[0])?.state(cx.world)?.speed_mps.into())),
        Ask(Word::question("heading_of(who: entity) -> number", "Its heading.").impersonal(),
            |cx, args| Ok(compass_deg(Subject::of(cx.world, &args[0])?.state(cx.world)?.heading_rad()).into())),
    ]
}

fn sensed(
    cx: &WordContext,
    arguments: &[Value],
) -> Result<impl Iterator<Item = Value> + use<>, Fault> {
    let (world, me) = (&*cx.world, Subject::Local(cx.me()));
    let (here, range_m) = (
        me.state(world)?.position,
        measured(&arguments[0], 0.0..=100_000.0, "m")?,
    );
    let force = arguments[1].text().ok().and_then(|word| word.parse().ok());
    let is_wanted = |other: Subject| match force {
        Some(force) => other.side(world) == force && other.number(world) != me.number(world),
        None => other.side(world) != me.side(world),
    };
    let near = Subject::within(world, &Bounds::around(here, here, range_m)).into_iter();
    let near = near.filter(|&(other, at)| at.distance(here) <= range_m && is_wanted(other));
    let mut found: Vec<_> = near
        .map(|(other, at)| (at.distance(here), other.number(world)))
        .collect();
    found.sort_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
    Ok(found.into_iter().map(|(_, entity)| Value::Entity(entity)))
}

fn count(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let (force, area) = (arguments[0].text()?.parse().ok(), &arguments[1]);
    let mut count = 0.0;
    for (subject, at) in Subject::within(cx.world, &cx.bounds(area)?) {
        let is_wreck = subject.damage(cx.world) == Damage::Destroyed;
        if Some(subject.side(cx.world)) == force && !is_wreck && area.encloses(at.into())? {
            count += 1.0;
        }
    }
    Ok(count.into())
}

fn entity(cx: &mut WordContext, arguments: &[Value]) -> Result<Value, Fault> {
    let found = Subject::named(cx.world, arguments[0].text()?);
    Ok(found.map_or(Value::Nothing, |found| {
        Value::Entity(found.number(cx.world))
    }))
}
