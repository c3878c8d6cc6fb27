//! Carrying out the lines of clients and of the scenario.

use cgf_executive::Time;
use serde_json::Value;

use super::call::{Answer, Call};
use super::command::Argument;
use super::state::Console;
use super::table::Line;
use crate::events::{EventData, OrderEnd};
use crate::exercise::{AgentAccess, Exercise, WHEN_PERIOD};
use crate::kernel::Refusal;
use crate::messages::ConsoleMessage;
use crate::scenario::doubt_in;
use crate::text::printable;
use crate::text::words::quoted;

/// The ticket of the replies to a scenario's own orders, which only a request makes worth polling.
pub(super) const SCENARIO_TICKET: u64 = u64::MAX;

impl Console {
    pub(crate) fn handle(&mut self, exercise: &mut Exercise, message: ConsoleMessage) {
        match message {
            ConsoleMessage::Freeze(transition) => self.make_transition(exercise, transition),
            ConsoleMessage::Command { ticket, line } => match self.obey(exercise, ticket, &line) {
                Ok(answer) => self.answer(ticket, with_doubt(answer, &line, exercise)),
                Err(refusal) => self.refuse(ticket, refusal),
            },
            ConsoleMessage::ScenarioOrder(index) => self.scenario_order(exercise, index),
            ConsoleMessage::Deadline { ticket } => self.deadline(exercise, ticket),
        }
    }

    /// Reads and runs a line, and keeps the wording of an order for `save`.
    pub(super) fn obey(
        &mut self,
        exercise: &mut Exercise,
        ticket: u64,
        text: &str,
    ) -> Result<Answer, Refusal> {
        let Some(line) = Line::read(text)? else {
            return Ok(().into());
        };
        let (then, orders_before) = (line.then, self.ledger.orders);
        let (spec, name) = (&line.command.spec, line.first_argument());
        let parsed = line.parse(&exercise.world)?;
        let answer = parsed.run(&mut Call {
            console: self,
            exercise,
            ticket,
            then,
        })?;
        let ledger = &mut self.ledger;
        if ledger.orders > orders_before {
            // A command that gave other lines has no order of its own.
            let wording = ledger.wordings.entry(ledger.orders);
            wording.or_insert_with(|| text.trim().to_owned());
        }
        let is_setup = ticket == SCENARIO_TICKET && exercise.world.now() == Time::ZERO;
        if spec.is_logged && !is_setup {
            log_instruction(
                exercise,
                (spec.first != Argument::Other).then_some(name),
                text,
            );
        }
        Ok(answer)
    }

    fn answer(&mut self, ticket: u64, answer: Answer) {
        match answer {
            Answer::Result(result) => _ = self.push_reply(ticket, Ok(result)),
            Answer::Page { rows, more } => self.push_reply(ticket, Ok(rows)).more = more,
            Answer::Request { result, request } => {
                self.push_reply(ticket, Ok(result)).request = Some(request);
            }
            Answer::Later => {}
        }
    }

    /// Carries out one of the scenario's orders. No client waits for it, so a refusal is an event.
    fn scenario_order(&mut self, exercise: &mut Exercise, index: usize) {
        if self.ledger.scripted.contains(&index) {
            return;
        }
        let order = exercise.scenario.orders[index].clone();
        let AgentAccess { agents, mut cx } = exercise.agent_access();
        if order.when.is_some_and(|when| !agents.holds(&mut cx, &when)) {
            let due = cx.world.now() + WHEN_PERIOD;
            cx.world.send_at(
                cx.world.managers.console,
                due,
                ConsoleMessage::ScenarioOrder(index),
            );
            return;
        }
        let line = order.command;
        self.ledger.scripted.insert(index);
        match self.obey(exercise, SCENARIO_TICKET, &line) {
            Ok(Answer::Result(Value::Null) | Answer::Page { .. } | Answer::Later) => {}
            Ok(Answer::Result(result)) => tracing::debug!("{}: {result}", printable(&line)),
            Ok(request @ Answer::Request { .. }) => self.answer(SCENARIO_TICKET, request),
            Err(refusal) => {
                tracing::warn!(
                    "the scenario's order {} was refused: {refusal}",
                    quoted(&line)
                );
                exercise.world.announce(EventData::Failed(OrderEnd {
                    command: Some(line),
                    ..OrderEnd::refused(refusal)
                }));
            }
        }
    }
}

/// Makes the `instructed` event, about the entity or unit that the command named.
fn log_instruction(exercise: &mut Exercise, name: Option<&str>, line: &str) {
    let Exercise { world, units, .. } = exercise;
    let command = line.trim().to_owned();
    let event = EventData::Instructed { command };
    match name.map(|name| (world.roster.find(name), units.find(name))) {
        Some((_, Some(unit))) => world.emit_named(&units[unit].name, event),
        Some((Some(entity), _)) => world.emit(entity, event),
        _ => world.announce(event),
    }
}

/// Adds a `warning` to the result of a line whose metres look like degrees. A list has no place
/// for one, so the warning is logged too.
fn with_doubt(mut answer: Answer, line: &str, exercise: &Exercise) -> Answer {
    if let Some(doubt) = doubt_in(line, exercise.world.terrain.arena()) {
        tracing::warn!("{doubt}");
        if let Answer::Result(result @ (Value::Null | Value::Object(_))) = &mut answer {
            result["warning"] = doubt.into();
        }
    }
    answer
}
