//! A behaviour as one of the operator's orders: it can be queued and cancelled, and it ends in
//! exactly one event.

use cgf_behavior::{Agent, Fault};
use cgf_executive::BlockId;

use super::Context;
use super::arguments::{Briefing, Reader};
use super::state::{AgentSlot, Agents, Queued, Running};
use crate::events::OrderEnd;
use crate::kernel::{Code, Refusal};
use crate::messages::{Assignment, Issuer, Order, OrderOutcome};
use crate::units;
use crate::world::World;

/// The most orders that may wait for one behaviour.
const QUEUE_MAX: usize = 1_000;

impl Agents {
    /// Checks an assignment for an entity, or for one that is yet to be made. `expected` knows the
    /// names of other such entities. A briefing that names one of them is only good as a check.
    pub(crate) fn brief(
        &self,
        world: &World,
        assignment: &Assignment,
        entity: Option<BlockId>,
        expected: &dyn Fn(&str) -> bool,
    ) -> Result<Briefing, Refusal> {
        let (reader, fresh) = (
            Reader {
                world,
                areas: &self.areas,
                expected,
            },
            Agent::default(),
        );
        let slot = entity.and_then(|entity| self.slots.get(entity));
        reader.brief(
            &self.library,
            assignment,
            slot.map_or(&fresh, |slot| &slot.agent),
        )
    }

    /// Gives an entity a behaviour in place of all its orders for the hull.
    pub(crate) fn behave(
        &mut self,
        cx: &mut Context,
        entity: BlockId,
        briefing: &Briefing,
        order: Option<u64>,
    ) {
        self.cancel(cx, entity);
        self.slot(cx.world, entity);
        if cx.driving.obeys_operator(entity) {
            self.stage(cx, entity).stage.cx.halt();
        }
        self.begin(cx, entity, briefing, order);
    }

    /// Whether an order that starts with `then` has to wait here, and not with the driver.
    pub(crate) fn is_busy(&self, entity: BlockId) -> bool {
        self.slots.get(entity).is_some_and(|slot| {
            slot.agent.is_running()
                || slot
                    .pending
                    .as_ref()
                    .is_some_and(|pending| !pending.queue.is_empty())
        })
    }

    /// Queues an order behind the entity's others.
    pub(crate) fn enqueue(
        &mut self,
        cx: &mut Context,
        entity: BlockId,
        number: u64,
        order: Queued,
    ) -> Result<(), Refusal> {
        let was_busy = self.is_busy(entity);
        let queue = &mut self
            .slot(cx.world, entity)
            .pending
            .get_or_insert_default()
            .queue;
        if queue.len() >= QUEUE_MAX {
            return Err(Refusal::of(Code::Limit, "an entity can queue 1000 orders"));
        }
        queue.push_back((number, order));
        if !was_busy {
            self.hand_over(cx, entity);
        }
        Ok(())
    }

    /// Stops the entity's behaviour, if it has one, and cancels the orders that wait for it.
    pub(crate) fn cancel(&mut self, cx: &mut Context, entity: BlockId) {
        self.stop(cx, entity, &OrderOutcome::Cancelled);
    }

    /// Like [`Self::cancel`], but the behaviour's own order ends with `outcome`.
    pub(super) fn stop(&mut self, cx: &mut Context, entity: BlockId, outcome: &OrderOutcome) {
        if self.slots.get(entity).is_none() {
            return;
        }
        let Running {
            agent,
            library,
            mut stage,
        } = self.stage(cx, entity);
        let behavior = agent.behavior(library).map(str::to_owned);
        agent.stop(library, &mut stage);
        self.wake_at(cx.world, entity, None);
        self.readers.remove(&entity);
        self.held.remove(&entity);
        if let Some(order) = self.take_order(entity) {
            let end = OrderEnd {
                behavior: Some(behavior),
                ..cx.world.order_end(entity, Some(order))
            };
            cx.world.emit(entity, outcome.event(end));
        }
        self.cancel_queue(cx.world, entity);
    }

    /// Forgets an entity that is about to be removed.
    pub(crate) fn remove(&mut self, cx: &mut Context, entity: BlockId) {
        self.cancel(cx, entity);
        self.slots.remove(entity);
        self.commons.traced.remove(&entity);
        self.commons
            .breakpoints
            .retain(|breakpoint| breakpoint.entity != Some(entity));
    }

    /// Tells how a behaviour ended by itself, and goes on to what waited for it.
    pub(super) fn ended(
        &mut self,
        cx: &mut Context,
        entity: BlockId,
        behavior: Option<String>,
        fault: Option<Fault>,
    ) {
        let order = self.take_order(entity);
        let AgentSlot {
            pending, memory, ..
        } = &mut self.slots[entity];
        let role = pending.as_mut().and_then(|pending| pending.role.take());
        let outcome = match &fault {
            Some(fault) => OrderOutcome::failed(fault.code(), fault.reason()),
            None if memory.announces => OrderOutcome::Arrived,
            None => OrderOutcome::Completed,
        };
        // A mission's end is told by its unit, and a drill's only if it failed.
        let is_told = role.is_none() || fault.is_some() && !cx.units.is_commanding(entity);
        if is_told {
            let end = OrderEnd {
                behavior: Some(behavior),
                stack: fault.as_ref().map(|fault| fault.stack().to_vec()),
                ..cx.world.order_end(entity, order)
            };
            cx.world.emit(entity, outcome.event(end));
        }
        role.inspect(|&role| {
            cx.units.role_ended(
                &mut units::Context::new(cx.world, cx.driving),
                role,
                outcome,
            )
        });
        if fault.is_none() {
            return self.hand_over(cx, entity);
        }
        self.cancel_queue(cx.world, entity);
        self.stage(cx, entity).stage.cx.halt();
    }

