//! A unit's timers.

use cgf_executive::Priority;

use super::Around;
use super::unit::Units;
use crate::message::{Message, Signal};
use crate::random::{Purpose, Random};
use crate::sensing::{Nets, Sensing};
use crate::world::World;

/// How often an order is repeated.
const REPEAT_S: f64 = 2.0;

impl Units {
    /// Has a signal come after a time, unless one of its kind is on its way.
    pub(super) fn signal(&mut self, world: &mut World, unit: u32, signal: Signal, after_s: f64) {
        if !std::mem::replace(&mut self[unit].signalled[signal as usize], true) {
            let due = world.now().plus_seconds(after_s);
            world.send_at(
                world.managers.initialization,
                due,
                Message::Unit(unit, signal),
            );
        }
    }

    /// Handles a signal, and says how many members that concerned.
    pub(crate) fn signalled(
        &mut self,
        (world, driving): Around,
        sensing: &Sensing,
        unit: u32,
        signal: Signal,
    ) -> usize {
        let Some(known) = self.units.get_mut(&unit) else {
            return 0;
        };
        known.signalled[signal as usize] = false;
        match signal {
            Signal::Tick => return self.tick((world, driving), unit),
            Signal::Succession => self.succeed(world, unit),
            Signal::Report => self.report_contacts(world, sensing, unit),
        }
        0
    }

    fn tick(&mut self, (world, driving): Around, unit: u32) -> usize {
        let Some((commander, _)) = self[unit].mission.as_ref().and_then(|it| it.runner) else {
            return 0;
        };
        let mut random = Random::at(
            self.seed,
            Purpose::Command,
            world.roster[commander].id,
            world.now(),
        );
        let repeats = self.repeat_drills(world, unit, commander, &mut random);
        let (mut next_s, mut ending, mut followers) = (repeats.then_some(REPEAT_S), None, 0);
        if let Some(mission) = &mut self[unit].mission
            && let Some(march) = &mut mission.march
        {
            let passed = march
                .vias
                .len()
                .saturating_sub(driving.vias_left(commander).len());
            mission.passed.extend(march.vias.drain(..passed));
            // The order to form up takes the place of a drill, and of standing orders.
            ending = march.tick((world, driving), |world, member| {
                let hears =
                    member == commander || Nets::carries(world, commander, member, &mut random);
                if hears && member != commander {
                    mission.drills.retain(|it| it.entity != member);
                    world
                        .executive
                        .send(member, Priority::Normal, Message::Dismiss(None));
                }
                hears
            });
            (next_s, followers) = (Some(march.tick_s()), march.followers.len());
        }
        if let Some(ending) = ending {
            self.end_march((world, driving), unit, ending);
        }
        next_s.inspect(|&after_s| self.signal(world, unit, Signal::Tick, after_s));
        followers
    }
}
