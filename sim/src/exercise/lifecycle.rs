//! The initialization manager: it makes and removes entities, and starts, pauses and resets the
//! exercise.

use std::collections::HashSet;
use std::time::Duration;

use cgf_executive::{BlockId, Clock, Priority, Time};
use cgf_pdu::{EntityId, Marking};

use super::conditions::Unsettled;
use super::state::Exercise;
use super::subsystems::Newcomer;
use crate::engineering::withdraw_fieldworks;
use crate::events::{EventData, OrderEnd};
use crate::link::{News, publish_projectiles};
use crate::messages::{ConsoleMessage, ExerciseMessage, Message};
use crate::motion::{Activity, Body};
use crate::smoke::withdraw_clouds;
use crate::units;

use crate::kernel::Identity;
use crate::scenario::EntitySpec;
use crate::text::words::quoted;
use crate::world::{Managers, World};

/// How often a scenario's `when` is tried.
pub(crate) const WHEN_PERIOD: Duration = Duration::from_secs(1);

impl Exercise {
    /// Starts the scenario from time zero, in place of all that there is. Other nodes are told of
    /// the entities that do not come back; tracks and link time go on. `our_orders` says, for each
    /// of the scenario's orders, whether this node carries it out.
    pub(crate) fn start(
        &mut self,
        seed: u64,
        mut entity_specs: Vec<EntitySpec>,
        our_orders: &[bool],
    ) {
        let share = self.scenario.share(&self.outbox.link);
        entity_specs.retain(|entity_spec| share.owns(entity_spec.application));
        let ids = self
            .world
            .roster
            .number(entity_specs.iter().map(|entity_spec| entity_spec.number));
        let staying: HashSet<_> = ids.iter().copied().collect();
        self.stand_all_down();
        for entity in self.entities() {
            if !staying.contains(&self.world.roster[entity].id) {
                self.updates
                    .deactivate(&self.world, &mut self.outbox, entity);
            }
            self.discard(entity);
        }
        drop(staying);
        self.world.executive.restart_exercise();
        self.end_stop();
        (self.seed, self.start_time) = (seed, self.scenario.start_time);
        self.restart_subsystems();
        self.world.roster.next_number =
            entity_specs.iter().filter(|r| r.number.is_none()).count() as u32;
        let (mut assignments, mut missions, mut unsettled) = (Vec::new(), Vec::new(), Vec::new());
        for (nth, (mut entity_spec, id)) in freeing(entity_specs).zip(ids).enumerate() {
            let behavior = entity_spec.behavior.take();
            // A parent's mission is given first, so that a subunit's own takes its place.
            let unit_specs = entity_spec.unit.iter().flat_map(|unit| unit.chain());
            let new: Vec<_> = unit_specs
                .take_while(|unit| self.units.find(&unit.name).is_none())
                .collect();
            missions.extend(
                new.into_iter()
                    .rev()
                    .filter_map(|unit| Some((unit.name.clone(), unit.mission.clone()?))),
            );
            let left = Unsettled::of(&entity_spec);
            let entity = self.spawn(entity_spec, id, nth, true);
            unsettled.extend(left.map(|left| (entity, left)));
            assignments.extend(behavior.map(|assignment| (entity, assignment)));
        }
        self.settle(&unsettled);
        self.assign(&assignments);
        self.task_all(&missions);
        let Managers { console, .. } = self.world.managers;
        for (index, order) in self.scenario.orders.iter().enumerate() {
            if !our_orders[index] {
                continue;
            }
            // The first look at a condition comes after time 0, so that a `reset` cannot hold time still.
            let first = order.when.as_ref().map_or(Duration::ZERO, |_| WHEN_PERIOD);
            self.world.send_at(
                console,
                Time::ZERO + order.time.max(first),
                ConsoleMessage::ScenarioOrder(index),
            );
        }
        if self.truth_period.is_some() {
            self.sample_at(Time::ZERO);
        }
    }

    /// Has the true states sampled at each multiple of another period, or never.
    pub(crate) fn set_truth_period(&mut self, period: Option<Duration>) {
        let period = period.filter(|period| period.as_micros() > 0);
        if std::mem::replace(&mut self.truth_period, period) == period {
            return;
        }
        let executive = &mut self.world.executive;
        executive
            .cancel_where(|message| matches!(message, Message::Exercise(ExerciseMessage::Truth)));
        if let Some(period) = period {
            let (now_us, period_us) = (self.world.now().micros(), (Time::ZERO + period).micros());
            self.sample_at(Time::from_micros(now_us.next_multiple_of(period_us)));
        }
    }

