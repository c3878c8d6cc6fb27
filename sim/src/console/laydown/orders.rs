//! The orders that are under way or queued, and those of the scenario that are still to come.

use std::collections::{BTreeMap, HashMap};
use std::time::Duration;

use cgf_executive::BlockId;
use glam::DVec2;
use toml::Table;

use super::Row;
use super::losses::Losses;
use super::naming::Names;
use super::wording;
use crate::console::execute::SCENARIO_TICKET;
use crate::console::line::Words;
use crate::console::open_orders::as_word;
use crate::console::script::order_faults;
use crate::console::state::{Console, Ledger};
use crate::console::table::Line;
use crate::exercise::Exercise;
use crate::kernel::UnitId;
use crate::messages::Assignment;
use crate::scenario::{EntitySpec, OrderEntry};
use crate::text::words::quoted;
use crate::text::{KeyError, format_duration};

/// The scenario's orders whose effects outlast their turn, and are in no other table.
const LASTING: [&str; 5] = ["set", "view", "trace", "break", "unbreak"];

#[derive(Default)]
pub(super) struct Orders {
    /// The commands that set things as they are: switches, variables and standing speeds.
    settings: Vec<String>,
    /// The commands that give the open orders again, in the order in which they must be given.
    open: Vec<String>,
    /// With their times counted from now.
    to_come: Vec<OrderEntry>,
}

impl Orders {
    pub(super) fn take(exercise: &Exercise, ledger: &Ledger, losses: &mut Losses) -> Self {
        let (mut orders, mut wordings) = (Self::default(), ledger.wordings.clone());
        orders.add_scenario(exercise, ledger);
        // A unit's mission cancels those of its subunits.
        for id in exercise.units.top_down() {
            let unit = &exercise.units[id];
            if unit.is_apart() || unit.mission().is_some() {
                orders.add_unit(exercise, id, &mut wordings, losses);
            }
        }
        for identity in exercise.world.roster.iter() {
            orders.add_entity(exercise, identity.block, &mut wordings);
        }
        orders.open.extend(wordings.into_values());
        orders
    }

    fn add_scenario(&mut self, exercise: &Exercise, ledger: &Ledger) {
        let now = Duration::from_micros(exercise.world.now().micros());
        for (index, entry) in exercise.scenario.orders.iter().enumerate() {
            if !ledger.scripted.contains(&index) {
                self.to_come.push(OrderEntry {
                    time: entry.time.saturating_sub(now),
                    application: None,
                    ..entry.clone()
                });
            } else if let Ok(Some(line)) = Line::read(&entry.command) {
                let first = line.first_argument().to_lowercase();
                let is_spent = entry.time > now || first == "save" || first.starts_with("arena.");
                if LASTING.contains(&line.command.spec.name) && !is_spent {
                    self.settings.push(entry.command.clone());
                }
            }
        }
    }

    fn add_unit(
        &mut self,
        exercise: &Exercise,
        id: UnitId,
        wordings: &mut BTreeMap<u64, String>,
        losses: &mut Losses,
    ) {
        let (unit, arena) = (&exercise.units[id], exercise.world.terrain.arena());
        let (name, library) = (as_word(&unit.name), &exercise.agents.library);
        let task =
            |given: &Assignment| format!("task {name} {}", wording::assignment(given, library));
        let mut above = exercise.units.chain(id).into_iter().skip(1);
        let would_join = above.any(|it| exercise.units[it].mission().is_some());
        match unit.own_mission() {
            // Its commander will send the squad again.
            Some((given, _)) if would_join && given.behavior.starts_with("drill_") => {}
            Some((given, passed)) => {
                let is_passed = |point: &&str| {
                    let at = point.parse().ok().and_then(|it| arena.resolve(&it).ok());
                    at.is_some_and(|at| passed.contains(&DVec2::from(at)))
                };
                let mut rest = given.clone();
                for (_, via) in rest.pairs.iter_mut().filter(|(key, _)| key == "via") {
                    let ahead = via.split(';').skip_while(is_passed);
                    *via = ahead.collect::<Vec<_>>().join(";");
                }
                self.open.push(task(&rest));
            }
            None if would_join && unit.is_apart() => {
                self.open.push(format!("halt {name}"));
                let mut entities = exercise.units.entities(id).into_iter();
                if entities.any(|entity| exercise.combat.mission_roe(entity).is_some()) {
                    losses.add(format!(
                        "{} acts alone, but without the rules of engagement of its last mission",
                        quoted(&unit.name)
                    ));
                }
            }
            None => {}
        }
        for (nth, (number, given)) in unit.missions().enumerate() {
            number.map(|number| wordings.remove(&number));
            (self.open).extend((nth > 0).then(|| format!("then {}", task(given))));
        }
    }

