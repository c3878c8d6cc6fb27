//! Carrying commands out.

use std::time::Duration;

use serde_json::{Value, json};

use super::behaving::take_over;
use super::command::Command;
use super::describe::{self, Status, find_local};
use super::forces::find_all;
use super::parse::parse;
use super::state::{Console, Wait};
use super::{doctor, help, intelligence, live_settings, metrics};
use crate::agents::Queued;
use crate::driving::{check_able, check_fitted};
use crate::exercise::{AgentAccess, Exercise, WHEN_PERIOD};
use crate::kernel::{Code, Refusal};
use crate::link::send_freeze;
use crate::messages::{ConsoleMessage, Issuer, Order};
use crate::scenario::{EntitySpec, check_ground};
use crate::text::printable;
use crate::text::words::quoted;

/// The ticket of the replies to a scenario's own orders, which only a request makes worth polling.
const SCENARIO_TICKET: u64 = u64::MAX;

/// How long other nodes get to acknowledge.
const ANSWER_TIME: Duration = Duration::from_secs(1);

impl Console {
    pub(crate) fn handle(&mut self, exercise: &mut Exercise, message: ConsoleMessage) {
        match message {
            ConsoleMessage::Freeze(frozen) => self.set_paused(exercise, frozen),
            ConsoleMessage::Command { ticket, line } => self.command(exercise, ticket, &line),
            ConsoleMessage::ScenarioOrder(index) => self.scenario_order(exercise, index),
            ConsoleMessage::Deadline { ticket } => self.deadline(ticket),
        }
    }

    /// Carries out a client's line. Its reply comes now or, for one that waits, later.
    pub(crate) fn command(&mut self, exercise: &mut Exercise, ticket: u64, line: &str) {
        if let Some(result) = self.obey(exercise, ticket, line).transpose() {
            self.reply(ticket, result);
        }
    }

    /// Reads and runs a line, and keeps the wording of an order for `save`.
    fn obey(
        &mut self,
        exercise: &mut Exercise,
        ticket: u64,
        line: &str,
    ) -> Result<Option<Value>, Refusal> {
        let (command, before) = (parse(line, &exercise.world)?, self.ledger.orders);
        let result = self.run(exercise, ticket, command)?;
        if self.ledger.orders > before {
            self.ledger
                .wordings
                .insert(self.ledger.orders, line.trim().to_owned());
        }
        Ok(result)
    }

