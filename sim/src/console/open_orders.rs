//! The orders that an entity or a unit is carrying out or has queued, as commands.

use cgf_executive::BlockId;
use cgf_terrain::{Arena, Position};
use glam::DVec2;
use serde::Serialize;

use super::line::Words;
use super::lookup::find_local;
use super::state::Console;
use crate::exercise::Exercise;
use crate::kernel::{Refusal, UnitId};
use crate::messages::Assignment;
use crate::text::values::rounded;

/// What has a queue of orders.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holder {
    Entity(BlockId),
    Unit(UnitId),
}

impl Holder {
    pub(super) fn named(exercise: &Exercise, name: &str) -> Result<Self, Refusal> {
        match exercise.units.find(name) {
            Some(unit) => Ok(Self::Unit(unit)),
            None => find_local(&exercise.world, name).map(Self::Entity),
        }
    }
}

#[derive(Serialize)]
pub(super) struct OpenOrder {
    /// A mission or a behaviour from the scenario, or from a parent unit, has no number.
    pub(super) order: Option<u64>,
    /// Whether the order waits for those before it.
    pub(super) queued: bool,
    /// Without `then`. A mission's arguments have their names, and places are in metres.
    pub(super) command: String,
}

impl Console {
    /// The running orders, and then the queued ones in their turn.
    pub(super) fn open_orders(&self, exercise: &Exercise, holder: Holder) -> Vec<OpenOrder> {
        let (world, agents) = (&exercise.world, &exercise.agents);
        let entity = match holder {
            Holder::Entity(entity) => entity,
            Holder::Unit(unit) => {
                let unit = &exercise.units[unit];
                let row = |(nth, (order, mission))| OpenOrder {
                    order,
                    queued: nth > 0,
                    command: tasking(exercise, "task", &unit.name, mission),
                };
                return unit.missions().enumerate().map(row).collect();
            }
        };
        let (running, queued) = exercise.driving.operator_orders(entity);
        let running = agents.order_number(entity).into_iter().chain(running);
        let queued = queued.into_iter().chain(agents.queued_orders(entity));
        let numbers = running.map(|it| (it, false));
        let numbers = numbers.chain(queued.map(|it| (it, true)));
        let row = |(number, queued)| OpenOrder {
            order: Some(number),
            queued,
            command: (self.ledger.wordings.get(&number))
                .map_or_else(String::new, |line| plain_order(exercise, line)),
        };
        let name = &world.roster[entity].name;
        let first = first_behavior(exercise, entity).map(|assignment| OpenOrder {
            order: None,
            queued: false,
            command: tasking(exercise, "behave", name, &assignment),
        });
        first.into_iter().chain(numbers.map(row)).collect()
    }
}

/// The behaviour that the scenario gave an entity, if that is still running.
fn first_behavior(exercise: &Exercise, entity: BlockId) -> Option<Assignment> {
    let (agents, name) = (&exercise.agents, &exercise.world.roster[entity].name);
    let running = agents.behavior(entity)?;
    if !agents.has_first_behavior(entity) {
        return None;
    }
    let is_numbered = |prefix: &str| {
        name.strip_prefix(prefix)
            .is_some_and(|it| it.parse::<usize>().is_ok())
    };
    let scenario = &exercise.scenario;
    let own = scenario
        .entities
        .iter()
        .filter(|it| it.name.trim() == &**name);
    let crowds = scenario
        .crowds
        .iter()
        .filter(|it| is_numbered(it.prefix.trim()));
    let mut texts = own
        .map(|it| &it.behavior)
        .chain(crowds.map(|it| &it.behavior));
    let given = texts
        .next()
        .and_then(|text| Assignment::parse(text.as_ref()?).ok());
    Some(given.unwrap_or_else(|| Assignment::named(running)))
}

/// An order's line in the form of [`OpenOrder::command`].
fn plain_order(exercise: &Exercise, line: &str) -> String {
    let Ok(mut words) = Words::split(line) else {
        return line.to_owned();
    };
    words.accept("then");
    let [verb, name] = [(); 2].map(|()| words.take_if_any().unwrap_or_default());
    let verb = verb.to_lowercase();
    if ["task", "behave"].contains(&verb.as_str()) {
        let given = words.rest("the mission").ok();
        let given = given.and_then(|text| Assignment::parse_loose(text).ok());
        let named = given.and_then(|given| exercise.agents.name_arguments(&given).ok());
        return named.map_or_else(|| line.to_owned(), |it| tasking(exercise, &verb, name, &it));
    }
    let (arena, mut parts) = (exercise.world.terrain.arena(), vec![verb, as_word(name)]);
    while let Some(word) = words.peek() {
        let place = words.peek_position();
        let metres = place.and_then(|(place, _)| in_metres(arena, &place, DVec2::ZERO));
        words.nth(place.filter(|_| metres.is_some()).map_or(0, |it| it.1 - 1));
        parts.push(metres.unwrap_or_else(|| as_word(word)));
    }
    parts.join(" ")
}

fn tasking(exercise: &Exercise, verb: &str, name: &str, assignment: &Assignment) -> String {
    let arena = exercise.world.terrain.arena();
    let behavior = exercise.agents.library.behavior(&assignment.behavior).ok();
    let mut parts = vec![verb.to_owned(), as_word(name), assignment.behavior.clone()];
    for (key, value) in assignment.pairs.iter().chain(&assignment.descriptors) {
        let mut parameters = behavior.iter().flat_map(|it| it.parameters());
        // A subunit's places lie beside its parent's, but all share one area.
        let is_area = parameters.any(|it| it.name() == key && it.type_name() == "area");
        let shift = if is_area {
            DVec2::ZERO
        } else {
            assignment.shift
        };
        let places = value.split(';');
        let places = places.map(|it| in_metres(arena, &it.trim().parse().ok()?, shift));
        let value = places
            .collect::<Option<Vec<_>>>()
            .map_or_else(|| as_word(value), |it| it.join(";"));
        parts.push(format!("{key}={value}"));
    }
    parts.join(" ")
}

fn in_metres(arena: &Arena, place: &Position, shift: DVec2) -> Option<String> {
    let at = DVec2::from(arena.resolve(place).ok()?) + shift;
    Some(format!("{},{}", rounded(at.x, 3), rounded(at.y, 3)))
}

/// Text as one word of a command.
pub(super) fn as_word(text: &str) -> String {
    match text.is_empty() || text.contains(|it: char| it.is_whitespace() || it == '#') {
        true => format!("\"{text}\""),
        false => text.to_owned(),
    }
}
