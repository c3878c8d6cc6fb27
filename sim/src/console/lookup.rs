//! Finding the entities and units that commands name.

use cgf_executive::BlockId;
use cgf_pdu::EntityId;

use crate::exercise::Exercise;
use crate::kernel::{Code, Refusal, UnitId};
use crate::text::words::{quoted, unknown};
use crate::tracker::Track;
use crate::world::World;

/// Among more names than this, a near one means little and is slow to find.
const COMPARED_MAX: usize = 5_000;

pub(super) fn find_unit(exercise: &Exercise, name: &str) -> Result<UnitId, Refusal> {
    let units = &exercise.units;
    units.find(name).ok_or_else(|| {
        let names = units.iter().map(|(_, unit)| unit.name.as_str());
        let names: Vec<_> = names.take(COMPARED_MAX).collect();
        Refusal::of(Code::NoSuchUnit, unknown("unit", name, &names))
    })
}

/// One of our entities, or all the entities of a unit.
pub(super) fn find_all(exercise: &Exercise, name: &str) -> Result<Vec<BlockId>, Refusal> {
    match exercise.units.find(name) {
        Some(unit) => Ok(exercise.units.entities(unit)),
        None => Ok(vec![find_local(&exercise.world, name)?]),
    }
}

/// An entity of ours or of another node's.
pub(super) fn find_any(world: &World, word: &str) -> Result<EntityId, Refusal> {
    match world.roster.find(word) {
        Some(entity) => Ok(world.roster[entity].id),
        None => Ok(find_remote(world, word)?.id),
    }
}

pub(super) fn find_remote<'a>(world: &'a World, word: &str) -> Result<&'a Track, Refusal> {
    match remotes_named(world, word).as_slice() {
        [] => Err(no_such_entity(world, word)),
        [track] => Ok(track),
        several => {
            let ids: Vec<_> = several
                .iter()
                .take(10)
                .map(|track| track.id.to_string())
                .collect();
            let (count, word) = (several.len(), quoted(word));
            let reason = format!(
                "{count} entities are marked {word}; use an id: {}",
                ids.join(", ")
            );
            Err(Refusal::of(Code::AmbiguousEntity, reason))
        }
    }
}

/// One of our own entities, by its name or id.
pub(super) fn find_local(world: &World, word: &str) -> Result<BlockId, Refusal> {
    world
        .roster
        .find(word)
        .ok_or_else(|| match remotes_named(world, word).is_empty() {
            true => no_such_entity(world, word),
            false => Refusal::of(
                Code::RemoteEntity,
                format!("{} belongs to another node", quoted(word)),
            ),
        })
}

fn remotes_named<'a>(world: &'a World, word: &str) -> Vec<&'a Track> {
    if world.roster.find(word).is_some() {
        return Vec::new();
    }
    if let Ok(id) = word.parse::<EntityId>() {
        return world.tracker.get(id).into_iter().collect();
    }
    let mut marked: Vec<_> = world
        .tracker
        .iter()
        .filter(|track| track.marking.matches(word))
        .collect();
    marked.sort_by_key(|track| track.id);
    marked
}

fn no_such_entity(world: &World, word: &str) -> Refusal {
    let names = world.roster.iter().map(|identity| &*identity.name);
    let names: Vec<_> = names.take(COMPARED_MAX).collect();
    Refusal::of(Code::NoSuchEntity, unknown("entity", word, &names))
}
