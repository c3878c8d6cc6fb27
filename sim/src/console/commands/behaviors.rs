//! Giving behaviours, and the debugger that looks inside them.

use std::time::Duration;

use serde::Serialize;

use super::orders::{Tasking, behave};
use crate::agents::{Stack, ValueView, load};
use crate::console::call::{Answer, Call};
use crate::console::command::{Argument, Command, Rehearsal, Spec};
use crate::console::line::bad;
use crate::console::lookup::find_local;
use crate::console::parser::{Parser, nothing, only_name};
use crate::console::reply::Request;
use crate::events::EventData;
use crate::exercise::{AgentAccess, Exercise};
use crate::kernel::{Code, Refusal};
use crate::messages::{Assignment, parse_pairs};
use crate::scenario::Behaviors;
use crate::text::parse_duration;

/// How long `next` runs, in exercise time, for a state to be entered.
const NEXT_LIMIT: Duration = Duration::from_secs(600);

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("behave NAME BEHAVIOR [KEY=VALUE...]", "Give an entity a behaviour, with arguments and descriptors")
            .queues()
            .checked_steps(parse_behave, check_behave, behave),
        Spec::new("stack NAME", "Show where an entity's behaviour is, and its variables")
            .first(Argument::Observed)
            .steps(only_name, stack),
        Spec::new("trace NAME on|off", "Write an event for each thing that its behaviour does")
            .first(Argument::Observed)
            .steps(|parser| Ok((parser.name()?, parser.switch()?)), trace),
        Spec::new("assign NAME KEY=VALUE...", "Set its variables, locals and descriptors")
            .first(Argument::Observed)
            .logged()
            .steps(|parser| Ok((parser.name()?, parse_pairs(parser.words.rest("KEY=VALUE")?).map_err(bad)?)), assign),
        Spec::new("ask NAME EXPRESSION", "Work out an expression inside its behaviour")
            .first(Argument::Observed)
            .steps(|parser| Ok((Some(parser.name()?), expression(parser)?)), evaluate),
        Spec::new("eval EXPRESSION", "Work out an expression, as a scenario's `when` would")
            .steps(|parser| Ok((None, expression(parser)?)), evaluate),
        Spec::new("break [BEHAVIOR.STATE [NAME]]", "Pause when that state is entered, or list the breakpoints")
            .steps(|parser| Ok((any_word(parser), any_word(parser))), add_breakpoint),
        Spec::new("unbreak [BEHAVIOR.STATE]", "Remove a breakpoint, or all of them")
            .steps(|parser| Ok(any_word(parser)), |call, place| call.exercise.agents.remove_breakpoints(place.as_deref())),
        Spec::new("next NAME [timeout T]", "Run until the entity enters its next state, and stay paused")
            .first(Argument::Observed)
            .needs_client()
            .steps(parse_next, next),
        Spec::new("reload", "Read the scenario's behaviour files again")
            .needs_client()
            .steps(nothing, |_, ()| Ok(Answer::request(Request::Reload))),
        Spec::new("graph BEHAVIOR", "Write a behaviour for Graphviz")
            .steps(|parser| Ok(parser.words.word("the behaviour")?.to_owned()), graph),
    ]
}

fn any_word(parser: &mut Parser) -> Option<String> {
    parser.words.take_if_any().map(str::to_owned)
}

fn expression(parser: &mut Parser) -> Result<String, Refusal> {
    Ok(parser.words.rest("the expression")?.to_owned())
}

fn parse_behave(parser: &mut Parser) -> Result<Tasking, Refusal> {
    Ok(Tasking {
        name: parser.name()?,
        assignment: Assignment::parse(parser.words.rest("the behaviour")?).map_err(bad)?,
    })
}

fn check_behave(rehearsal: &mut Rehearsal, tasking: Tasking) -> Result<(), String> {
    let Exercise { world, agents, .. } = rehearsal.exercise;
    // An argument may name a remote entity that has not been heard yet, and the entity may have
    // been given descriptors by the time of the order.
    match agents.brief(world, &tasking.assignment, None, &|_| true) {
        Err(refusal) if !refusal.is(Code::NoVariant) => Err(refusal.reason),
        _ => Ok(()),
    }
}

