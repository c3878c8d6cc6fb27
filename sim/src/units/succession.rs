//! Who leads, as members are lost, detached and released.

use std::collections::BTreeSet;

use cgf_executive::BlockId;

use super::Context;
use super::unit::{Member, Units};
use crate::events::EventData;
use crate::kernel::{Code, Purpose, Random, UnitId};
use crate::messages::{Assignment, OrderOutcome, Role, UnitTimer};
use crate::world::World;

/// How long a unit is without a leader after a loss: at the least and at the most.
const CONFUSION_S: (f64, f64) = (5.0, 10.0);

impl Units {
    /// The first in line who can move; or if none can, the first. A unit's own formation comes
    /// before the subunits that it hands missions down to.
    pub(super) fn fittest(&self, world: &World, unit: UnitId) -> Option<BlockId> {
        let deep = self.find_troop(world, unit, false, &|_| true).is_none();
        let first = |test: &dyn Fn(BlockId) -> bool| self.find_troop(world, unit, deep, test);
        first(&|it| world.can_move(it) && !self.is_told_off(unit, it))
            .or_else(|| first(&|it| world.can_move(it)))
            .or_else(|| first(&|_| true))
    }

    pub(super) fn is_confused(&self, unit: UnitId) -> bool {
        self[unit].timer_pending[UnitTimer::Succession as usize]
    }

    /// Looks at a member's units again, after its damage or its fuel has changed.
    pub(crate) fn member_changed(&mut self, cx: &mut Context, entity: BlockId) {
        if let Some(unit) = self.unit_of(entity) {
            self.review(cx, unit, true);
        }
    }

    /// Takes a member out of its unit's hands, or puts it back.
    pub(crate) fn set_detached(&mut self, cx: &mut Context, entity: BlockId, detached: bool) {
        let Some(member) = self.members.get_mut(entity.index()) else {
            return;
        };
        let unit = member.unit;
        if std::mem::replace(&mut member.detached, detached) != detached {
            self.review(cx, unit, false);
        }
    }

    /// Has an entity that was put somewhere else find its station anew, or if it commands, start
    /// its mission again.
    pub(crate) fn displaced(&mut self, cx: &mut Context, entity: BlockId) {
        if let Some(unit) = self.commanded_by(entity) {
            self.stand_down(cx, unit);
            return self.brief_commander(cx.world, unit);
        }
        for unit in self
            .unit_of(entity)
            .map_or_else(Vec::new, |unit| self.chain(unit))
        {
            let mut troops = self.troops(cx.world, unit, false);
            troops.retain(|member| *member != entity);
            self.update_followers(cx, unit, &troops);
            self[unit]
                .mission
                .iter_mut()
                .for_each(|mission| mission.drills.retain(|drill| drill.entity != entity));
        }
        self.member_changed(cx, entity);
    }

    /// Disbands the units all of whose entities are about to be removed, and cancels their missions.
    pub(crate) fn wind_up(&mut self, cx: &mut Context, entities: &[BlockId]) {
        let tops: BTreeSet<_> = entities
            .iter()
            .filter_map(|entity| self.unit_of(*entity))
            .flat_map(|unit| self.chain(unit))
            .collect();
        let going: BTreeSet<_> = entities.iter().filter(|_| !tops.is_empty()).collect();
        let doomed: Vec<_> = tops
            .into_iter()
            .filter(|unit| {
                self.entities(*unit)
                    .iter()
                    .all(|entity| going.contains(entity))
            })
            .collect();
        for &unit in &doomed {
            self.end(cx, unit, &OrderOutcome::Cancelled);
        }
        let mut bottom_up: Vec<_> = doomed.iter().rev().copied().collect();
        bottom_up.sort_by_cached_key(|unit| std::cmp::Reverse(self.chain(*unit).len()));
        for unit in bottom_up {
            for member in std::mem::take(&mut self[unit].members) {
                self.members.remove(member.index());
            }
            let parent = self[unit]
                .parent
                .filter(|parent| doomed.binary_search(parent).is_err());
            self.disband(unit);
            if let Some(parent) = parent {
                self.review(cx, parent, true);
                self.part_ended(cx, parent, Some(unit), None);
            }
        }
    }

    /// Forgets an entity that is about to be removed.
    pub(crate) fn remove(&mut self, cx: &mut Context, entity: BlockId) {
        let Some(unit) = self.unit_of(entity) else {
            return;
        };
        let detached = true;
        self.members
            .insert(entity.index(), Member { unit, detached });
        self.review(cx, unit, true);
        self.members.remove(entity.index());
        self[unit].members.retain(|member| *member != entity);
    }

