//! The units as they are stored.

use cgf_executive::BlockId;
use foldhash::HashSet;

use super::attaching::LEVELS_MAX;
use super::unit::{Mission, Unit, Units};
use crate::kernel::{NUMBERS_MAX, Portion, UnitId};

impl Units {
    pub(crate) fn save(&self, portion: Portion) -> Self {
        let units = portion.of(self.units.iter());
        Self {
            units: units.map(|(id, unit)| (id, unit.clone())).collect(),
            names: portion.unsplit(&self.names),
            members: portion.unsplit(&self.members),
            marching: None,
            ..*self
        }
    }

    pub(crate) fn is_valid(&self, is_entity: &dyn Fn(BlockId) -> bool) -> bool {
        let unit = |number: &UnitId| self.units.get(*number);
        let enlisted: usize = self.iter().map(|(_, it)| it.members.len()).sum();
        let held: HashSet<_> = self.iter().flat_map(|(_, it)| &it.subunits).collect();
        let fits = |(number, own): (UnitId, &Unit)| {
            // A ring of parents would have no top.
            let mut parents = std::iter::successors(own.parent, |it| unit(it)?.parent);
            let is_below =
                |subunit: &UnitId| unit(subunit).is_some_and(|it| it.parent == Some(number));
            let is_member = |it: &BlockId| is_entity(*it) && self.unit_of(*it) == Some(number);
            number <= self.made
                && own.parent.is_some() == held.contains(&number)
                && parents.nth(2 * LEVELS_MAX).is_none()
                && own.subunits.iter().all(is_below)
                && own.members.iter().all(is_member)
                && own.leader.is_none_or(is_entity)
                && (1.0..1e4).contains(&own.spacing_m)
                && own.mission.as_ref().is_none_or(|it| it.is_valid(is_entity))
        };
        self.iter().all(fits)
            && self.members.iter().count() == enlisted
            && self.names.values().all(|it| unit(it).is_some())
            && usize::from(self.made) < NUMBERS_MAX
            && self.serials < u64::MAX / 2
    }
}

impl Mission {
    fn is_valid(&self, is_entity: &dyn Fn(BlockId) -> bool) -> bool {
        self.runner.is_none_or(|it| is_entity(it.0))
            && self.unbriefed.iter().all(|it| it.shift.length() < 1e7)
            && self.drills.iter().all(|it| is_entity(it.entity))
            && self.march.as_ref().is_none_or(|march| {
                let mut followers = march.followers.iter();
                self.runner.is_some_and(|it| it.0 == march.commander)
                    && (0.0..1e4).contains(&march.speed_mps)
                    && (1.0..1e4).contains(&march.spacing_m)
                    && march.guide.is_valid()
                    && followers.all(|it| {
                        is_entity(it.entity)
                            && it.station.length() < 1e6
                            && it.mark_m.is_none_or(|m| m.abs() < 1e12)
                    })
            })
    }
}

/// Stores the timers that are running by their names.
pub(super) mod by_timer {
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::messages::UnitTimer;

    const TIMERS: [UnitTimer; 4] = [
        UnitTimer::Tick,
        UnitTimer::Succession,
        UnitTimer::Report,
        UnitTimer::Briefing,
    ];
    type Pending = [bool; TIMERS.len()];

    pub(crate) fn serialize<S: Serializer>(
        pending: &Pending,
        output: S,
    ) -> Result<S::Ok, S::Error> {
        let running = TIMERS.iter().filter(|timer| pending[**timer as usize]);
        output.collect_seq(running.collect::<Vec<_>>())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Pending, D::Error> {
        let mut pending = Pending::default();
        for timer in Vec::<UnitTimer>::deserialize(input)? {
            pending[timer as usize] = true;
        }
        Ok(pending)
    }
}