    /// Has the true states sampled at an exercise time, after all motion at that instant.
    pub(crate) fn sample_at(&mut self, due: Time) {
        let World {
            executive,
            managers,
            ..
        } = &mut self.world;
        executive.send_at(
            managers.initialization,
            Priority::Low,
            Clock::Exercise,
            due,
            ExerciseMessage::Truth.into(),
        );
    }

    /// Makes an entity, the `nth` of a group that is made together.
    pub(crate) fn create(&mut self, entity_spec: EntitySpec, id: EntityId, nth: usize) -> BlockId {
        self.spawn(entity_spec, id, nth, false)
    }

    fn spawn(
        &mut self,
        mut entity_spec: EntitySpec,
        id: EntityId,
        nth: usize,
        is_starting: bool,
    ) -> BlockId {
        let world = &mut self.world;
        let block = world.executive.register();
        let text = entity_spec.marking.as_deref().unwrap_or(&entity_spec.name);
        let marking = Marking::new(text);
        // One warning stands for a whole crowd.
        if !marking.matches(text) && nth < 20 {
            tracing::warn!(
                "{} goes on the network as `{marking}`: a marking is 11 ASCII characters",
                quoted(text)
            );
        }
        world.roster.insert(Identity {
            block,
            name: std::mem::take(&mut entity_spec.name).into(),
            id,
            force: entity_spec.force,
            marking,
        });
        let kind = &world.catalog[entity_spec.kind];
        let mut body = Body::new(
            block,
            entity_spec.kind,
            kind,
            Activity::steady(world.now(), entity_spec.state),
        );
        let fuel = entity_spec.fuel.filter(|_| kind.fuel > 0.0);
        body.range_m *= fuel.map_or(1.0, |fuel| fuel / kind.fuel);
        world.bodies.insert(body);
        world
            .events
            .roll_call(world.now(), &world.roster[block].name, Some(id));
        self.spawned(&Newcomer {
            entity: block,
            spec: &entity_spec,
            nth,
            is_starting,
        });
        block
    }

    /// Removes entities, and tells other nodes.
    pub(crate) fn remove_all(&mut self, entities: &[BlockId]) {
        self.withdraw_units(entities);
        self.units.wind_up(
            &mut units::Context::new(&mut self.world, &mut self.driving),
            entities,
        );
        for &entity in entities {
            self.updates
                .deactivate(&self.world, &mut self.outbox, entity);
            self.discard(entity);
        }
    }

    /// Cancels every mission and barrage, and withdraws our missiles, clouds and objects, before all entities go.
    pub(crate) fn stand_all_down(&mut self) {
        let (entities, world) = (self.entities(), &mut self.world);
        self.units.wind_up(
            &mut units::Context::new(world, &mut self.driving),
            &entities,
        );
        publish_projectiles(world, &mut self.outbox, News::Gone);
        withdraw_clouds(world, &mut self.outbox);
        withdraw_fieldworks(world, &mut self.outbox);
        for order in std::mem::take(&mut self.combat.barrages) {
            world.announce(EventData::Cancelled(OrderEnd::of(order)));
        }
    }

    /// Removes an entity, and tells no other node.
    pub(crate) fn discard(&mut self, entity: BlockId) {
        self.removing(entity);
        let world = &mut self.world;
        world
            .events
            .roll_call(world.now(), &world.roster[entity].name, None);
        world.bodies.remove(entity);
        world.roster.remove(entity);
        world.executive.remove(entity);
    }

    pub(crate) fn entities(&self) -> Vec<BlockId> {
        self.world
            .roster
            .iter()
            .map(|identity| identity.block)
            .collect()
    }

    pub(crate) fn set_paused(&mut self, paused: bool) {
        self.end_stop();
        let world = &mut self.world;
        if !paused {
            self.agents.release(world);
        }
        if world.executive.is_paused() != paused {
            world.executive.set_paused(paused);
            world.announce(match paused {
                true => EventData::Paused,
                false => EventData::Resumed,
            });
            self.updates.announce_all(world);
            if paused {
                publish_projectiles(world, &mut self.outbox, News::Frozen);
            }
        }
    }

    /// Logs damaged terrain patches. They make no event, as the cache decides when they are found.
    pub(crate) fn report_damaged_ground(&self) {
        for patch in self.world.terrain.take_damage() {
            let ([x, y], number, cause) = (patch.corner, patch.number, patch.cause);
            tracing::warn!(
                "terrain patch {number} at {x},{y} is damaged and its ground is closed: {cause}"
            );
        }
    }
}

/// Gives the specs in order, and frees their memory on the way. A large crowd's would be a fifth of the peak.
fn freeing(mut specs: Vec<EntitySpec>) -> impl Iterator<Item = EntitySpec> {
    specs.reverse();
    std::iter::from_fn(move || {
        if specs.len() < specs.capacity() / 8 * 7 {
            specs.shrink_to_fit();
        }
        specs.pop()
    })
}
