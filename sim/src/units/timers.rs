//! A unit's timers.

use cgf_executive::{BlockId, Priority};

use super::Context;
use super::unit::Units;
use crate::kernel::{Purpose, Random, UnitId};
use crate::messages::{AgentMessage, UnitMessage, UnitTimer};
use crate::radio::Nets;
use crate::sensing::Sensing;
use crate::world::World;

/// How often an order is repeated.
const REPEAT_S: f64 = 2.0;

impl Units {
    /// Starts one of a unit's timers, unless that timer is running already.
    pub(super) fn set_timer(
        &mut self,
        world: &mut World,
        unit: UnitId,
        timer: UnitTimer,
        after_s: f64,
    ) {
        if !std::mem::replace(&mut self[unit].timer_pending[timer as usize], true) {
            let due = world.now().plus_seconds(after_s);
            world.send_at(
                world.managers.initialization,
                due,
                UnitMessage::Timer(unit, timer),
            );
        }
    }

    /// Handles a message, and says how many members it concerned.
    pub(crate) fn handle(
        &mut self,
        cx: &mut Context,
        sensing: &Sensing,
        to: BlockId,
        message: UnitMessage,
    ) -> usize {
        match message {
            UnitMessage::Timer(unit, timer) => self.timer_ran_out(cx, sensing, unit, timer),
            UnitMessage::Driven(outcome) => {
                self.driven(cx, to, outcome);
                0
            }
        }
    }

    fn timer_ran_out(
        &mut self,
        cx: &mut Context,
        sensing: &Sensing,
        unit: UnitId,
        timer: UnitTimer,
    ) -> usize {
        let Some(known) = self.units.get_mut(unit) else {
            return 0;
        };
        known.timer_pending[timer as usize] = false;
        match timer {
            UnitTimer::Tick => return self.tick(cx, unit),
            UnitTimer::Briefing => return self.brief_more(cx, unit),
            UnitTimer::Succession => self.succeed(cx.world, unit),
            UnitTimer::Report => self.report_contacts(cx.world, sensing, unit),
        }
        0
    }

    fn tick(&mut self, cx: &mut Context, unit: UnitId) -> usize {
        let Some((commander, _)) = self[unit].mission.as_ref().and_then(|it| it.runner) else {
            return 0;
        };
        let mut random = Random::at(
            self.seed,
            Purpose::Command,
            cx.world.roster[commander].id,
            cx.world.now(),
        );
        let repeats = self.repeat_drills(cx.world, unit, commander, &mut random);
        let (mut next_s, mut outcome, mut followers) = (repeats.then_some(REPEAT_S), None, 0);
        let is_halted = self.must_give_way(cx.world, unit);
        if let Some(mission) = &mut self[unit].mission
            && let Some(march) = &mut mission.march
        {
            (march.is_halted, march.is_hurrying) = (is_halted, mission.conduct.is_hurrying);
            let passed = march
                .vias
                .len()
                .saturating_sub(cx.driving.vias_left(commander).len());
            mission.passed.extend(march.vias.drain(..passed));
            // The order to form up takes the place of a drill, and of standing orders.
            outcome = march.tick(cx, |world, member| {
                let hears =
                    member == commander || Nets::carries(world, commander, member, &mut random);
                if hears && member != commander {
                    mission.drills.retain(|it| it.entity != member);
                    world.send(member, Priority::Normal, AgentMessage::Dismiss(None));
                }
                hears
            });
            (next_s, followers) = (Some(march.tick_s()), march.followers.len());
        }
        if let Some(outcome) = outcome {
            self.end_march(cx, unit, outcome);
        }
        next_s.inspect(|&after_s| self.set_timer(cx.world, unit, UnitTimer::Tick, after_s));
        followers
    }
}
