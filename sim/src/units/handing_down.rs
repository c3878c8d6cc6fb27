//! Giving subunits their shares of their parent's mission. A very large unit does that in batches, so
//! that the node is not held up.

use super::Context;
use super::missions::Source;
use super::task_force::Share;
use super::unit::Units;
use crate::kernel::UnitId;
use crate::messages::{Assignment, UnitTimer};

/// A batch ends with the subunit that takes it past so many entities, and the next follows after this long.
const BATCH: usize = 4_096;
const GAP_S: f64 = 0.1;
/// A subunit that joins a mission late is sent no further than this from its parent's places.
const BESIDE_M: f64 = 500.0;

impl Units {
    pub(super) fn hand_down(&mut self, cx: &mut Context, unit: UnitId, shares: &[Share]) {
        let Some(mission) = &mut self[unit].mission else {
            return;
        };
        mission.waiting.extend(shares.iter().map(|it| it.unit));
        let (mut shares, mut room) = (shares.iter(), Some(BATCH));
        while let Some(left) = room
            && let Some(share) = shares.next()
        {
            room = self.places_left(share.unit, left);
            self.give_share(cx, unit, share);
        }
        if let Some(mission) = self[unit].mission.as_mut().filter(|_| shares.len() > 0) {
            mission.unbriefed.extend(shares);
            self.set_timer(cx.world, unit, UnitTimer::Briefing, GAP_S);
        }
        self.review(cx, unit, false);
    }

    /// Hands down the next batch, and says how many entities that concerned.
    pub(super) fn brief_more(&mut self, cx: &mut Context, unit: UnitId) -> usize {
        let mut room = Some(BATCH);
        while let Some(left) = room {
            let mission = self[unit].mission.as_mut();
            let Some(share) = mission.and_then(|it| it.unbriefed.pop_front()) else {
                return BATCH - left;
            };
            // The subunit may have been given other work meanwhile, or be gone.
            let subunit = self.units.get(share.unit);
            if subunit
                .is_some_and(|it| it.parent == Some(unit) && !it.apart && it.mission.is_none())
            {
                room = self.places_left(share.unit, left);
                self.give_share(cx, unit, &share);
            }
        }
        self.set_timer(cx.world, unit, UnitTimer::Briefing, GAP_S);
        BATCH
    }

    fn give_share(&mut self, cx: &mut Context, parent: UnitId, share: &Share) {
        if let Some(mission) = &self[parent].mission {
            let own = Assignment {
                shift: mission.assignment.shift + share.shift,
                ..mission.assignment.clone()
            };
            self.begin(cx, share.unit, own, Source::Parent(share.part));
        }
    }

    /// Has a subunit that is new, or is back, take part in the mission of the unit above it.
    pub(crate) fn reinforce(&mut self, cx: &mut Context, unit: UnitId) {
        let Some(parent) = self[unit].parent else {
            return;
        };
        self.review_above(cx, unit, false);
        if !self.is_small(parent) && !self.troops(cx.world, unit, true).is_empty() {
            let offset = self.centre(cx.world, unit) - self.centre(cx.world, parent);
            let (part, shift) = (
                self.late_part(cx.world, parent, unit),
                offset.clamp_length_max(BESIDE_M),
            );
            self.hand_down(cx, parent, &[Share { unit, part, shift }]);
        }
    }
}
