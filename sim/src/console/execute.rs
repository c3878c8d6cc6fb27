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
use crate::driving::{check_able, check_fitted};
use crate::exercise::{Exercise, WHEN_PERIOD};
use crate::message::Message;
use crate::network::send_freeze;
use crate::order::{Issuer, Order};
use crate::refusal::Refusal;
use crate::scenario::{Recruit, check_ground};
use crate::text::printable;
use crate::text::words::quoted;
use crate::vocabulary::Queued;

/// The ticket of the replies to a scenario's own orders, which only a request makes worth polling.
const SCENARIO_TICKET: u64 = u64::MAX;

/// How long other nodes get to acknowledge.
const ANSWER_TIME: Duration = Duration::from_secs(1);

impl Console {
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
        let Exercise {
            scenario,
            world,
            driving,
            minds,
            forces,
            ..
        } = exercise;
        let order = &scenario.orders[index];
        if order
            .when
            .as_ref()
            .is_some_and(|when| !minds.holds((world, driving, forces), when))
        {
            let due = world.now() + WHEN_PERIOD;
            world.send_at(world.managers.console, due, Message::ScenarioOrder(index));
            return;
        }
        let line = order.command.clone();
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
            Command::Create(recruit) => create(exercise, recruit)?,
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
            Command::Show(name) => match exercise.forces.units.find(&name) {
                Some(unit) => intelligence::unit(exercise, unit),
                None => describe::show(exercise, &name)?,
            },
            Command::Types => describe::types(&exercise.world),
            Command::Status => json!(Status::of(exercise, self.report.overflows)),
            Command::Metrics => metrics::metrics(exercise, &self.report),
            Command::Help(topic) => help::help(topic.as_deref(), &exercise.minds.library)?,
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
                let recruits = exercise.muster(seed);
                let recruits =
                    recruits.map_err(|error| Refusal::new("bad_scenario", error.to_string()))?;
                self.cut_step_short();
                self.ledger.scripted.clear();
                exercise.start(seed, recruits);
                Value::Null
            }
            Command::Wait { order, timeout } => return self.wait(exercise, ticket, order, timeout),
            Command::Step(span) => return self.begin_step(exercise, ticket, span).map(|()| None),
            Command::Freeze(freeze) => {
                let sent = send_freeze(&exercise.world, &mut exercise.outbox, freeze);
                let request =
                    sent.ok_or(Refusal::new("unsupported", "SIMNET has no Start or Stop"))?;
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
        if let Some(unit) = exercise.forces.units.find(name) {
            let reason = format!(
                "{} is a unit: give it a mission with `task`, or `halt` it",
                quoted(name)
            );
            return match (order, then) {
                (Order::Halt, false) => Ok(self.halt_unit(exercise, unit)),
                _ => Err(Refusal::new("not_an_entity", reason)),
            };
        }
        let entity = find_local(&exercise.world, name)?;
        let (minds, (world, driving, forces)) = exercise.lend();
        let number = self.ledger.orders + 1;
        check_able(
            world,
            entity,
            order.drives_hull() && !matches!(order, Order::Halt),
        )?;
        check_fitted(world, entity, &order)?;
        if order.drives_hull() || then {
            take_over((world, driving, forces), minds, entity);
        }
        if then && minds.is_busy(entity) {
            minds.enqueue(
                (world, driving, forces),
                entity,
                number,
                Queued::Order(order),
            )?;
        } else {
            if order.drives_hull() {
                minds.cancel((world, driving, forces), entity);
            }
            if !then && matches!(order, Order::Halt) {
                forces.combat.restore_roe(world, entity);
            }
            driving.order(world, entity, (Issuer::Operator(number), order), then)?;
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
            return Err(Refusal::new("busy", "another step is under way"));
        }
        exercise.set_paused(true);
        exercise.minds.release(&mut exercise.world);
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
        Err(Refusal::new(
            "no_such_order",
            format!("order {order} {reason}"),
        ))
    }

    /// Keeps a reply back. The limit is in link time, so that it runs out during a pause too.
    fn hold(&mut self, exercise: &mut Exercise, ticket: u64, wait: Wait, limit: Option<Duration>) {
        let world = &mut exercise.world;
        let deadline = limit.map(|limit| {
            let due = world.link_now() + limit;
            world.send_at_link(world.managers.console, due, Message::Deadline { ticket })
        });
        self.waits.insert(ticket, (wait, deadline));
    }

    pub(crate) fn set_paused(&mut self, exercise: &mut Exercise, paused: bool) {
        self.cut_step_short();
        exercise.minds.break_next(None);
        exercise.set_paused(paused);
        exercise.updates.notice_all(&mut exercise.world);
    }

    pub(crate) fn cut_step_short(&mut self) {
        if let Some((ticket, _)) = self.step.take() {
            let reason = "the step was cut short by a pause, a resume, a reset or a restore";
            self.reply(ticket, Err(Refusal::new("interrupted", reason)));
        }
    }
}

fn create(exercise: &mut Exercise, recruit: Recruit) -> Result<Value, Refusal> {
    let roster = &mut exercise.world.roster;
    if roster.find(&recruit.name).is_some() || exercise.forces.units.find(&recruit.name).is_some() {
        let reason = format!(
            "there is already an entity or a unit named {}",
            quoted(&recruit.name)
        );
        return Err(Refusal::new("name_taken", reason));
    }
    if roster.len() >= roster.capacity() {
        let reason = format!("this node can have {} entities", roster.capacity());
        return Err(Refusal::new("limit", reason));
    }
    if !exercise.world.catalog[recruit.kind].flies() {
        let free = check_ground(&exercise.world.terrain, recruit.state.position);
        free.map_err(|cause| Refusal::new("blocked", cause))?;
    }
    let id = roster.allocate();
    let result = json!({"name": recruit.name, "id": id});
    exercise.create(recruit, id, 0);
    Ok(result)
}
