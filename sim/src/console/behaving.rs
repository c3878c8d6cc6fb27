//! The commands that give behaviours, and those that look inside them.

use std::time::Duration;

use cgf_executive::BlockId;
use serde_json::{Value, json};

use super::describe::find_local;
use super::line::{Words, bad};
use super::state::Console;
use crate::agents::{Agents, Context, Queued, load};
use crate::driving::check_able;
use crate::exercise::{AgentAccess, Exercise};
use crate::kernel::{Code, Refusal};
use crate::messages::{Assignment, parse_pairs};
use crate::scenario::Behaviors;
use crate::text::parse_duration;
use crate::units;

/// How long `next` runs, in exercise time, for a state to be entered.
const NEXT_LIMIT: Duration = Duration::from_secs(600);

/// A command of the debugger.
#[derive(Debug)]
pub(super) enum Probe {
    Stack(String),
    Trace(String, bool),
    Assign(String, Vec<(String, String)>),
    /// In an entity's behaviour, or with none.
    Evaluate(Option<String>, String),
    /// The state, and the only entity; with no state, a list of the breakpoints.
    Break(Option<String>, Option<String>),
    Unbreak(Option<String>),
    Next(String, Duration),
    Graph(String),
}

impl Probe {
    /// Reads the rest of the line, if the verb is one of the debugger's.
    pub(super) fn parse(verb: &str, words: &mut Words) -> Result<Option<Self>, Refusal> {
        let name = |words: &mut Words| words.take("the entity").map(|it| it.trim().to_owned());
        let optional = |words: &mut Words| words.take("").ok().map(str::to_owned);
        Ok(Some(match verb {
            "stack" => Self::Stack(name(words)?),
            "trace" => Self::Trace(
                name(words)?,
                words.choose("setting", &[("on", true), ("off", false)])?,
            ),
            "assign" => Self::Assign(
                name(words)?,
                parse_pairs(words.rest("KEY=VALUE")?).map_err(bad)?,
            ),
            "ask" => Self::Evaluate(Some(name(words)?), words.rest("the expression")?.to_owned()),
            "eval" => Self::Evaluate(None, words.rest("the expression")?.to_owned()),
            "break" => Self::Break(optional(words), optional(words)),
            "unbreak" => Self::Unbreak(optional(words)),
            "next" => Self::Next(
                name(words)?,
                match words.option(&["timeout"])? {
                    Some(_) => words.read("the time", parse_duration)?,
                    None => NEXT_LIMIT,
                },
            ),
            "graph" => Self::Graph(words.take("the behaviour")?.to_owned()),
            _ => return Ok(None),
        }))
    }
}

impl Console {
    pub(super) fn behave(
        &mut self,
        exercise: &mut Exercise,
        name: &str,
        assignment: Assignment,
        then: bool,
    ) -> Result<Value, Refusal> {
        let AgentAccess { agents, mut cx } = exercise.agent_access();
        let (entity, number) = (find_local(cx.world, name)?, self.ledger.orders + 1);
        let briefing = agents.brief(cx.world, &assignment, Some(entity), &|_| false)?;
        check_able(cx.world, entity, false)?;
        take_over(&mut cx, agents, entity);
        match then {
            true => agents.enqueue(&mut cx, entity, number, Queued::Behave(assignment))?,
            false => agents.behave(&mut cx, entity, &briefing, Some(number)),
        }
        Ok(self.ledger.accept())
    }

    /// The command's result, unless its reply comes later.
    pub(super) fn probe(
        &mut self,
        exercise: &mut Exercise,
        ticket: u64,
        probe: Probe,
    ) -> Result<Option<Value>, Refusal> {
        let AgentAccess { agents, mut cx } = exercise.agent_access();
        let mut result = Value::Null;
        match probe {
            Probe::Stack(name) => result = agents.describe(cx.world, find_local(cx.world, &name)?),
            Probe::Trace(name, on) => agents.trace(find_local(cx.world, &name)?, on),
            Probe::Assign(name, pairs) => {
                agents.assign(cx.world, find_local(cx.world, &name)?, &pairs)?
            }
            Probe::Evaluate(name, code) => {
                let entity = name.map(|name| find_local(cx.world, &name)).transpose()?;
                result = agents.evaluate(&mut cx, entity, &code)?;
            }
            Probe::Break(None, _) => result = agents.breakpoints(cx.world),
            Probe::Break(Some(place), name) => {
                agents.add_breakpoint(
                    &place,
                    name.map(|name| find_local(cx.world, &name)).transpose()?,
                )?;
            }
            Probe::Unbreak(place) => agents.remove_breakpoints(place.as_deref())?,
            Probe::Next(name, limit) => {
                let entity = find_local(cx.world, &name)?;
                if agents.behavior(entity).is_none() {
                    return Err(Refusal::of(Code::NoBehavior, "the entity has no behaviour"));
                }
                self.begin_step(exercise, ticket, limit)?;
                exercise.agents.break_next(Some(entity));
                return Ok(None);
            }
            Probe::Graph(behavior) => {
                let dot = agents.library.graphviz(&behavior);
                let dot = dot.map_err(|fault| Refusal::of(Code::NoSuchBehavior, fault.reason()))?;
                // On one line, which Graphviz reads just as well, so that text replies can carry it.
                result = dot
                    .lines()
                    .map(str::trim)
                    .collect::<Vec<_>>()
                    .join(" ")
                    .into();
            }
        }
        Ok(Some(result))
    }

    /// Pauses the node for an entity that has come to a breakpoint. A step ends there.
    pub(crate) fn stop_at_break(&mut self, exercise: &mut Exercise, entity: BlockId) {
        if let Some((ticket, _)) = self.step.take() {
            let mut stack = exercise.agents.describe(&exercise.world, entity);
            let time = exercise.world.now().seconds();
            self.reply(ticket, Ok(json!({"time": time, "break": stack["name"].take(), "frames": stack["frames"].take()})));
        }
        self.set_paused(exercise, true);
    }
}

/// Takes a member out of its unit's hands, for an order of the operator's own.
pub(super) fn take_over(cx: &mut Context, agents: &mut Agents, entity: BlockId) {
    cx.units
        .set_detached(&mut units::Context::new(cx.world, cx.driving), entity, true);
    agents.dismiss(cx, entity, None);
}

/// Moves every agent to new files, which were checked with the same scenario.
pub(crate) fn reload(exercise: &mut Exercise, behaviors: Behaviors) -> Result<Value, Refusal> {
    let AgentAccess { agents, mut cx } = exercise.agent_access();
    let result = json!({"files": behaviors.sources.len(), "warnings": behaviors.warnings()});
    let loaded = load(&behaviors.sources, &agents.areas);
    let (library, _) = loaded.map_err(|error| Refusal::of(Code::BadFile, error.to_string()))?;
    agents.reload(&mut cx, library, behaviors.sources);
    cx.world.events.emit(cx.world.now(), "reloaded", None);
    Ok(result)
}
