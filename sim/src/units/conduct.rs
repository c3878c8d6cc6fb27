//! How a commander conducts its mission: its plan, its teams, and who is left behind. All of it
//! passes to the next commander.

use cgf_executive::BlockId;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Context;
use super::unit::Units;
use crate::catalog::{Damage, Formation};
use crate::events::EventData;
use crate::kernel::{UnitId, keywords};
use crate::world::World;

/// The most places of losses that a commander keeps in mind.
const LOSSES_MAX: usize = 32;

keywords! {
    /// What a unit's part is in the mission of a task force.
    Part, "role" {
        /// The unit is in no task force, and carries the whole mission out.
        Whole = "whole",
        Assault = "assault",
        Support = "support",
        Reserve = "reserve",
        Scout = "scout",
        Trains = "trains",
    }
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Conduct {
    pub(super) part: Part,
    /// Whether the subunits have been given roles. The unit's own members then stay with the trains.
    pub(super) is_split: bool,
    /// The subunits whose assault is under way.
    pub(super) assault: Vec<UnitId>,
    /// What the commander is doing and why, for the operator.
    pub(super) plan: Option<String>,
    /// How far the mission has got, in the mission's own numbers.
    pub(super) phase: f64,
    /// The members that stay where they are when the commander leads the unit on.
    pub(super) told_off: Vec<BlockId>,
    /// Whether the unit drives flat out, and does not halt when its leader is lost.
    pub(super) is_hurrying: bool,
}

impl Units {
    fn conduct_mut(&mut self, commander: BlockId) -> Option<&mut Conduct> {
        let unit = self.commanded_by(commander)?;
        Some(&mut self[unit].mission.as_mut()?.conduct)
    }

    pub(crate) fn set_plan(&mut self, commander: BlockId, plan: &str) {
        if let Some(conduct) = self.conduct_mut(commander).filter(|it| !it.is_split) {
            conduct.plan = Some(plan.to_owned());
        }
    }

    pub(crate) fn phase(&self, commander: BlockId) -> f64 {
        self.mission_of(commander)
            .map_or(0.0, |mission| mission.conduct.phase)
    }

    pub(crate) fn set_phase(&mut self, commander: BlockId, phase: f64) {
        if let Some(conduct) = self.conduct_mut(commander) {
            conduct.phase = phase;
        }
    }

    pub(crate) fn hurry(&mut self, commander: BlockId, is_hurrying: bool) {
        if let Some(conduct) = self.conduct_mut(commander) {
            conduct.is_hurrying = is_hurrying;
        }
    }

    /// The role of the entities that a commander leads.
    pub(crate) fn part_of(&self, commander: BlockId) -> Part {
        match self.mission_of(commander).map(|mission| &mission.conduct) {
            Some(conduct) if conduct.is_split => Part::Trains,
            Some(conduct) => conduct.part,
            None => Part::Whole,
        }
    }

    /// The formation and the spacing of the unit that an entity commands.
    pub(crate) fn order_of(&self, commander: BlockId) -> Option<(Formation, f64)> {
        let unit = &self[self.commanded_by(commander)?];
        Some((unit.present_formation(), unit.spacing_m))
    }

    /// One of the two teams of those that an entity commands. The commander is in the first.
    ///
    /// A unit with subunits divides between them, and any other in the middle of its roll. So the
    /// teams stay the same when members are lost.
    pub(crate) fn team(&self, world: &World, commander: BlockId, is_first: bool) -> Vec<BlockId> {
        let mut all = self.command_of(world, commander);
        let Some(unit) = self.commanded_by(commander) else {
            all.truncate(usize::from(is_first));
            return all;
        };
        let mut subunits = self[unit].subunits.clone();
        subunits.retain(|it| !self[*it].apart && !self.is_aboard(world, *it));
        let rear: Vec<_> = match self.is_small(unit) && subunits.len() > 1 {
            true => subunits[subunits.len() / 2..]
                .iter()
                .flat_map(|subunit| self.entities(*subunit))
                .collect(),
            false => {
                let mut roll = self
                    .mission_of(commander)
                    .map_or_else(Vec::new, |it| it.roll.clone());
                roll.split_off(roll.len().div_ceil(2))
            }
        };
        let leads_rear = rear.contains(&commander);
        all.retain(|member| (rear.contains(member) == leads_rear) == is_first);
        all
    }

    /// Leaves these members, and no others, out of the unit's next moves.
    pub(crate) fn tell_off(&mut self, commander: BlockId, members: Vec<BlockId>) {
        if let Some(conduct) = self.conduct_mut(commander) {
            conduct.told_off = members;
        }
    }

    pub(super) fn is_told_off(&self, unit: UnitId, member: BlockId) -> bool {
        let mut missions = self[unit].mission.iter();
        missions.any(|mission| mission.conduct.told_off.contains(&member))
    }

    /// Passes command from a commander that is told off to the first member that is not, who starts the
    /// mission again. Says whether there was such a member.
    pub(crate) fn hand_over(&mut self, cx: &mut Context, commander: BlockId) -> bool {
        let Some(unit) = self.commanded_by(commander) else {
            return false;
        };
        let next = self.fittest(cx.world, unit).filter(|next| {
            self.is_told_off(unit, commander)
                && !self.is_told_off(unit, *next)
                && cx.world.can_move(*next)
        });
        if let Some(next) = next {
            self.stand_down(cx, unit);
            self[unit].leader = Some(next);
            let name = self[unit].name.clone();
            cx.world.emit(next, EventData::TookCommand { unit: name });
            self.brief_commander(cx.world, unit);
        }
        next.is_some()
    }

    /// Where the wrecks of a unit lie.
    pub(crate) fn losses(&self, world: &World, unit: UnitId) -> Vec<DVec2> {
        let entities = self.entities(unit).into_iter();
        let wrecks = entities.filter(|it| world.bodies[*it].damage == Damage::Destroyed);
        let places = wrecks.map(|wreck| world.state(wreck).position);
        places.take(LOSSES_MAX).collect()
    }

    /// Where the wrecks of an entity's command lie, or else those of its own unit.
    pub(crate) fn losses_known_to(&self, world: &World, entity: BlockId) -> Vec<DVec2> {
        let unit = self.commanded_by(entity).or(self.unit_of(entity));
        unit.map_or_else(Vec::new, |unit| self.losses(world, unit))
    }

    /// A unit's role in a task force, and its plan. A subunit that moves with its parent has neither.
    pub(crate) fn plan(&self, unit: UnitId) -> (Option<Part>, Option<&str>) {
        let conduct = self[unit].mission.as_ref().map(|mission| &mission.conduct);
        (
            conduct
                .map(|it| it.part)
                .filter(|part| *part != Part::Whole),
            conduct.and_then(|it| it.plan.as_deref()),
        )
    }
}
