//! Listing and changing the orders that an entity or a unit has been given.

use crate::console::call::{Answer, Call};
use crate::console::command::{Argument, Command, Spec};
use crate::console::line::bad;
use crate::console::open_orders::{Holder, OpenOrder};
use crate::console::parser::{Parser, only_name, whole_number};
use crate::console::table::Line;
use crate::events::{EventData, OrderEnd};
use crate::exercise::AgentAccess;
use crate::kernel::{Code, Refusal};
use crate::messages::OrderOutcome;
use crate::text::words::quoted;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("orders NAME", "List the running and queued orders of an entity or a unit")
            .first(Argument::Observed)
            .steps(only_name, |call, name| Ok(open_orders(call, Holder::named(call.exercise, &name)?))),
        Spec::new("amend NAME N|current ORDER...", "Replace the order with that number, and keep the others")
            .first(Argument::Entity)
            .needs_client()
            .steps(|parser| Ok((choice(parser)?, parser.words.rest("the new order")?.to_owned())), amend),
        Spec::new("cancel NAME N|current", "Cancel the order with that number, and keep the others")
            .first(Argument::Entity)
            .needs_client()
            .steps(choice, cancel),
    ]
}

/// One of the orders of an entity or a unit.
struct Choice {
    name: String,
    /// With none, the running order, which has no number if the scenario gave it.
    number: Option<u64>,
}

fn choice(parser: &mut Parser) -> Result<Choice, Refusal> {
    let name = parser.name()?;
    let number = match parser.words.accept("current") {
        true => None,
        false => Some(parser.words.read("the order's number", whole_number)?),
    };
    Ok(Choice { name, number })
}

fn open_orders(call: &Call, holder: Holder) -> Vec<OpenOrder> {
    call.console.open_orders(call.exercise, holder)
}

/// The chosen order, and the orders that wait behind it.
fn split(call: &Call, choice: &Choice) -> Result<(Holder, OpenOrder, Vec<OpenOrder>), Refusal> {
    let holder = Holder::named(call.exercise, &choice.name)?;
    let is_chosen = |it: &OpenOrder| match choice.number {
        None => !it.queued,
        number => it.order == number,
    };
    let mut orders = open_orders(call, holder).into_iter();
    let chosen = orders.find(is_chosen).ok_or_else(|| {
        let name = quoted(&choice.name);
        let reason = match choice.number {
            Some(number) => format!("{name} has no order {number}; it may have ended"),
            None => format!("{name} has no running order"),
        };
        Refusal::of(Code::NoSuchOrder, reason)
    })?;
    Ok((holder, chosen, orders.filter(|it| it.queued).collect()))
}

/// The new order is given first, so a refusal leaves the queue as it was.
fn amend(call: &mut Call, (choice, text): (Choice, String)) -> Result<Answer, Refusal> {
    let (holder, old, later) = split(call, &choice)?;
    let is_own = |line: &Line| Holder::named(call.exercise, line.first_argument()) == Ok(holder);
    if !Line::read(&text)?.is_some_and(|it| !it.then && it.command.spec.queues && is_own(&it)) {
        let name = quoted(&choice.name);
        return Err(bad(format!("{} is not an order to {name}", quoted(&text))));
    }
    let then = if old.queued { "then " } else { "" };
    let answer = call.obey(&format!("{then}{text}"))?;
    withdraw(call, holder, &old);
    queue_again(call, holder, &later);
    Ok(answer)
}

fn cancel(call: &mut Call, choice: Choice) -> Result<(), Refusal> {
    let (holder, old, later) = split(call, &choice)?;
    if old.queued {
        withdraw(call, holder, &old);
    } else {
        call.obey(&format!("halt \"{}\"", choice.name))?;
        queue_again(call, holder, &later);
    }
    Ok(())
}

/// Cancels an order if it still waits in a queue.
fn withdraw(call: &mut Call, holder: Holder, order: &OpenOrder) {
    let (AgentAccess { agents, cx }, Some(number)) = (call.exercise.agent_access(), order.order)
    else {
        return;
    };
    match holder {
        Holder::Unit(unit) => cx.units.withdraw(cx.world, unit, number),
        Holder::Entity(entity) => {
            if agents.withdraw(entity, number) || cx.driving.withdraw(entity, number) {
                cx.world.end_order(entity, number, &OrderOutcome::Cancelled);
            }
        }
    }
}

/// Moves orders to the end of the queue, under new numbers.
fn queue_again(call: &mut Call, holder: Holder, orders: &[OpenOrder]) {
    for order in orders {
        withdraw(call, holder, order);
    }
    for OpenOrder { command, .. } in orders {
        if let Err(refusal) = call.obey(&format!("then {command}")) {
            call.exercise.world.announce(EventData::Failed(OrderEnd {
                command: Some(command.clone()),
                ..OrderEnd::refused(refusal)
            }));
        }
    }
}
