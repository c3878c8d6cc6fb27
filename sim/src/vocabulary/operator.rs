//! A behaviour as one of the operator's orders: it can be queued and cancelled, and it ends in
//! exactly one event.

use cgf_behavior::{Agent, Fault};
use cgf_executive::BlockId;

use super::arguments::{Briefing, Reader};
use super::minds::{Around, Mind, Minds, Queued};
use crate::assignment::Assignment;
use crate::events::Event;
use crate::order::{Ending, Issuer, Order};
use crate::refusal::Refusal;
use crate::text::values::rounded;
use crate::world::World;

/// The most orders that may wait for one behaviour.
const QUEUE_MAX: usize = 1_000;

impl Minds {
    /// Checks an assignment for an entity, or for one that is yet to be made. `expected` knows the
    /// names of other such entities; with any of those in it, the briefing is only good as a check.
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
        let mind = entity.and_then(|entity| self.minds.get(entity));
        reader.brief(
            &self.library,
            assignment,
            mind.map_or(&fresh, |it| &it.agent),
        )
    }

    /// Gives an entity a behaviour in place of all its orders for the hull.
    pub(crate) fn behave(
        &mut self,
        (world, driving, forces): Around,
        entity: BlockId,
        briefing: &Briefing,
        order: Option<u64>,
    ) {
        self.cancel((world, driving, forces), entity);
        self.mind(world, entity);
        if driving.obeys_operator(entity) {
            self.stage((world, driving, forces), entity).2.seat.halt();
        }
        self.begin((world, driving, forces), entity, briefing, order);
    }

    /// Whether an order that starts with `then` has to wait here, and not with the driver.
    pub(crate) fn is_busy(&self, entity: BlockId) -> bool {
        self.minds.get(entity).is_some_and(|mind| {
            mind.agent.is_running() || mind.duties.as_ref().is_some_and(|it| !it.queue.is_empty())
        })
    }

    /// Queues an order behind the entity's others.
    pub(crate) fn enqueue(
        &mut self,
        (world, driving, forces): Around,
        entity: BlockId,
        number: u64,
        order: Queued,
    ) -> Result<(), Refusal> {
        let was_busy = self.is_busy(entity);
        let queue = &mut self
            .mind(world, entity)
            .duties
            .get_or_insert_default()
            .queue;
        if queue.len() >= QUEUE_MAX {
            return Err(Refusal::new("limit", "an entity can queue 1000 orders"));
        }
        queue.push_back((number, order));
        if !was_busy {
            self.hand_over((world, driving, forces), entity);
        }
        Ok(())
    }

    /// Stops the entity's behaviour, if it has one, and cancels the orders that wait for it.
    pub(crate) fn cancel(&mut self, around: Around, entity: BlockId) {
        self.stop(around, entity, &Ending::Cancelled);
    }

    /// The same, with that ending for the behaviour's own order.
    pub(super) fn stop(
        &mut self,
        (world, driving, forces): Around,
        entity: BlockId,
        ending: &Ending,
    ) {
        if self.minds.get(entity).is_none() {
            return;
        }
        let (agent, library, mut stage) = self.stage((world, driving, forces), entity);
        let behavior = agent.behavior(library).map(str::to_owned);
        agent.stop(library, &mut stage);
        self.wake_at(world, entity, None);
        self.readers.remove(&entity);
        self.held.remove(&entity);
        if let Some(order) = self.take_order(entity) {
            tell(world, entity, Some(order), ending).with("behavior", behavior);
        }
        self.cancel_queue(world, entity);
    }

    /// Forgets an entity that is about to be removed.
    pub(crate) fn remove(&mut self, around: Around, entity: BlockId) {
        self.cancel(around, entity);
        self.minds.remove(entity);
        self.commons.traced.remove(&entity);
        self.commons
            .breakpoints
            .retain(|it| it.entity != Some(entity));
    }

    /// Tells how a behaviour ended by itself, and goes on to what waited for it.
    pub(super) fn ended(
        &mut self,
        (world, driving, forces): Around,
        entity: BlockId,
        behavior: Option<String>,
        fault: Option<Fault>,
    ) {
        let order = self.take_order(entity);
        let Mind { duties, habits, .. } = &mut self.minds[entity];
        let role = duties.as_mut().and_then(|it| it.role.take());
        let ending = match &fault {
            Some(fault) => Ending::failed(fault.code(), fault.reason()),
            None if habits.announces => Ending::Arrived,
            None => Ending::Completed,
        };
        // A mission's end is told by its unit, and a drill's only if it failed.
        let is_told = role.is_none() || fault.is_some() && !forces.units.is_commanding(entity);
        if is_told {
            let event = tell(world, entity, order, &ending).with("behavior", behavior);
            fault
                .as_ref()
                .map(|fault| event.with("stack", fault.stack()));
        }
        role.inspect(|&role| forces.units.role_ended((world, driving), role, ending));
        if fault.is_none() {
            return self.hand_over((world, driving, forces), entity);
        }
        self.cancel_queue(world, entity);
        self.stage((world, driving, forces), entity).2.seat.halt();
    }

    /// Begins the behaviour at the head of the queue, if the driver's orders before it went well.
    pub(super) fn mark_reached(
        &mut self,
        (world, driving, forces): Around,
        entity: BlockId,
        ending: &Ending,
    ) {
        if *ending != Ending::Completed {
            return self.cancel_queue(world, entity);
        }
        let queue = &mut self.minds[entity].duties.get_or_insert_default().queue;
        let Some((number, Queued::Behave(assignment))) = queue.pop_front() else {
            unreachable!("a mark is set only for a behaviour at the head of the queue");
        };
        match self.brief(world, &assignment, Some(entity), &|_| false) {
            Ok(briefing) => self.begin((world, driving, forces), entity, &briefing, Some(number)),
            Err(refusal) => self.refuse(world, entity, number, refusal),
        }
    }

    pub(super) fn begin(
        &mut self,
        (world, driving, forces): Around,
        entity: BlockId,
        briefing: &Briefing,
        order: Option<u64>,
    ) {
        let mind = &mut self.minds[entity];
        mind.habits.announces = false;
        if order.is_some() {
            mind.duties.get_or_insert_default().order = order;
            forces.combat.restore_roe(world, entity);
        }
        // The last behaviour's `always` can have changed a descriptor since the check.
        match briefing.start(&mut mind.agent, &self.library) {
            Ok(()) => self.rouse(world, entity),
            Err(fault) => self.ended((world, driving, forces), entity, None, Some(fault)),
        }
    }

    /// Passes queued orders to the driver, up to the next behaviour, which gets a mark.
    fn hand_over(&mut self, (world, driving, _): Around, entity: BlockId) {
        let mind = &mut self.minds[entity];
        let Some(duties) = &mut mind.duties else {
            return;
        };
        while let Some((number, queued)) = duties.queue.pop_front() {
            let given = match &queued {
                Queued::Order(order) => (Issuer::Operator(number), order.clone()),
                Queued::Behave(_) => {
                    mind.habits.orders += 1;
                    (Issuer::Behavior(mind.habits.orders), Order::Mark)
                }
            };
            if let Err(refusal) = driving.order(world, entity, given, true) {
                return self.refuse(world, entity, number, refusal);
            }
            if let Queued::Behave(_) = queued {
                duties.mark = Some(mind.habits.orders);
                return duties.queue.push_front((number, queued));
            }
        }
    }

    /// Fails a queued order that turns out to be impossible.
    fn refuse(&mut self, world: &mut World, entity: BlockId, number: u64, refusal: Refusal) {
        tell(
            world,
            entity,
            Some(number),
            &Ending::failed(refusal.code, refusal.reason),
        );
        self.cancel_queue(world, entity);
    }

    fn cancel_queue(&mut self, world: &mut World, entity: BlockId) {
        let duties = self.minds[entity].duties.take().unwrap_or_default();
        for (number, _) in duties.queue {
            tell(world, entity, Some(number), &Ending::Cancelled);
        }
    }

    fn take_order(&mut self, entity: BlockId) -> Option<u64> {
        self.minds[entity].duties.as_mut()?.order.take()
    }

    /// The number of the `behave` order that the entity is carrying out.
    pub(crate) fn order_number(&self, entity: BlockId) -> Option<u64> {
        self.minds.get(entity)?.duties.as_ref()?.order
    }

    /// The name of the entity's behaviour.
    pub(crate) fn behavior(&self, entity: BlockId) -> Option<&str> {
        self.minds.get(entity)?.agent.behavior(&self.library)
    }
}

fn tell<'a>(
    world: &'a mut World,
    entity: BlockId,
    order: Option<u64>,
    ending: &Ending,
) -> &'a mut Event {
    let at = world.state(entity).position;
    let event = world.emit(entity, ending.name());
    event.order = order;
    event
        .with("x", rounded(at.x, 3))
        .with("y", rounded(at.y, 3));
    if let Ending::Failed(failure) = ending {
        event
            .with("code", failure.code.as_str())
            .with("reason", failure.reason.as_str());
    }
    event
}
