//! Whose entities a viewer is shown as they truly are.

use cgf_executive::BlockId;
use cgf_pdu::Force;

use crate::kernel::UnitId;
use crate::tracker::Track;
use crate::units::Units;
use crate::world::World;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Scope {
    /// The instructor's view.
    All,
    /// All of a side, on this node or another.
    Force(Force),
    /// A unit with its subunits.
    Unit(UnitId),
}

impl Scope {
    pub(crate) fn has_entity(self, world: &World, units: &Units, entity: BlockId) -> bool {
        match self {
            Self::All => true,
            Self::Force(side) => world.roster[entity].force.side() == side,
            Self::Unit(_) => (units.unit_of(entity)).is_some_and(|it| self.has_unit(units, it)),
        }
    }

    pub(crate) fn has_unit(self, units: &Units, unit: UnitId) -> bool {
        let mut chain = std::iter::successors(Some(unit), |it| units[*it].parent);
        match self {
            Self::All => true,
            Self::Force(side) => units[unit].force.side() == side,
            Self::Unit(top) => chain.any(|it| it == top),
        }
    }

    /// The parent of a unit, unless that lies outside.
    pub(crate) fn parent(self, units: &Units, unit: UnitId) -> Option<UnitId> {
        units[unit].parent.filter(|_| self != Self::Unit(unit))
    }

    pub(crate) fn has_track(self, track: &Track) -> bool {
        self == Self::All || self == Self::Force(track.force.side())
    }
}
