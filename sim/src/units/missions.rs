//! A mission from the order that gives it to the one event that ends it.

use cgf_executive::{BlockId, Priority};
use glam::DVec2;

use super::Context;
use super::conduct::{Conduct, Part};
use super::task_force::Share;
use super::unit::{Mission, Units};
use crate::catalog::Damage;
use crate::events::OrderEnd;
use crate::kernel::{Code, Refusal, UnitId};
use crate::messages::{AgentMessage, Assignment, OrderOutcome, Role};
use crate::world::World;

/// The most missions that may wait for one unit.
const QUEUE_MAX: usize = 1_000;

/// Where a mission comes from.
#[derive(Clone, Copy)]
pub(super) enum Source {
    /// The operator, with the order's number, or the scenario.
    Order(Option<u64>),
    /// The unit's parent, which gives it this role.
    Parent(Part),
}

impl Units {
    /// Why a unit cannot be given a mission.
    pub(crate) fn check_able(&self, world: &World, unit: UnitId) -> Result<(), Refusal> {
        let entities = self.entities(unit);
        let mut alive = entities
            .iter()
            .filter(|member| world.bodies[**member].damage != Damage::Destroyed)
            .peekable();
        if alive.peek().is_none() {
            Err(Refusal::of(
                Code::Destroyed,
                "the whole unit has been destroyed",
            ))
        } else if alive.all(|member| self.is_detached(*member)) {
            Err(Refusal::of(
                Code::Detached,
                "each of its members has an order of its own; `release` them",
            ))
        } else {
            Ok(())
        }
    }

    /// Gives a unit a mission in place of its own and its subunits' missions, or with `then`,
    /// after its others.
    pub(crate) fn task(
        &mut self,
        cx: &mut Context,
        unit: UnitId,
        (order, assignment): (Option<u64>, Assignment),
        then: bool,
    ) -> Result<(), Refusal> {
        self.check_able(cx.world, unit)?;
        if let (true, Some(order), Some(_)) = (then, order, &self[unit].mission) {
            if self[unit].queue.len() >= QUEUE_MAX {
                return Err(Refusal::of(Code::Limit, "a unit can queue 1000 missions"));
            }
            self[unit].queue.push_back((order, assignment));
            return Ok(());
        }
        self.halt(cx, unit);
        self.begin(cx, unit, assignment, Source::Order(order));
        Ok(())
    }

    /// Cancels the missions of a unit and its subunits. It no longer takes part in its parent's.
    pub(crate) fn halt(&mut self, cx: &mut Context, unit: UnitId) {
        self.cancel(cx, unit);
        if let Some(parent) = self[unit].parent {
            self[unit].apart = true;
            self.review_above(cx, unit, false);
            self.part_ended(cx, parent, Some(unit), None);
        }
    }

    /// Cancels the mission with an order's number, if that is in the unit's queue.
    pub(crate) fn withdraw(&mut self, world: &mut World, unit: UnitId, order: u64) {
        let queue = &mut self[unit].queue;
        let place = queue.iter().position(|(number, _)| *number == order);
        if let Some((_, mission)) = place.and_then(|place| queue.remove(place)) {
            self.tell(world, unit, Some(order), &mission, &OrderOutcome::Cancelled);
        }
    }

    /// Cancels a unit's own mission, and lets it take part in its parent's again.
    pub(crate) fn rejoin(&mut self, cx: &mut Context, unit: UnitId) {
        if self[unit].apart {
            self.cancel(cx, unit);
            self[unit].apart = false;
            self.reinforce(cx, unit);
        }
    }

    pub(super) fn cancel(&mut self, cx: &mut Context, unit: UnitId) {
        self.end(cx, unit, &OrderOutcome::Cancelled);
        // Standing orders, and drills from a unit above, are in no mission of this one's.
        for &member in &self[unit].members {
            cx.world
                .send(member, Priority::Normal, AgentMessage::Dismiss(None));
        }
        for subunit in self[unit].subunits.clone() {
            self.cancel(cx, subunit);
            self[subunit].apart = false;
        }
    }

