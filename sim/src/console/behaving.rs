//! The commands that give behaviours, and those that look inside them.

use std::time::Duration;

use cgf_executive::BlockId;
use serde_json::{Value, json};

use super::describe::find_local;
use super::line::{Words, bad};
use super::state::Console;
use crate::assignment::{Assignment, parse_pairs};
use crate::behaviors::Behaviors;
use crate::driving::{Driving, check_able};
use crate::exercise::Exercise;
use crate::forces::Forces;
use crate::refusal::Refusal;
use crate::text::parse_duration;
use crate::vocabulary::{Minds, Queued, load};
use crate::world::World;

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
        let (minds, (world, driving, forces)) = exercise.lend();
        let (entity, number) = (find_local(world, name)?, self.ledger.orders + 1);
        let briefing = minds.brief(world, &assignment, Some(entity), &|_| false)?;
        check_able(world, entity, false)?;
        take_over((world, driving, forces), minds, entity);
        match then {
            true => minds.enqueue(
                (world, driving, forces),
                entity,
                number,
                Queued::Behave(assignment),
            )?,
            false => minds.behave((world, driving, forces), entity, &briefing, Some(number)),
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
        let (minds, (world, driving, forces)) = exercise.lend();
        let mut result = Value::Null;
        match probe {
            Probe::Stack(name) => result = minds.describe(world, find_local(world, &name)?),
            Probe::Trace(name, on) => minds.trace(find_local(world, &name)?, on),
            Probe::Assign(name, pairs) => minds.assign(world, find_local(world, &name)?, &pairs)?,
            Probe::Evaluate(name, code) => {
                let entity = name.map(|name| find_local(world, &name)).transpose()?;
                result = minds.evaluate((world, driving, forces), entity, &code)?;
            }
            Probe::Break(None, _) => result = minds.breakpoints(world),
            Probe::Break(Some(place), name) => {
                minds.add_breakpoint(
                    &place,
                    name.map(|name| find_local(world, &name)).transpose()?,
                )?;
            }
            Probe::Unbreak(place) => minds.remove_breakpoints(place.as_deref())?,
            Probe::Next(name, limit) => {
                let entity = find_local(world, &name)?;
                if minds.behavior(entity).is_none() {
                    return Err(Refusal::new("no_behavior", "the entity has no behaviour"));
                }
                self.begin_step(exercise, ticket, limit)?;
                exercise.minds.break_next(Some(entity));
                return Ok(None);
            }
            Probe::Graph(behavior) => {
                let dot = minds.library.graphviz(&behavior);
                let dot = dot.map_err(|fault| Refusal::new("no_such_behavior", fault.reason()))?;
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
            let mut stack = exercise.minds.describe(&exercise.world, entity);
            let time = exercise.world.now().seconds();
            self.reply(ticket, Ok(json!({"time": time, "break": stack["name"].take(), "frames": stack["frames"].take()})));
        }
        self.set_paused(exercise, true);
    }
}

/// Takes a member out of its unit's hands, for an order of the operator's own.
pub(super) fn take_over(
    (world, driving, forces): (&mut World, &mut Driving, &mut Forces),
    minds: &mut Minds,
    entity: BlockId,
) {
    forces.units.set_detached((world, driving), entity, true);
    minds.dismiss((world, driving, forces), entity, None);
}

/// Moves every mind to new files, which were checked with the same scenario.
pub(crate) fn reload(exercise: &mut Exercise, behaviors: Behaviors) -> Result<Value, Refusal> {
    let (minds, (world, driving, forces)) = exercise.lend();
    let result = json!({"files": behaviors.sources.len(), "warnings": behaviors.warnings()});
    let loaded = load(&behaviors.sources, &minds.areas);
    let (library, _) = loaded.map_err(|error| Refusal::new("bad_file", error.to_string()))?;
    minds.reload((world, driving, forces), library, behaviors.sources);
    world.events.emit(world.now(), "reloaded", None);
    Ok(result)
}