    /// Begins the behaviour at the head of the queue, if the driver's orders before it went well.
    pub(super) fn mark_reached(
        &mut self,
        cx: &mut Context,
        entity: BlockId,
        outcome: &OrderOutcome,
    ) {
        if *outcome != OrderOutcome::Completed {
            return self.cancel_queue(cx.world, entity);
        }
        let queue = &mut self.slots[entity].pending.get_or_insert_default().queue;
        let head = queue.pop_front_if(|(_, it)| matches!(it, Queued::Behave(_)));
        let Some((number, Queued::Behave(assignment))) = head else {
            // The behaviour that the mark was for has been withdrawn.
            return self.hand_over(cx, entity);
        };
        match self.brief(cx.world, &assignment, Some(entity), &|_| false) {
            Ok(briefing) => self.begin(cx, entity, &briefing, Some(number)),
            Err(refusal) => self.refuse(cx.world, entity, number, refusal),
        }
    }

    pub(super) fn begin(
        &mut self,
        cx: &mut Context,
        entity: BlockId,
        briefing: &Briefing,
        order: Option<u64>,
    ) {
        let slot = &mut self.slots[entity];
        slot.memory.announces = false;
        if order.is_some() {
            slot.pending.get_or_insert_default().order = order;
            cx.combat.restore_roe(cx.world, entity);
        }
        // The last behaviour's `always` can have changed a descriptor since the check.
        match briefing.start(&mut slot.agent, &self.library) {
            Ok(()) => self.rouse(cx.world, entity),
            Err(fault) => self.ended(cx, entity, None, Some(fault)),
        }
    }

    /// Passes queued orders to the driver, up to the next behaviour, which gets a mark.
    fn hand_over(&mut self, cx: &mut Context, entity: BlockId) {
        let slot = &mut self.slots[entity];
        let Some(pending) = &mut slot.pending else {
            return;
        };
        while let Some((number, queued)) = pending.queue.pop_front() {
            let given = match &queued {
                Queued::Order(order) => (Issuer::Operator(number), order.clone()),
                Queued::Behave(_) => {
                    slot.memory.orders += 1;
                    (Issuer::Behavior(slot.memory.orders), Order::Mark)
                }
            };
            if let Err(refusal) = cx.driving.order(cx.world, entity, given, true) {
                return self.refuse(cx.world, entity, number, refusal);
            }
            if let Queued::Behave(_) = queued {
                pending.mark = Some(slot.memory.orders);
                return pending.queue.push_front((number, queued));
            }
        }
    }

    /// Fails a queued order that turns out to be impossible.
    fn refuse(&mut self, world: &mut World, entity: BlockId, number: u64, refusal: Refusal) {
        let outcome = OrderOutcome::failed(refusal.code, refusal.reason);
        world.end_order(entity, number, &outcome);
        self.cancel_queue(world, entity);
    }

    fn cancel_queue(&mut self, world: &mut World, entity: BlockId) {
        let pending = self.slots[entity].pending.take().unwrap_or_default();
        for (number, _) in pending.queue {
            world.end_order(entity, number, &OrderOutcome::Cancelled);
        }
    }

    fn take_order(&mut self, entity: BlockId) -> Option<u64> {
        self.slots[entity].pending.as_mut()?.order.take()
    }

    /// The number of the `behave` order that the entity is carrying out.
    pub(crate) fn order_number(&self, entity: BlockId) -> Option<u64> {
        self.slots.get(entity)?.pending.as_ref()?.order
    }

    /// The numbers of the orders that wait here, and not with the driver.
    pub(crate) fn queued_orders(&self, entity: BlockId) -> impl Iterator<Item = u64> {
        let pending = self.slots.get(entity).and_then(|it| it.pending.as_ref());
        let queue = pending.into_iter().flat_map(|it| &it.queue);
        queue.map(|(number, _)| *number)
    }

    /// Takes an order out of the queue, and says whether it was there.
    pub(crate) fn withdraw(&mut self, entity: BlockId, order: u64) -> bool {
        let place = self.queued_orders(entity).position(|it| it == order);
        let removed = place.and_then(|it| self.slots[entity].pending.as_mut()?.queue.remove(it));
        removed.is_some()
    }

    /// The name of the entity's behaviour.
    pub(crate) fn behavior(&self, entity: BlockId) -> Option<&str> {
        self.slots.get(entity)?.agent.behavior(&self.library)
    }
}