    pub(super) fn begin(
        &mut self,
        cx: &mut Context,
        unit: UnitId,
        assignment: Assignment,
        source: Source,
    ) {
        let (order, part) = match source {
            Source::Order(order) => (order, None),
            Source::Parent(part) => (None, Some(part)),
        };
        let (handed_down, part) = (part.is_some(), part.unwrap_or_default());
        let centre = self.centre(cx.world, unit);
        let is_aboard = self.is_aboard(cx.world, unit);
        let has_troops = |subunit: &UnitId| {
            let first = self.find_troop(cx.world, *subunit, true, &|_| true);
            !self[*subunit].apart
                && first.is_some_and(|it| is_aboard || cx.world.carrier(it).is_none())
        };
        let subunits: Vec<_> = self[unit]
            .subunits
            .iter()
            .copied()
            .filter(has_troops)
            .collect();
        let may_split = matches!(part, Part::Whole | Part::Assault);
        let cast = may_split.then(|| self.cast(cx.world, unit, &subunits, &assignment));
        let (shares, plan) = cast.flatten().unzip();
        let together = shares.is_none() && self.is_small(unit);
        let shares = shares.unwrap_or_else(|| {
            let share = |&unit: &UnitId| Share {
                unit,
                part,
                shift: self.centre(cx.world, unit) - centre,
            };
            subunits.iter().filter(|_| !together).map(share).collect()
        });
        let mut troops = self.troops(cx.world, unit, false);
        troops.retain(|member| together || self[unit].members.contains(member));
        if self[unit].leader.is_some() || !self.is_confused(unit) {
            self[unit].leader = self.fittest(cx.world, unit);
        }
        let origin = troops.first().map(|first| cx.world.state(*first));
        self[unit].mission = Some(Box::new(Mission {
            assignment,
            order,
            handed_down,
            together,
            under_way: !troops.is_empty() || shares.is_empty(),
            runner: None,
            waiting: Vec::new(),
            unbriefed: Default::default(),
            outcome: None,
            origin: origin.map_or((centre, DVec2::Y), |state| {
                (state.position, state.direction)
            }),
            roll: troops,
            passed: Vec::new(),
            formation: None,
            march: None,
            drills: Vec::new(),
            conduct: Conduct {
                part,
                is_split: plan.is_some(),
                plan,
                ..Conduct::default()
            },
        }));
        if let Some(mission) = self[unit].mission.as_mut().filter(|it| it.conduct.is_split) {
            let assault = shares.iter().filter(|share| share.part == Part::Assault);
            mission.conduct.assault = assault.map(|share| share.unit).collect();
        }
        self.brief_commander(cx.world, unit);
        self.hand_down(cx, unit, &shares);
    }

    /// Has the leader carry out the mission, if it is with the unit's own formation.
    pub(super) fn brief_commander(&mut self, world: &mut World, unit: UnitId) {
        let leader = self[unit]
            .leader
            .filter(|leader| self.troops(world, unit, false).contains(leader));
        let serial = self.serials + 1;
        if let Some(leader) = leader
            && let Some(mission) = &mut self[unit].mission
            && mission.under_way
            && mission.runner.is_none()
        {
            mission.runner = Some((leader, serial));
            let assignment = mission.assignment.clone();
            self.serials = serial;
            self.brief(world, leader, Role { unit, serial }, assignment);
        }
    }

    /// Gives a member a behaviour, with its unit's descriptors where it names no others.
    pub(super) fn brief(
        &self,
        world: &mut World,
        entity: BlockId,
        role: Role,
        mut assignment: Assignment,
    ) {
        let units = self
            .unit_of(entity)
            .map_or_else(Vec::new, |unit| self.chain(unit));
        let given = self[role.unit]
            .mission
            .iter()
            .flat_map(|mission| &mission.assignment.descriptors);
        for (key, value) in given.chain(units.iter().flat_map(|above| &self[*above].descriptors)) {
            if assignment
                .pairs
                .iter()
                .chain(&assignment.descriptors)
                .all(|(name, _)| name != key)
            {
                assignment.descriptors.push((key.clone(), value.clone()));
            }
        }
        let message = AgentMessage::Brief(Box::new((role, assignment)));
        world.send(entity, Priority::Normal, message);
    }

    /// Takes note that a behaviour which a unit gave has ended by itself.
    pub(crate) fn role_ended(&mut self, cx: &mut Context, role: Role, outcome: OrderOutcome) {
        let Some(mission) = self
            .units
            .get_mut(role.unit)
            .and_then(|unit| unit.mission.as_mut())
        else {
            return;
        };
        mission.drills.retain(|drill| drill.serial != role.serial);
        if mission
            .runner
            .is_some_and(|(_, serial)| serial == role.serial)
        {
            self.stand_down(cx, role.unit);
            self.part_ended(cx, role.unit, None, Some(outcome));
        }
    }

