//! Giving an entity an order or a behaviour, at once or after `then`.

use cgf_executive::BlockId;

use crate::agents::{Agents, Context, Queued};
use crate::console::call::Call;
use crate::console::command::{Command, Spec};
use crate::console::line::bad;
use crate::console::lookup::find_local;
use crate::console::parser::Parser;
use crate::console::state::Accepted;
use crate::driving::{check_able, check_fitted};
use crate::events::{EventData, OrderEnd};
use crate::exercise::{AgentAccess, Exercise};
use crate::kernel::{Code, Refusal, UnitId};
use crate::messages::{Assignment, Issuer, Order};
use crate::text::words::quoted;
use crate::units;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("then ORDER...", "Queue an order behind the entity's others")
            .steps(refuse_second_then, |_, ()| Ok(())),
    ]
}

/// A line's first `then` is taken before the command is looked up, so only a second one gets here.
fn refuse_second_then(parser: &mut Parser) -> Result<(), Refusal> {
    parser.name()?;
    Err(bad("`then` is not an order"))
}

pub(super) struct EntityOrder {
    pub(super) name: String,
    pub(super) order: Order,
}

/// The run step of every command that makes an [`Order`].
pub(super) fn give(
    call: &mut Call,
    EntityOrder { name, order }: EntityOrder,
) -> Result<Accepted, Refusal> {
    let (number, then) = (call.order_number(), call.then);
    let is_halt = matches!(order, Order::Halt);
    if let Some(unit) = call.exercise.units.find(&name) {
        if is_halt && !then {
            return Ok(halt_unit(call, unit));
        }
        let reason = format!(
            "{} is a unit: give it a mission with `task`, or `halt` it",
            quoted(&name)
        );
        return Err(Refusal::of(Code::NotAnEntity, reason));
    }
    let AgentAccess { agents, mut cx } = call.exercise.agent_access();
    let entity = find_local(cx.world, &name)?;
    check_able(cx.world, entity, order.drives_hull() && !is_halt)?;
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
        if is_halt && !then {
            cx.combat.restore_roe(cx.world, entity);
        }
        cx.driving
            .order(cx.world, entity, (Issuer::Operator(number), order), then)?;
    }
    Ok(call.accept())
}

/// Cancels a unit's missions. The order is over at once, and the members then come to a stop.
fn halt_unit(call: &mut Call, unit: UnitId) -> Accepted {
    let number = call.order_number();
    let Exercise {
        world,
        driving,
        units,
        combat,
        ..
    } = call.exercise;
    units.halt(&mut units::Context::new(world, driving), unit);
    for entity in units.entities(unit) {
        combat.restore_roe(world, entity);
    }
    world.emit_named(
        &units[unit].name,
        EventData::Completed(OrderEnd::of(number)),
    );
    call.accept()
}

/// A behaviour for an entity, or a mission for a unit.
pub(super) struct Tasking {
    pub(super) name: String,
    pub(super) assignment: Assignment,
}

pub(super) fn behave(
    call: &mut Call,
    Tasking { name, assignment }: Tasking,
) -> Result<Accepted, Refusal> {
    let number = call.order_number();
    let AgentAccess { agents, mut cx } = call.exercise.agent_access();
    let entity = find_local(cx.world, &name)?;
    let briefing = agents.brief(cx.world, &assignment, Some(entity), &|_| false)?;
    check_able(cx.world, entity, false)?;
    take_over(&mut cx, agents, entity);
    match call.then {
        true => agents.enqueue(&mut cx, entity, number, Queued::Behave(assignment))?,
        false => agents.behave(&mut cx, entity, &briefing, Some(number)),
    }
    Ok(call.accept())
}

/// Takes a member out of its unit's hands, for an order of the operator's own.
fn take_over(cx: &mut Context, agents: &mut Agents, entity: BlockId) {
    cx.units
        .set_detached(&mut units::Context::new(cx.world, cx.driving), entity, true);
    agents.dismiss(cx, entity, None);
}
