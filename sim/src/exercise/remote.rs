//! What the exercise does with other nodes' entities.

use super::state::Exercise;
use crate::kernel::TrackerSettings;
use crate::messages::LinkMessage;
use crate::radio::Nets;

impl Exercise {
    /// Takes in a datagram, and lets drivers know of the remote hulls that it moved.
    pub(crate) fn receive(&mut self, source: &str, datagram: &[u8]) {
        let world = &mut self.world;
        self.inbox
            .receive(world, &mut self.outbox, source, datagram);
        for id in self.inbox.fixed.drain(..) {
            world.survey_ground(id);
            let track = (world.roster.len() > 0)
                .then(|| world.tracker.get(id))
                .flatten();
            if let Some(mover) = track.and_then(|track| world.remote_hull(track)) {
                self.driving.remote_moved(world, &mover);
            }
        }
        for (shooter, position_m) in self.inbox.bursts.drain(..) {
            self.display.notice_burst(world, shooter, position_m);
        }
        for report in self.inbox.reports.drain(..) {
            let leader = Nets::commanded_unit(&report.net)
                .and_then(|name| self.units[self.units.find(name)?].leader);
            self.sensing.overhear(world, report, leader);
        }
        self.sensing.keep_scanning(world);
        self.take_services();
        self.keep_expiring();
    }

    pub(crate) fn expire_tracks(&mut self) {
        self.expiry = None;
        self.world.tracker.expire(self.world.link_now());
        self.inbox.witness.report_tracks(&mut self.world);
        self.keep_expiring();
    }

    pub(crate) fn configure_tracker(&mut self, settings: TrackerSettings) {
        self.world.tracker.configure(settings);
        self.expiry
            .take()
            .map(|timer| self.world.executive.cancel(timer));
        self.keep_expiring();
    }

    fn keep_expiring(&mut self) {
        let world = &mut self.world;
        if self.expiry.is_none() && !world.tracker.is_idle() {
            let due = world.link_now() + world.tracker.settings().period;
            self.expiry =
                Some(world.send_at_link(world.managers.tracker, due, LinkMessage::Expire));
        }
    }
}
