//! A task force: a unit whose subunits each get a role in its mission, by what they are.

use std::collections::BTreeMap;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::Context;
use super::conduct::Part;
use super::unit::Units;
use crate::catalog::Arm;
use crate::kernel::UnitId;
use crate::messages::{Assignment, OrderOutcome};
use crate::world::World;

/// A subunit of fewer vehicles is a platoon. One of carriers supports the tanks, and none is a reserve.
const COMPANY_MIN: usize = 8;
/// A small unit with more members of its own than this is no headquarters, and stays one formation.
const HEADQUARTERS_MAX: usize = 3;
/// The front that each vehicle of the assault adds.
const FRONT_PER_VEHICLE_M: f64 = 35.0;

/// One subunit's share of a mission.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Share {
    pub(super) unit: UnitId,
    pub(super) part: Part,
    /// Added to the positions that the mission names.
    pub(super) shift: DVec2,
}

impl Units {
    /// The arm of most of a unit's troops, and how many troops it has.
    fn make_up(&self, world: &World, unit: UnitId) -> (Arm, usize) {
        let (troops, mut counts) = (self.troops(world, unit, true), BTreeMap::new());
        for &member in &troops {
            let arm = world.catalog.arm(world.kind(member));
            // A carrier counts for more than the squad that goes with it.
            *counts.entry(arm).or_insert(0) += if arm == Arm::Infantry { 1 } else { 10 };
        }
        let commonest = counts.into_iter().max_by_key(|(_, count)| *count);
        (commonest.map_or(Arm::Trains, |(arm, _)| arm), troops.len())
    }

    /// The roles of these subunits, and the plan in words; nothing if the unit acts as one.
    pub(super) fn cast(
        &self,
        world: &World,
        unit: UnitId,
        subunits: &[UnitId],
        assignment: &Assignment,
    ) -> Option<(Vec<Share>, String)> {
        let is_staff = self[unit].members.len() <= HEADQUARTERS_MAX;
        if !assignment.has_roles() || subunits.len() < 2 || !is_staff {
            return None;
        }
        let make_ups: Vec<_> = subunits.iter().map(|it| self.make_up(world, *it)).collect();
        let is_mixed = make_ups.iter().any(|&(arm, count)| {
            arm != make_ups[0].0 || arm != Arm::Infantry && count >= COMPANY_MIN
        });
        if !is_mixed && self.is_small(unit) {
            return None;
        }
        let parts = roles(&make_ups, |place| self.is_small(subunits[place]))?;

        // The assault keeps its order from left to right, on a front that suits its size.
        let assault = || (0..parts.len()).filter(|&place| parts[place] == Part::Assault);
        let centres: Vec<_> = subunits.iter().map(|it| self.centre(world, *it)).collect();
        let count = assault().count() as f64;
        let middle = assault().map(|place| centres[place]).sum::<DVec2>() / count;
        let widest_m = assault().fold(1.0, |most_m, place| {
            centres[place].distance(middle).max(most_m)
        });
        let vehicles: usize = assault().map(|place| make_ups[place].1).sum();
        let half_front_m = FRONT_PER_VEHICLE_M * vehicles as f64 * (count - 1.0) / count / 2.0;
        let scale = (half_front_m / widest_m).min(1.0);
        let shares = (0..parts.len()).map(|place| Share {
            unit: subunits[place],
            part: parts[place],
            shift: (centres[place] - middle) * scale * f64::from(parts[place] == Part::Assault),
        });
        let reasons = (0..parts.len()).map(|place| {
            let ((arm, count), name) = (make_ups[place], &self[subunits[place]].name);
            let arm = arm.name().replace('_', " ");
            format!("{name}: {} ({arm}, {count} strong)", parts[place].name())
        });
        Some((shares.collect(), reasons.collect::<Vec<_>>().join("; ")))
    }

    /// Takes note that a part of a task force's mission is over. Only the assault decides the
    /// outcome. The reserve replaces an assault that fails, and the rest stop when no assault is left.
    pub(super) fn role_played(
        &mut self,
        cx: &mut Context,
        unit: UnitId,
        subunit: Option<UnitId>,
        outcome: Option<OrderOutcome>,
    ) {
        let waiting = self[unit].mission.iter().flat_map(|it| it.waiting.clone());
        let waiting: Vec<_> = waiting.collect();
        let reserve = waiting
            .iter()
            .copied()
            .find(|it| self.plan(*it).0 == Some(Part::Reserve));
        let Some(mission) = &mut self[unit].mission else {
            return;
        };
        let assault = &mut mission.conduct.assault;
        let Some(place) = assault.iter().position(|it| Some(*it) == subunit) else {
            return;
        };
        assault.remove(place);
        let reserve = reserve.filter(|_| outcome != Some(OrderOutcome::Completed));
        assault.extend(reserve);
        let is_over = assault.is_empty();
        mission.outcome = outcome.or(mission.outcome.take());
        if is_over {
            (mission.waiting, mission.under_way) = (Vec::new(), false);
            waiting.into_iter().for_each(|other| self.cancel(cx, other));
        } else if let Some(mission) = reserve.and_then(|reserve| self[reserve].mission.as_mut()) {
            mission.conduct.part = Part::Assault;
        }
    }

    /// The role of a subunit that joins its parent's mission after the start.
    pub(super) fn late_part(&self, world: &World, parent: UnitId, subunit: UnitId) -> Part {
        match self[parent]
            .mission
            .as_ref()
            .map(|mission| &mission.conduct)
        {
            Some(conduct) if conduct.is_split => part_for(self.make_up(world, subunit).0),
            conduct => conduct.map_or(Part::Whole, |conduct| conduct.part),
        }
    }
}

/// The role of an arm that is not needed for the assault.
fn part_for(arm: Arm) -> Part {
    match arm {
        Arm::Trains | Arm::AirDefense | Arm::Artillery => Part::Trains,
        Arm::Scouts => Part::Scout,
        Arm::Aviation | Arm::Infantry | Arm::Carriers | Arm::Tanks => Part::Support,
    }
}

/// The role of each subunit, from its arm and its size; nothing if none of them can assault.
fn roles(make_ups: &[(Arm, usize)], is_small: impl Fn(usize) -> bool) -> Option<Vec<Part>> {
    let best = make_ups.iter().map(|(arm, _)| *arm).max()?;
    let part = |&(arm, count): &(Arm, usize)| match part_for(arm) {
        Part::Support if arm == best || arm == Arm::Carriers && count >= COMPANY_MIN => {
            Part::Assault
        }
        part => part,
    };
    let mut parts: Vec<_> = make_ups.iter().map(part).collect();
    let companies: Vec<_> = (0..parts.len())
        .filter(|&place| parts[place] == Part::Assault && make_ups[place].1 >= COMPANY_MIN)
        .collect();
    if let [_, _, .., last] = companies[..]
        && is_small(last)
    {
        parts[last] = Part::Reserve;
    }
    parts.contains(&Part::Assault).then_some(parts)
}
