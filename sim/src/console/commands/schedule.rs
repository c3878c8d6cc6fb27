//! Commands that wait for a time or a condition. They join the scenario's own orders until a reset.

use std::time::Duration;

use cgf_behavior::Type;
use cgf_executive::Time;
use serde::Serialize;

use crate::console::call::{Answer, Call};
use crate::console::command::{Command, Spec};
use crate::console::line::bad;
use crate::console::lookup::find_any;
use crate::console::parser::{Parser, whole_number};
use crate::console::script::check_addition;
use crate::console::state::Console;
use crate::console::syntax::file_argument;
use crate::exercise::Exercise;
use crate::kernel::{Code, Refusal};
use crate::messages::ConsoleMessage;
use crate::scenario::OrderEntry;
use crate::text::parse_duration;

/// The most commands that can be scheduled between two resets.
const ADDED_MAX: usize = 10_000;
/// The most scheduled commands that are listed.
const LISTED_MAX: usize = 200;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("schedule", "List the commands that wait for a time or a condition")
            .or("schedule [at T] [after T] [when CONDITION] COMMAND...", "Give a command at an exercise time, after a delay, or once a condition holds")
            .needs_client()
            .steps(parse_schedule, schedule),
        Spec::new("unschedule N", "Drop the scheduled command with that number")
            .needs_client()
            .logged()
            .steps(|parser| parser.words.read("the number", whole_number), unschedule),
    ]
}

/// One of the scenario's orders that has not had its turn.
#[derive(Serialize)]
pub(in crate::console) struct Scheduled {
    /// Counts the scenario's orders from 1.
    number: usize,
    time: f64,
    when: Option<String>,
    command: String,
}

impl Scheduled {
    fn of(index: usize, entry: &OrderEntry) -> Self {
        Self {
            number: index + 1,
            time: entry.time.as_secs_f64(),
            when: entry.when.clone(),
            command: entry.command.clone(),
        }
    }
}

impl Console {
    /// The earliest of the orders that are still to come.
    pub(in crate::console) fn scheduled(&self, exercise: &Exercise) -> Vec<Scheduled> {
        let entries = exercise.scenario.orders.iter().enumerate();
        let entries = entries.filter(|(index, _)| !self.ledger.scripted.contains(index));
        let mut entries: Vec<_> = entries.collect();
        entries.sort_by_key(|(_, entry)| entry.time);
        let rows = entries.into_iter().take(LISTED_MAX);
        rows.map(|(index, it)| Scheduled::of(index, it)).collect()
    }
}

/// With nothing to schedule, the command lists.
fn parse_schedule(parser: &mut Parser) -> Result<Option<OrderEntry>, Refusal> {
    let words = &mut parser.words;
    if words.peek().is_none() {
        return Ok(None);
    }
    let now = Duration::from_micros(parser.world.now().micros());
    let (mut time, mut when) = (None, None);
    if words.accept("at") {
        time = Some(words.read("the time", parse_duration)?);
    } else if words.accept("after") {
        time = Some(now.saturating_add(words.read("the delay", parse_duration)?));
    }
    if words.accept("when") {
        when = Some(words.word("the condition")?.to_owned());
    }
    if time.is_none() && when.is_none() {
        return Err(bad("give `at` or `after`, or `when`, before the command"));
    } else if time.is_some_and(|time| time < now) {
        let reason = format!("that time has passed: it is {:.0} s now", now.as_secs_f64());
        return Err(Refusal::of(Code::BadValue, reason));
    }
    Ok(Some(OrderEntry {
        time: time.unwrap_or(now),
        when,
        command: words.rest("the command")?.to_owned(),
        application: None,
    }))
}

fn schedule(call: &mut Call, entry: Option<OrderEntry>) -> Result<Answer, Refusal> {
    let Some(entry) = entry else {
        return Ok(call.console.scheduled(call.exercise).into());
    };
    let (exercise, ledger) = (&mut *call.exercise, &mut call.console.ledger);
    // A scenario's order may write anywhere, and the plan view may not.
    if file_argument(&entry.command).is_some() {
        let reason = "a command that takes a file cannot be scheduled; put it in the scenario";
        return Err(Refusal::of(Code::Forbidden, reason));
    } else if ledger.added >= ADDED_MAX {
        return Err(Refusal::of(Code::Limit, "10000 commands can be scheduled"));
    }
    let is_at_start = entry.time.is_zero();
    check_addition(exercise, &entry.command, is_at_start)
        .map_err(|cause| Refusal::of(Code::BadValue, cause))?;
    if let Some(when) = &entry.when {
        let world = &exercise.world;
        let is_entity = |name: &str| find_any(world, name).is_ok();
        exercise.agents.compile(when, Type::Boolean, &is_entity)?;
    }
    let (index, world) = (exercise.scenario.orders.len(), &mut exercise.world);
    let message = ConsoleMessage::ScenarioOrder(index);
    world.send_at(world.managers.console, Time::ZERO + entry.time, message);
    let row = Scheduled::of(index, &entry);
    exercise.scenario.orders.push(entry);
    ledger.added += 1;
    Ok(row.into())
}

fn unschedule(call: &mut Call, number: u64) -> Result<(), Refusal> {
    let count = call.exercise.scenario.orders.len() as u64;
    let scripted = &mut call.console.ledger.scripted;
    if (1..=count).contains(&number) && scripted.insert(number as usize - 1) {
        return Ok(());
    }
    let reason = format!("no command with the number {number} is still to come");
    Err(Refusal::of(Code::NoSuchOrder, reason))
}