fn stack(call: &mut Call, name: String) -> Result<Stack, Refusal> {
    let Exercise { world, agents, .. } = call.exercise;
    Ok(agents.describe(world, find_local(world, &name)?))
}

fn trace(call: &mut Call, (name, on): (String, bool)) -> Result<(), Refusal> {
    let Exercise { world, agents, .. } = call.exercise;
    agents.trace(find_local(world, &name)?, on);
    Ok(())
}

fn assign(call: &mut Call, (name, pairs): (String, Vec<(String, String)>)) -> Result<(), Refusal> {
    let Exercise { world, agents, .. } = call.exercise;
    let entity = find_local(world, &name)?;
    agents.assign(world, entity, &pairs)
}

#[derive(Serialize)]
struct Evaluated {
    value: ValueView,
}

fn evaluate(call: &mut Call, (name, code): (Option<String>, String)) -> Result<Evaluated, Refusal> {
    let AgentAccess { agents, mut cx } = call.exercise.agent_access();
    let entity = name.map(|name| find_local(cx.world, &name)).transpose()?;
    let value = agents.evaluate(&mut cx, entity, &code, &[])?;
    Ok(Evaluated { value })
}

/// With no place, lists the breakpoints.
fn add_breakpoint(
    call: &mut Call,
    (place, name): (Option<String>, Option<String>),
) -> Result<Answer, Refusal> {
    let Exercise { world, agents, .. } = call.exercise;
    let Some(place) = place else {
        return Ok(agents.breakpoints(world).into());
    };
    let entity = name.map(|name| find_local(world, &name)).transpose()?;
    agents.add_breakpoint(&place, entity).map(Answer::from)
}

fn parse_next(parser: &mut Parser) -> Result<(String, Duration), Refusal> {
    let name = parser.name()?;
    let limit = match parser.words.option(&["timeout"])? {
        Some(_) => parser.words.read("the time", parse_duration)?,
        None => NEXT_LIMIT,
    };
    Ok((name, limit))
}

fn next(call: &mut Call, (name, limit): (String, Duration)) -> Result<Answer, Refusal> {
    let entity = find_local(&call.exercise.world, &name)?;
    if call.exercise.agents.behavior(entity).is_none() {
        return Err(Refusal::of(Code::NoBehavior, "the entity has no behaviour"));
    }
    call.console.begin_step(call.exercise, call.ticket, limit)?;
    call.exercise.agents.break_next(Some(entity));
    Ok(Answer::Later)
}

/// The graph is on one line, so that a text reply can carry it. Graphviz reads that just as well.
fn graph(call: &mut Call, behavior: String) -> Result<String, Refusal> {
    let dot = call.exercise.agents.library.graphviz(&behavior);
    let dot = dot.map_err(|fault| Refusal::of(Code::NoSuchBehavior, fault.reason()))?;
    Ok(dot.lines().map(str::trim).collect::<Vec<_>>().join(" "))
}

#[derive(Serialize)]
pub(crate) struct Reloaded {
    files: usize,
    warnings: Vec<String>,
}

/// Finishes `reload`: moves every agent to new files, which were checked with the same scenario.
pub(crate) fn reload(exercise: &mut Exercise, behaviors: Behaviors) -> Result<Reloaded, Refusal> {
    let AgentAccess { agents, mut cx } = exercise.agent_access();
    let reloaded = Reloaded {
        files: behaviors.sources.len(),
        warnings: behaviors.warnings().to_vec(),
    };
    let loaded = load(&behaviors.sources, &agents.areas);
    let (library, _) = loaded.map_err(|error| Refusal::of(Code::BadFile, error.to_string()))?;
    agents.reload(&mut cx, library, behaviors.sources);
    cx.world.announce(EventData::Reloaded);
    Ok(reloaded)
}