    fn add_entity(
        &mut self,
        exercise: &Exercise,
        entity: BlockId,
        wordings: &mut BTreeMap<u64, String>,
    ) {
        let Exercise {
            world,
            driving,
            units,
            agents,
            ..
        } = exercise;
        let (name, settings) = (&world.roster[entity].name, &mut self.settings);
        if world.sky.silent.contains(&entity.index()) {
            settings.push(format!("emit {} off", as_word(name)));
        }
        if let Some(code) = world.sky.squawks.get(&entity.index()) {
            let code = code.map_or_else(|| "off".to_owned(), |code| format!("{code:04o}"));
            settings.push(format!("squawk {} {code}", as_word(name)));
        }
        let is_member = || units.unit_of(entity).is_some() && !units.is_detached(entity);
        let assigned = agents.assigned(entity, || !is_member());
        if !assigned.is_empty() {
            let pairs = wording::pairs(assigned.iter());
            settings.push(format!("assign {}{pairs}", as_word(name)));
        }
        // A behaviour or a unit sets the hull's controls again by itself.
        let is_by_hand = || !is_member() && agents.behavior(entity).is_none();
        let standing = driving.standing_orders(world, entity).into_iter();
        let standing = standing.filter(|order| !order.drives_hull() || is_by_hand());
        settings.extend(standing.filter_map(|order| wording::order(name, &order)));
        // An order that has had its turn must not wait for those settings.
        for number in [agents.order_number(entity), driving.order_number(entity)] {
            if let Some(text) = number.and_then(|number| wordings.get_mut(&number))
                && let Ok(mut words) = Words::split(text)
                && words.accept("then")
                && let Some(verb) = words.next()
            {
                *text = verb.tail.to_owned();
            }
        }
        if let Some((number, rest)) = driving.rest_of_order(entity)
            && let Some(text) = wordings.get_mut(&number)
            && let Some(shorter) = wording::order(name, &rest)
            && verb(text) == verb(&shorter)
        {
            *text = shorter;
        }
    }

    /// Gives an entity a behaviour before its open orders.
    pub(super) fn begin_with(&mut self, name: &str, behavior: &str) {
        (self.settings).push(format!("behave {} {behavior}", as_word(name)));
    }

    /// The orders that an exercise with these entities accepts. The exercise is used up.
    pub(super) fn rows(
        &mut self,
        exercise: &mut Exercise,
        specs: &[EntitySpec],
        names: &Names,
        losses: &mut Losses,
    ) -> Result<Vec<Table>, KeyError> {
        exercise.start(exercise.seed, specs.to_vec(), &[]);
        let (mut trial, mut entries) = (Trial::default(), Vec::new());
        let mut keep = |command: &str, entry: Result<OrderEntry, String>| match entry {
            Ok(entry) => entries.push(entry),
            Err(cause) => losses.add(left_out(&names.for_ids(command).0, &cause)),
        };
        for command in self.settings.iter().chain(&self.open) {
            keep(command, trial.give(exercise, command, names));
        }
        for entry in &self.to_come {
            keep(&entry.command, to_come(entry, names));
        }
        exercise.scenario.orders = entries;
        let faults = BTreeMap::from_iter(order_faults(exercise, specs, usize::MAX)?);
        let mut rows = Vec::new();
        for (index, entry) in exercise.scenario.orders.iter().enumerate() {
            match faults.get(&index) {
                Some(fault) => losses.add(left_out(&entry.command, &fault.cause)),
                None => rows.push(row(entry)),
            }
        }
        Ok(rows)
    }
}

/// Gives the orders of the start one by one, with no other node there.
#[derive(Default)]
struct Trial {
    console: Console,
    /// By the name in lower case: the remote entities that an entity's or a unit's orders wait for.
    awaited: HashMap<String, Vec<String>>,
}

impl Trial {
    /// An order that needs a remote entity waits until that is heard, and so do the orders after it.
    fn give(
        &mut self,
        exercise: &mut Exercise,
        command: &str,
        names: &Names,
    ) -> Result<OrderEntry, String> {
        let command = named(names, command)?;
        let line = Line::read(&command).ok().flatten();
        let subject = line.map_or("", |line| line.first_argument());
        let units = &exercise.units;
        let above = units.find(subject).and_then(|unit| units[unit].parent);
        let above = above.into_iter().flat_map(|unit| units.chain(unit));
        let before = above.map(|unit| &*units[unit].name).chain([subject]);
        let before = before.filter_map(|name| self.awaited.get(&name.to_lowercase()));
        let mut awaited: Vec<_> = before.flatten().cloned().collect();
        if let Err(refusal) = self.console.obey(exercise, SCENARIO_TICKET, &command) {
            let remotes = names.remotes_in(&command);
            if remotes.is_empty() {
                return Err(refusal.reason);
            }
            awaited.extend(remotes.into_iter().map(str::to_owned));
            awaited.sort();
            awaited.dedup();
            self.awaited.insert(subject.to_lowercase(), awaited.clone());
        }
        let conditions = awaited.iter().map(|it| format!("exists(entity('{it}'))"));
        Ok(OrderEntry {
            time: Duration::ZERO,
            when: conditions.reduce(|all, next| format!("{all} and {next}")),
            command,
            application: None,
        })
    }
}

fn to_come(entry: &OrderEntry, names: &Names) -> Result<OrderEntry, String> {
    if verb(&entry.command) == Some("reset") {
        return Err("it would undo all that is done after the start".to_owned());
    }
    Ok(OrderEntry {
        command: named(names, &entry.command)?,
        when: (entry.when.as_ref().map(|when| named(names, when))).transpose()?,
        ..entry.clone()
    })
}

fn named(names: &Names, text: &str) -> Result<String, String> {
    match names.for_ids(text) {
        (named, None) => Ok(named),
        (_, Some(id)) => Err(format!("no entity has the id {id}")),
    }
}

fn verb(command: &str) -> Option<&'static str> {
    Some(Line::read(command).ok()??.command.spec.name)
}

fn left_out(command: &str, cause: &str) -> String {
    // What follows is advice for somebody who has just typed the order.
    let cause = cause.split("; ").next().unwrap_or(cause);
    format!("the order {} is left out: {cause}", quoted(command))
}

fn row(entry: &OrderEntry) -> Table {
    let mut row = Row::default();
    let time = Some(entry.time).filter(|time| !time.is_zero());
    row.set_any("time", time.map(format_duration));
    row.set_any("when", entry.when.as_deref());
    row.set("command", &*entry.command);
    row.0
}