    /// Takes note that a subunit's part of a mission is over, or with none, the unit's own.
    pub(super) fn part_ended(
        &mut self,
        cx: &mut Context,
        unit: UnitId,
        subunit: Option<UnitId>,
        outcome: Option<OrderOutcome>,
    ) {
        let Some(mission) = &mut self[unit].mission else {
            return;
        };
        mission.waiting.retain(|other| Some(*other) != subunit);
        mission.under_way &= subunit.is_some();
        if mission.conduct.is_split {
            self.role_played(cx, unit, subunit, outcome);
        } else if outcome.as_ref().map(weight) > mission.outcome.as_ref().map(weight) {
            mission.outcome = outcome;
        }
        let is_over =
            |mission: &&mut Box<Mission>| !mission.under_way && mission.waiting.is_empty();
        let Some(mission) = self[unit].mission.as_mut().filter(is_over) else {
            return;
        };
        let (outcome, handed_down) = (
            mission.outcome.take().unwrap_or(OrderOutcome::Cancelled),
            mission.handed_down,
        );
        self.end(cx, unit, &outcome);
        if let Some((order, next)) = self[unit].queue.pop_front() {
            // From here on, a subunit acts alone.
            self[unit].apart |= handed_down;
            self.begin(cx, unit, next, Source::Order(Some(order)));
            if handed_down {
                self.review_above(cx, unit, false);
            }
        }
        if let (true, Some(parent)) = (handed_down, self[unit].parent) {
            let outcome = match outcome {
                OrderOutcome::Failed(failure) => OrderOutcome::failed(
                    &failure.code,
                    format!("{}: {}", self[unit].name, failure.reason),
                ),
                outcome => outcome,
            };
            self.part_ended(cx, parent, Some(unit), Some(outcome));
        }
    }

    /// Drops a unit's mission and says how it ended. Unless that was well, its queue goes too.
    pub(super) fn end(&mut self, cx: &mut Context, unit: UnitId, outcome: &OrderOutcome) {
        self.stand_down(cx, unit);
        if let Some(mission) = self[unit]
            .mission
            .take()
            .filter(|mission| !mission.handed_down)
        {
            self.tell(cx.world, unit, mission.order, &mission.assignment, outcome);
        }
        if !matches!(outcome, OrderOutcome::Arrived | OrderOutcome::Completed) {
            for (order, assignment) in std::mem::take(&mut self[unit].queue) {
                self.tell(
                    cx.world,
                    unit,
                    Some(order),
                    &assignment,
                    &OrderOutcome::Cancelled,
                );
            }
        }
    }

    /// Stops all that a mission's commander has set going, and its own behaviour.
    pub(super) fn stand_down(&mut self, cx: &mut Context, unit: UnitId) {
        self.stop_march(cx, unit);
        if let Some(mission) = &mut self[unit].mission {
            let drilled = mission
                .drills
                .drain(..)
                .map(|drill| (drill.entity, drill.serial));
            for (entity, serial) in drilled.chain(mission.runner.take()) {
                cx.world.send(
                    entity,
                    Priority::Normal,
                    AgentMessage::Dismiss(Some(serial)),
                );
            }
        }
    }

    fn tell(
        &self,
        world: &mut World,
        unit: UnitId,
        order: Option<u64>,
        assignment: &Assignment,
        outcome: &OrderOutcome,
    ) {
        let name = &self[unit].name;
        let end = OrderEnd {
            unit: Some(name.clone()),
            mission: Some(assignment.behavior.clone()),
            ..OrderEnd::at(order, self.centre(world, unit))
        };
        world.emit_named(name, outcome.event(end));
    }

    /// The middle of a unit's surviving entities, or of its wrecks if none survives.
    pub(crate) fn centre(&self, world: &World, unit: UnitId) -> DVec2 {
        let mut entities = self.entities(unit);
        let is_alive = |member: &BlockId| world.bodies[*member].damage != Damage::Destroyed;
        if entities.iter().any(is_alive) {
            entities.retain(is_alive);
        }
        let sum: DVec2 = entities
            .iter()
            .map(|member| world.state(*member).position)
            .sum();
        sum / entities.len().max(1) as f64
    }

    /// How the mission of an entity's unit began.
    pub(crate) fn mission_start(&self, entity: BlockId) -> Option<MissionStart<'_>> {
        let mission = self.mission_of(entity)?;
        let (position, direction) = mission.origin;
        Some(MissionStart {
            position,
            direction,
            members: &mission.roll,
        })
    }
}

/// A unit as it was when it was given its mission.
pub(crate) struct MissionStart<'a> {
    /// Where the leader stood.
    pub(crate) position: DVec2,
    /// The way that the leader faced.
    pub(crate) direction: DVec2,
    /// The members that were in the fight.
    pub(crate) members: &'a [BlockId],
}

/// Which part's outcome stands for a whole mission. If a subunit is destroyed, the others go on,
/// and the mission fails for that reason only when every subunit is lost.
fn weight(outcome: &OrderOutcome) -> u8 {
    const LOST: [Code; 4] = [
        Code::Destroyed,
        Code::Immobile,
        Code::Losses,
        Code::Detached,
    ];
    match outcome {
        OrderOutcome::Cancelled => 0,
        OrderOutcome::Failed(failure) if LOST.map(Code::name).contains(&&*failure.code) => 1,
        OrderOutcome::Arrived | OrderOutcome::Completed => 2,
        OrderOutcome::Failed(_) => 3,
    }
}
