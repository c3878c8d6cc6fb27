//! The date in the simulated world, and the terms on which a manager has stopped the exercise.

use super::state::Exercise;
use crate::kernel::DateTime;
use crate::messages::Transition;

impl Exercise {
    /// The date and time of day now, if the scenario or a Start has given one.
    pub(crate) fn date(&self) -> Option<DateTime> {
        let elapsed_us = self.world.now().micros() as i64;
        Some(
            self.start_time?
                .plus_micros(elapsed_us.saturating_add(self.clock_overrun_us())),
        )
    }

    pub(crate) fn set_date(&mut self, date: DateTime) {
        self.start_time = Some(date.plus_micros(-(self.world.now().micros() as i64)));
    }

    /// How long the world's clock has run on in the present freeze.
    fn clock_overrun_us(&self) -> i64 {
        let since = self.inbox.management.clock_runs_since;
        since.map_or(0, |since| {
            self.world
                .link_now()
                .micros()
                .saturating_sub(since.micros()) as i64
        })
    }

    /// Applies a Stop's reason and frozen behaviour to an exercise that has just been paused.
    pub(crate) fn begin_stop(&mut self, reason: u8, behavior: u8) {
        let now = self.world.link_now();
        if behavior & Transition::RUN_CLOCK != 0 {
            self.inbox.management.clock_runs_since = Some(now);
        }
        if reason == Transition::TERMINATION {
            // The entities leave the network, but stay here to be looked at or saved.
            let entities = self.entities();
            self.withdraw_units(&entities);
            for entity in entities {
                self.switch_radio_off(entity);
                self.updates
                    .deactivate(&self.world, &mut self.outbox, entity);
            }
            self.outbox.silent_from = Some(now);
        } else if behavior & Transition::TRANSMIT == 0 {
            // Others must first hear that each entity is frozen, or they would extrapolate it.
            let spread_s = self.updates.announcing_s(self.world.roster.len());
            self.outbox.silent_from = Some(now.plus_seconds(spread_s));
        }
    }

    /// Ends the terms of the last Stop.
    pub(crate) fn end_stop(&mut self) {
        let overrun_us = self.clock_overrun_us();
        self.start_time = self.start_time.map(|time| time.plus_micros(overrun_us));
        self.inbox.management.clock_runs_since = None;
        self.outbox.silent_from = None;
    }
}
