//! A commander's orders to its members, which go by radio and are repeated until they are heard.

use cgf_executive::BlockId;

use super::unit::{Drill, Units};
use crate::kernel::{Random, UnitId};
use crate::messages::{Assignment, Role, UnitTimer};
use crate::radio::Nets;
use crate::world::World;

impl Units {
    /// Orders some of an entity's subordinates to carry out a behaviour, in place of any other.
    pub(crate) fn drill(
        &mut self,
        world: &mut World,
        commander: BlockId,
        members: &[BlockId],
        assignment: &Assignment,
    ) {
        let Some(unit) = self.commanded_by(commander) else {
            return;
        };
        let first = self.serials + 1;
        self.serials += members.len() as u64;
        if let Some(mission) = &mut self[unit].mission {
            mission
                .drills
                .retain(|drill| !members.contains(&drill.entity));
            let drill = |(&entity, serial)| Drill {
                entity,
                serial,
                unheard: Some(assignment.clone()),
            };
            mission
                .drills
                .extend(members.iter().zip(first..).map(drill));
        }
        let delay_s = world.kind(commander).radio.delay.as_secs_f64();
        self.set_timer(world, unit, UnitTimer::Tick, delay_s);
    }

    /// Whether all that an entity has ordered its members to do is done.
    pub(crate) fn is_obeyed(&self, commander: BlockId) -> bool {
        self.mission_of(commander)
            .is_none_or(|mission| mission.drills.is_empty())
    }

    /// Says the orders that have not been heard, and whether any are still not.
    pub(super) fn repeat_drills(
        &mut self,
        world: &mut World,
        unit: UnitId,
        commander: BlockId,
        random: &mut Random,
    ) -> bool {
        let drills = self[unit]
            .mission
            .iter_mut()
            .flat_map(|mission| &mut mission.drills);
        let (mut heard, mut unheard) = (Vec::new(), false);
        for drill in drills {
            let assignment = drill
                .unheard
                .take_if(|_| Nets::carries(world, commander, drill.entity, random));
            heard.extend(assignment.map(|given| (drill.entity, drill.serial, given)));
            unheard |= drill.unheard.is_some();
        }
        for (entity, serial, assignment) in heard {
            self.brief(world, entity, Role { unit, serial }, assignment);
        }
        unheard
    }
}
