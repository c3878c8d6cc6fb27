//! Pausing, stepping, restarting and saving the exercise.

use std::mem::take;
use std::time::Duration;

use serde_json::json;

use crate::console::call::{Answer, Call};
use crate::console::command::{Command, Rehearsal, Spec};
use crate::console::parser::{nothing, whole_number};
use crate::console::reply::Request;
use crate::console::state::Awaited;
use crate::events::EventData;
use crate::exercise::Exercise;
use crate::kernel::{Code, DateTime, Refusal};
use crate::link::send_freeze;
use crate::text::parse_duration;
use crate::text::values::{parse_number, within};

/// How long other nodes get to acknowledge.
const ANSWER_TIME: Duration = Duration::from_secs(1);

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("pause", "Stop exercise time on this node")
            .steps(nothing, |call, ()| set_paused(call, true)),
        Spec::new("resume", "Let exercise time run")
            .steps(nothing, |call, ()| set_paused(call, false)),
        Spec::new("step T", "Run for an exercise time, flat out, and stay paused")
            .needs_client()
            .steps(|parser| parser.words.read("the time", parse_duration), step),
        Spec::new("pace X", "Run this node's clocks X times faster than real time, as `--speed` does")
            .needs_client()
            .logged()
            .steps(|parser| parser.words.read("the speed", |word| within(parse_number(word)?, 0.001..=1e3, "")), pace),
        Spec::new("reset [seed N]", "Start the scenario again")
            .checked_steps(|parser| parser.optional("seed", whole_number), check_reset, reset),
        Spec::new("checkpoint FILE", "Save the whole exercise")
            .steps(|parser| Ok(parser.words.word("the file")?.into()), |_, path| Ok(Answer::request(Request::Checkpoint { path }))),
        Spec::new("restore FILE", "Go back to a checkpoint")
            .needs_client()
            .steps(|parser| Ok(parser.words.word("the file")?.into()), |_, path| Ok(Answer::request(Request::Restore { path }))),
        Spec::new("exercise freeze|start", "Tell every node, and list who acknowledged")
            .steps(|parser| parser.words.choose("action", &[("freeze", true), ("start", false)]), tell_every_node),
    ]
}

fn set_paused(call: &mut Call, paused: bool) -> Result<(), Refusal> {
    call.console.set_paused(call.exercise, paused);
    Ok(())
}

fn step(call: &mut Call, span: Duration) -> Result<Answer, Refusal> {
    call.console.begin_step(call.exercise, call.ticket, span)?;
    Ok(Answer::Later)
}

fn pace(call: &mut Call, speed: f64) -> Result<Answer, Refusal> {
    let mut result = json!({"speed": speed});
    if call.exercise.world.tracker.len() > 0 {
        result["warning"] = "other simulators are on the network; give them the same speed".into();
    }
    let request = Request::Pace { speed };
    Ok(Answer::Request { result, request })
}

fn check_reset(rehearsal: &mut Rehearsal, _seed: Option<u64>) -> Result<(), String> {
    match rehearsal.is_at_start {
        true => Err("a reset at time 0 would never let the scenario start".into()),
        false => Ok(()),
    }
}

fn reset(call: &mut Call, seed: Option<u64>) -> Result<(), Refusal> {
    let Call {
        console, exercise, ..
    } = call;
    let seed = seed.unwrap_or(exercise.seed);
    let specs = exercise.entity_specs(seed);
    let specs = specs.map_err(|error| Refusal::of(Code::BadScenario, error.to_string()))?;
    console.cut_step_short();
    let (orders, added) = (
        &mut exercise.scenario.orders,
        take(&mut console.ledger.added),
    );
    orders.truncate(orders.len().saturating_sub(added));
    console.start(exercise, seed, specs);
    exercise.world.announce(EventData::Reset { seed });
    Ok(())
}

fn tell_every_node(call: &mut Call, freeze: bool) -> Result<Answer, Refusal> {
    let date_us = call.exercise.date().map(DateTime::unix_micros);
    let Exercise { world, outbox, .. } = call.exercise;
    let date_us = date_us.unwrap_or_else(|| outbox.link.unix_micros(world.link_now()));
    let request = send_freeze(world, outbox, freeze, date_us)
        .ok_or_else(|| Refusal::of(Code::Unsupported, "SIMNET has no Start or Stop"))?;
    call.console.set_paused(call.exercise, freeze);
    let awaited = Awaited::Answers {
        request,
        answers: Vec::new(),
    };
    let world = &mut call.exercise.world;
    call.console
        .hold(world, call.ticket, awaited, Some(ANSWER_TIME));
    Ok(Answer::Later)
}
