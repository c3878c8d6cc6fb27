//! The squads of a unit that has carriers. While they fight on foot, they have missions of their own.

use cgf_executive::BlockId;

use super::Context;
use super::unit::Units;
use crate::kernel::UnitId;
use crate::messages::Assignment;
use crate::world::World;

impl Units {
    /// The highest subunits of an entity's command that have only people.
    fn squads(&self, world: &World, commander: BlockId) -> Vec<UnitId> {
        let Some(unit) = self
            .commanded_by(commander)
            .filter(|unit| self.is_small(*unit))
        else {
            return Vec::new();
        };
        let is_on_foot = |unit: UnitId| {
            self.entities(unit)
                .iter()
                .all(|it| world.kind(*it).can_ride())
        };
        let (mut open, mut squads) = (vec![unit], Vec::new());
        while let Some(unit) = open.pop() {
            match is_on_foot(unit) {
                true => squads.push(unit),
                false => open.extend(self[unit].subunits.iter().rev()),
            }
        }
        squads.retain(|squad| *squad != unit);
        squads
    }

    /// Gives each squad that is on foot a mission of its own.
    pub(crate) fn send_squads(
        &mut self,
        cx: &mut Context,
        commander: BlockId,
        assignment: &Assignment,
    ) {
        for squad in self.squads(cx.world, commander) {
            let is_free = self[squad]
                .mission()
                .is_none_or(|(_, order)| order.is_none());
            if is_free && !self.is_aboard(cx.world, squad) {
                // A squad that has been lost takes no mission.
                self.task(cx, squad, (None, assignment.clone()), false).ok();
            }
        }
    }

    /// Whether a squad of an entity's command has a mission of its own.
    pub(crate) fn has_busy_squads(&self, world: &World, commander: BlockId) -> bool {
        let mut squads = self.squads(world, commander).into_iter();
        squads.any(|squad| self[squad].mission.is_some())
    }

    /// Brings the squads back under an entity's command, but for those that the operator has tasked.
    pub(crate) fn recall_squads(&mut self, cx: &mut Context, commander: BlockId) {
        for squad in self.squads(cx.world, commander) {
            if self[squad]
                .mission()
                .is_none_or(|(_, order)| order.is_none())
            {
                self.rejoin(cx, squad);
            }
        }
    }

    /// Some entities, grouped by the units that they are members of.
    pub(crate) fn by_unit(&self, entities: &[BlockId]) -> Vec<Vec<BlockId>> {
        let groups = entities.chunk_by(|a, b| self.unit_of(*a) == self.unit_of(*b));
        groups.map(<[_]>::to_vec).collect()
    }
}
