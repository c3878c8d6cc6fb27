//! The order of battle as a scenario gives it.

use std::sync::Arc;

use cgf_executive::BlockId;
use glam::DVec2;

use super::Context;
use super::spec::UnitSpec;
use super::unit::{Unit, Units};
use crate::kernel::UnitId;
use crate::messages::Assignment;

impl Units {
    /// Every unit, each followed by its subunits in their order.
    pub(crate) fn top_down(&self) -> Vec<UnitId> {
        let tops = self.units.iter().filter(|(_, unit)| unit.parent.is_none());
        let mut open: Vec<_> = tops.rev().map(|(id, _)| id).collect();
        let next = std::iter::from_fn(|| {
            let unit = open.pop()?;
            open.extend(self[unit].subunits.iter().rev());
            Some(unit)
        });
        next.collect()
    }

    /// Has the units of a member that starts damaged choose their leaders, with no confusion.
    pub(crate) fn choose_leaders(&mut self, cx: &mut Context, member: BlockId) {
        if let Some(unit) = self.unit_of(member) {
            self.review(cx, unit, false);
        }
    }
}

impl Unit {
    /// What would make this unit again, with no mission.
    pub(crate) fn spec(&self, parent: Option<Arc<UnitSpec>>) -> UnitSpec {
        UnitSpec {
            template: self.template.clone(),
            parent,
            formation: self.formation,
            spacing_m: self.spacing_m,
            descriptors: self.descriptors.clone(),
            standing: self.standing.clone(),
            ..UnitSpec::new(&self.name, self.force)
        }
    }

    /// Its mission, unless that is a part of its parent's, and the via points that it has passed.
    pub(crate) fn own_mission(&self) -> Option<(&Assignment, &[DVec2])> {
        let mission = self.mission.as_ref().filter(|it| !it.handed_down)?;
        Some((&mission.assignment, &mission.passed))
    }

    /// Whether it takes no part in its parent's missions.
    pub(crate) fn is_apart(&self) -> bool {
        self.apart
    }
}
