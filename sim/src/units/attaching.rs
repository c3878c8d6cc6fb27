//! Moving a unit from one parent to another.

use super::Context;
use super::unit::Units;
use crate::kernel::{Code, Refusal, UnitId};
use crate::text::words::quoted;

/// The most levels from a unit with no parent down to its lowest subunit: 8 of parents, a unit,
/// and 8 of its template.
pub(super) const LEVELS_MAX: usize = 17;

impl Units {
    /// Puts a unit under a parent, or under none. The unit keeps a mission of its own, and
    /// otherwise takes part in its new parent's.
    pub(crate) fn attach(
        &mut self,
        cx: &mut Context,
        unit: UnitId,
        parent: Option<UnitId>,
    ) -> Result<(), Refusal> {
        if self[unit].parent == parent {
            return Ok(());
        }
        self.check_attachment(unit, parent)
            .map_err(|cause| Refusal::of(Code::BadValue, cause))?;
        if let Some(old) = self[unit].parent {
            if !self[unit].apart {
                self.halt(cx, unit);
            }
            self[old].subunits.retain(|subunit| *subunit != unit);
            self[unit].parent = None;
            self.review(cx, old, false);
        }
        self[unit].parent = parent;
        self[unit].apart = parent.is_some() && self[unit].mission.is_some();
        if let Some(parent) = parent {
            self[parent].subunits.push(unit);
            if !self[unit].apart {
                self.reinforce(cx, unit);
            }
        }
        Ok(())
    }

    fn check_attachment(&self, unit: UnitId, parent: Option<UnitId>) -> Result<(), String> {
        let name = |unit: UnitId| quoted(&self[unit].name);
        let is_all = |old: &UnitId| self[*old].members.is_empty() && self[*old].subunits == [unit];
        if let Some(old) = self[unit].parent.filter(is_all) {
            return Err(format!("{} is all that {} has", name(unit), name(old)));
        }
        let Some(parent) = parent else {
            return Ok(());
        };
        let above = self.chain(parent);
        if above.contains(&unit) {
            Err(format!("{} cannot be a part of itself", name(unit)))
        } else if self[parent].force.side() != self[unit].force.side() {
            Err(format!("{} is of another force", name(parent)))
        } else if above.len() + self.levels(unit) > LEVELS_MAX {
            Err(format!("units can be {LEVELS_MAX} levels deep"))
        } else {
            Ok(())
        }
    }

    /// The levels from a unit down to its lowest subunit, counting both.
    fn levels(&self, unit: UnitId) -> usize {
        let below = self[unit].subunits.iter().map(|it| self.levels(*it));
        1 + below.max().unwrap_or(0)
    }
}
