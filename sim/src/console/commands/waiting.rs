//! Waiting for an order to end.

use std::time::Duration;

use crate::console::call::{Answer, Call};
use crate::console::command::{Command, Spec};
use crate::console::parser::{Parser, whole_number};
use crate::console::state::Awaited;
use crate::kernel::{Code, Refusal};
use crate::text::parse_duration;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("wait ORDER [timeout T]", "Reply when that order ends")
            .needs_client()
            .steps(parse_wait, wait),
    ]
}

fn parse_wait(parser: &mut Parser) -> Result<(u64, Option<Duration>), Refusal> {
    let order = parser.words.read("the order's number", whole_number)?;
    Ok((order, parser.optional("timeout", parse_duration)?))
}

fn wait(call: &mut Call, (order, timeout): (u64, Option<Duration>)) -> Result<Answer, Refusal> {
    let ledger = &call.console.ledger;
    if ledger.open.contains(&order) {
        let world = &mut call.exercise.world;
        call.console
            .hold(world, call.ticket, Awaited::Order(order), timeout);
        return Ok(Answer::Later);
    }
    let reason = match ledger.ends.iter().rfind(|end| end.order == Some(order)) {
        Some(end) => return Ok(end.into()),
        None if (1..=ledger.orders).contains(&order) => "ended too long ago to say how",
        None => "has not been given",
    };
    Err(Refusal::of(
        Code::NoSuchOrder,
        format!("order {order} {reason}"),
    ))
}