    /// Brings a unit and the units above it into line with who is left. After a `loss`, a leader is
    /// replaced only when the confusion is over.
    pub(super) fn review(&mut self, cx: &mut Context, unit: UnitId, loss: bool) {
        self.review_alone(cx, unit, loss);
        self.review_above(cx, unit, loss);
    }

    /// The same for only the units above one that has changed.
    pub(super) fn review_above(&mut self, cx: &mut Context, changed: UnitId, loss: bool) {
        for above in self.chain(changed).into_iter().skip(1) {
            if self.is_small(above) || self.may_change_leader(cx.world, above, changed, loss) {
                self.review_alone(cx, above, loss);
            }
        }
    }

    /// Whether a large unit may need another leader after a change in one of the units below it. This
    /// looks only at those two, so that a change to every subunit does not cost the square of their number.
    fn may_change_leader(&self, world: &World, unit: UnitId, changed: UnitId, loss: bool) -> bool {
        let candidates = || self.troops(world, changed, true).into_iter();
        let Some(leader) = self[unit].leader else {
            return !(loss && self.is_confused(unit)) && candidates().next().is_some();
        };
        let chain = self
            .unit_of(leader)
            .map_or_else(Vec::new, |own| self.chain(own));
        let top = chain.iter().find(|it| **it == unit || self[**it].apart);
        let is_fit =
            top == Some(&unit) && self.obeys(world, leader) && world.carrier(leader).is_none();
        let is_outdone = || chain.contains(&changed) || candidates().any(|it| world.can_move(it));
        !is_fit || !world.can_move(leader) && is_outdone()
    }

    fn review_alone(&mut self, cx: &mut Context, unit: UnitId, loss: bool) {
        let (troops, fittest) = (
            self.troops(cx.world, unit, false),
            self.fittest(cx.world, unit),
        );
        self.update_followers(cx, unit, &troops);
        if let Some(mission) = &mut self[unit].mission {
            mission
                .drills
                .retain(|drill| troops.contains(&drill.entity));
        }
        let can_move = |member: BlockId| cx.world.can_move(member);
        let is_fit = |leader: BlockId| {
            let obeys = troops.contains(&leader)
                || troops.is_empty()
                    && self
                        .find_troop(cx.world, unit, true, &|it| it == leader)
                        .is_some();
            obeys && (can_move(leader) || !fittest.is_some_and(can_move))
        };
        if !self[unit].leader.is_some_and(is_fit) {
            let was_led = self[unit].leader.take().is_some();
            self.stand_down(cx, unit);
            let is_hurrying = self[unit].mission.iter().any(|it| it.conduct.is_hurrying);
            if let Some(next) = fittest.filter(|_| loss && was_led && !is_hurrying) {
                self.confuse(cx.world, unit, next, &troops);
            } else if !loss && self[unit].mission.is_none() {
                self[unit].leader = fittest;
            } else if !self.is_confused(unit) {
                self.succeed(cx.world, unit);
            }
        }
        if troops.is_empty()
            && self[unit]
                .mission
                .as_ref()
                .is_some_and(|mission| mission.under_way)
        {
            let outcome = match loss {
                true => OrderOutcome::failed(Code::Destroyed, "nobody is left to carry it out"),
                false => OrderOutcome::failed(
                    Code::Detached,
                    "each of its members has an order of its own",
                ),
            };
            self.part_ended(cx, unit, None, Some(outcome));
        }
    }

    /// Leaves a unit to its standing orders for a while.
    fn confuse(&mut self, world: &mut World, unit: UnitId, next: BlockId, troops: &[BlockId]) {
        let mut random = Random::at(
            self.seed,
            Purpose::Command,
            world.roster[next].id,
            world.now(),
        );
        self.set_timer(
            world,
            unit,
            UnitTimer::Succession,
            random.between(CONFUSION_S.0, CONFUSION_S.1),
        );
        if self[unit]
            .mission
            .as_ref()
            .is_some_and(|mission| mission.under_way)
        {
            let standing = self
                .chain(unit)
                .into_iter()
                .find_map(|above| self[above].standing.clone());
            let standing = standing.unwrap_or_else(|| Assignment::named("standing_orders"));
            self.serials += 1;
            let role = Role {
                unit,
                serial: self.serials,
            };
            for &entity in troops {
                self.brief(world, entity, role, standing.clone());
            }
        }
    }

    /// Puts the next in line in command, to go on with the mission.
    pub(super) fn succeed(&mut self, world: &mut World, unit: UnitId) {
        if let (None, Some(leader)) = (self[unit].leader, self.fittest(world, unit)) {
            self[unit].leader = Some(leader);
            let name = self[unit].name.clone();
            world.emit(leader, EventData::TookCommand { unit: name });
            self.brief_commander(world, unit);
        }
    }
}
