//! A unit that has no mission still gets out from under shellfire.

use cgf_executive::BlockId;
use glam::DVec2;

use super::unit::Units;
use crate::kernel::UnitId;
use crate::messages::{Assignment, Role};
use crate::sensing::Sensing;
use crate::world::World;

/// How far the unit moves.
const FLIGHT_M: f64 = 350.0;
/// The members this near to the burst move.
const ENDANGERED_M: f64 = 400.0;
/// A unit does not back towards a burst that is this far behind its leader.
const BEHIND_M: f64 = 50.0;
/// A unit that has been told to move is not told again for this long.
const REST_S: f64 = 90.0;

impl Units {
    /// Has an idle unit leave, if one of its members has just been shelled.
    pub(crate) fn flee_shelling(&mut self, world: &mut World, sensing: &Sensing, entity: BlockId) {
        let (now, burst) = (world.now(), sensing.shelling(entity, world.now()));
        let (Some(burst), Some(own)) = (burst, self.unit_of(entity)) else {
            return;
        };
        let chain = self.chain(own);
        let is_busy = |unit: &UnitId| self[*unit].mission.is_some();
        let formations = chain.iter().take_while(|unit| self.is_small(**unit));
        let unit = formations.last().copied().unwrap_or(own);
        let is_resting = self[unit]
            .fled
            .is_some_and(|time| now.seconds_since(time) < REST_S);
        if is_resting || self.is_detached(entity) || chain.iter().any(is_busy) {
            return;
        }
        self[unit].fled = Some(now);
        // All leave the same way: to the rear, or the other way if the arena ends there. A leader goes on
        // if it is under way or the shells fall behind it, since it may have turned to flee already.
        let state = world.state(self[unit].leader.unwrap_or(entity));
        let goes_on =
            state.speed_mps > 0.5 || (state.position - burst).dot(state.direction) > BEHIND_M;
        let way = state.direction * if goes_on { FLIGHT_M } else { -FLIGHT_M };
        let has_room = world
            .terrain
            .arena()
            .contains((state.position + 1.5 * way).into());
        let by: DVec2 = if has_room { way } else { -way };
        let mut drill = Assignment::named("drill_flee");
        drill
            .pairs
            .push(("at".into(), format!("{:.3},{:.3}", by.x, by.y)));
        self.serials += 1;
        let serial = self.serials;
        for member in self.troops(world, unit, false) {
            let is_idle = self.commander_of(member).is_none();
            if is_idle && world.state(member).position.distance(burst) < ENDANGERED_M {
                self.brief(world, member, Role { unit, serial }, drill.clone());
            }
        }
        let text = format!(
            "under shellfire near {:.0},{:.0}; moving out of it",
            burst.x, burst.y
        );
        self.tell_operator(world, unit, entity, text);
    }
}