    /// Carries out one of the scenario's orders. Nobody waits for it, so a refusal is an event.
    pub(crate) fn scenario_order(&mut self, exercise: &mut Exercise, index: usize) {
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
            Ok(Some(Value::Null) | None) => {}
            Ok(Some(result)) => tracing::debug!("{}: {result}", printable(&line)),
            Err(Refusal { code, reason }) => {
                tracing::warn!(
                    "the scenario's order {} was refused: {reason}",
                    quoted(&line)
                );
                let world = &mut exercise.world;
                let event = world.events.emit(world.now(), "failed", None);
                event
                    .with("code", code)
                    .with("reason", reason)
                    .with("command", line);
            }
        }
    }

    /// The command's result, unless its reply is seen to in another way.
    fn run(
        &mut self,
        exercise: &mut Exercise,
        ticket: u64,
        command: Command,
    ) -> Result<Option<Value>, Refusal> {
        let result = match command {
            Command::Nothing => Value::Null,
            Command::Create(spec) => create(exercise, spec)?,
            Command::Remove(name) => {
                let entities = find_all(exercise, &name)?;
                exercise.remove_all(&entities);
                Value::Null
            }
            Command::Order {
                entity,
                order,
                then,
            } => self.order(exercise, &entity, order, then)?,
            Command::Behave {
                entity,
                assignment,
                then,
            } => self.behave(exercise, &entity, assignment, then)?,
            Command::Force(command) => self.force_command(exercise, command)?,
            Command::Probe(probe) => return self.probe(exercise, ticket, probe),
            Command::View(viewing) => return self.view(exercise, ticket, viewing),
            Command::List(listing) => {
                let (rows, more) = listing.page(exercise);
                if ticket != SCENARIO_TICKET {
                    self.reply(ticket, Ok(rows)).more = more;
                }
                return Ok(None);
            }
            Command::Near { at, radius_m } => describe::near(exercise, at, radius_m)?,
            Command::Show(name) => match exercise.units.find(&name) {
                Some(unit) => intelligence::unit(exercise, unit),
                None => describe::show(exercise, &name)?,
            },
            Command::Types => describe::types(&exercise.world),
            Command::Status => json!(Status::of(exercise, self.report.overflows)),
            Command::Metrics => metrics::metrics(exercise, &self.report),
            Command::Help(topic) => help::help(topic.as_deref(), &exercise.agents.library)?,
            Command::Peers => doctor::peers(exercise),
            Command::Doctor => doctor::doctor(exercise, &self.report),
            Command::Get(key) => live_settings::get(exercise, key.as_deref())?,
            Command::Set(key, value) => live_settings::set(exercise, &key, &value)?,
            Command::Pause(paused) => {
                self.set_paused(exercise, paused);
                Value::Null
            }
            Command::Reset(seed) => {
                let seed = seed.unwrap_or(exercise.seed);
                let specs = exercise.entity_specs(seed);
                let specs =
                    specs.map_err(|error| Refusal::of(Code::BadScenario, error.to_string()))?;
                self.cut_step_short();
                self.ledger.scripted.clear();
                exercise.start(seed, specs);
                Value::Null
            }
            Command::Wait { order, timeout } => return self.wait(exercise, ticket, order, timeout),
            Command::Step(span) => return self.begin_step(exercise, ticket, span).map(|()| None),
            Command::Freeze(freeze) => {
                let sent = send_freeze(&exercise.world, &mut exercise.outbox, freeze);
                let request = sent.ok_or(Refusal::of(
                    Code::Unsupported,
                    "SIMNET has no Start or Stop",
                ))?;
                self.set_paused(exercise, freeze);
                self.hold(
                    exercise,
                    ticket,
                    Wait::Answers(request, Vec::new()),
                    Some(ANSWER_TIME),
                );
                return Ok(None);
            }
            Command::Program(request) => {
                self.reply(ticket, Ok(Value::Null)).request = Some(request);
                return Ok(None);
            }
        };
        Ok(Some(result))
    }

    pub(super) fn order(
        &mut self,
        exercise: &mut Exercise,
        name: &str,
        order: Order,
        then: bool,
    ) -> Result<Value, Refusal> {
        if let Some(unit) = exercise.units.find(name) {
            let reason = format!(
                "{} is a unit: give it a mission with `task`, or `halt` it",
                quoted(name)
            );
            return match (order, then) {
                (Order::Halt, false) => Ok(self.halt_unit(exercise, unit)),
                _ => Err(Refusal::of(Code::NotAnEntity, reason)),
            };
        }
        let entity = find_local(&exercise.world, name)?;
        let AgentAccess { agents, mut cx } = exercise.agent_access();
        let number = self.ledger.orders + 1;
        check_able(
            cx.world,
            entity,
            order.drives_hull() && !matches!(order, Order::Halt),
        )?;
        check_fitted(cx.world, entity, &order)?;
        if order.drives_hull() || then {
            take_over(&mut cx, agents, entity);
        }
        if then && agents.is_busy(entity) {
            agents.enqueue(&mut cx, entity, number, Queued::Order(order))?;
        } else {
            if order.drives_hull() {
                agents.cancel(&mut cx, entity);
            }
            if !then && matches!(order, Order::Halt) {
                cx.combat.restore_roe(cx.world, entity);
            }
            cx.driving
                .order(cx.world, entity, (Issuer::Operator(number), order), then)?;
        }
        Ok(self.ledger.accept())
    }

    pub(super) fn begin_step(
        &mut self,
        exercise: &mut Exercise,
        ticket: u64,
        span: Duration,
    ) -> Result<(), Refusal> {
        if self.step.is_some() {
            return Err(Refusal::of(Code::Busy, "another step is under way"));
        }
        exercise.set_paused(true);
        exercise.agents.release(&mut exercise.world);
        self.step = Some((ticket, exercise.world.now() + span));
        Ok(())
    }

    fn wait(
        &mut self,
        exercise: &mut Exercise,
        ticket: u64,
        order: u64,
        timeout: Option<Duration>,
    ) -> Result<Option<Value>, Refusal> {
        if self.ledger.open.contains(&order) {
            self.hold(exercise, ticket, Wait::Order(order), timeout);
            return Ok(None);
        }
        let reason = match self
            .ledger
            .ends
            .iter()
            .rfind(|end| end.order == Some(order))
        {
            Some(end) => return Ok(Some(json!(end))),
            None if (1..=self.ledger.orders).contains(&order) => "ended too long ago to say how",
            None => "has not been given",
        };
        Err(Refusal::of(
            Code::NoSuchOrder,
            format!("order {order} {reason}"),
        ))
    }

    /// Keeps a reply back. The limit is in link time, so that it runs out during a pause too.
    fn hold(&mut self, exercise: &mut Exercise, ticket: u64, wait: Wait, limit: Option<Duration>) {
        let world = &mut exercise.world;
        let deadline = limit.map(|limit| {
            let due = world.link_now() + limit;
            world.send_at_link(
                world.managers.console,
                due,
                ConsoleMessage::Deadline { ticket },
            )
        });
        self.waits.insert(ticket, (wait, deadline));
    }

    pub(crate) fn set_paused(&mut self, exercise: &mut Exercise, paused: bool) {
        self.cut_step_short();
        exercise.agents.break_next(None);
        exercise.set_paused(paused);
        exercise.updates.notice_all(&mut exercise.world);
    }

    pub(crate) fn cut_step_short(&mut self) {
        if let Some((ticket, _)) = self.step.take() {
            let reason = "the step was cut short by a pause, a resume, a reset or a restore";
            self.reply(ticket, Err(Refusal::of(Code::Interrupted, reason)));
        }
    }
}

fn create(exercise: &mut Exercise, spec: EntitySpec) -> Result<Value, Refusal> {
    let roster = &mut exercise.world.roster;
    if roster.find(&spec.name).is_some() || exercise.units.find(&spec.name).is_some() {
        let reason = format!(
            "there is already an entity or a unit named {}",
            quoted(&spec.name)
        );
        return Err(Refusal::of(Code::NameTaken, reason));
    }
    if roster.len() >= roster.capacity() {
        let reason = format!("this node can have {} entities", roster.capacity());
        return Err(Refusal::of(Code::Limit, reason));
    }
    if exercise.world.catalog[spec.kind].abilities().is_grounded {
        let free = check_ground(&exercise.world.terrain, spec.state.position);
        free.map_err(|cause| Refusal::of(Code::Blocked, cause))?;
    }
    let id = roster.allocate();
    let result = json!({"name": spec.name, "id": id});
    exercise.create(spec, id, 0);
    Ok(result)
}
