//! Telling the network of our radios and our units.
//!
//! Nothing is remembered of what was sent. Each radio and each unit has its turn on one tick of a
//! round, so the PDUs are spread evenly.

use std::collections::BTreeSet;
use std::time::Duration;

use cgf_executive::BlockId;
use cgf_pdu::RadioState;

use super::aggregates::{send_aggregate, send_disbanded};
use super::state::Exercise;
use crate::catalog::Damage;
use crate::link::Station;
use crate::messages::{Broadcast, LinkMessage};
use crate::radio::{Nets, has_radio};

const TICK: Duration = Duration::from_millis(100);
/// The ticks between two Transmitter PDUs of a radio, and between two Aggregate States of a unit.
const RADIO_TICKS: usize = 20;
const UNIT_TICKS: usize = 50;

impl Exercise {
    /// Sends the message for the next tick, if there is anything to announce.
    pub(super) fn keep_announcing(&mut self) {
        let (world, link) = (&mut self.world, &self.outbox.link);
        if link.radio || link.aggregates {
            world.send_at_link(
                world.managers.network,
                world.link_now() + TICK,
                LinkMessage::Announce,
            );
        }
    }

    /// Sends the heartbeats of one tick, and says how many there were.
    pub(crate) fn announce(&mut self) -> usize {
        self.keep_announcing();
        let (world, outbox) = (&self.world, &mut self.outbox);
        let tick = (world.link_now().micros() / TICK.as_micros() as u64) as usize;
        let sent_before = outbox.pdus;
        if outbox.link.radio && !outbox.is_silent(world) {
            let entities = world.roster.iter().map(|identity| identity.block);
            for entity in entities.filter(|it| it.index() % RADIO_TICKS == tick % RADIO_TICKS) {
                let state = match world.bodies[entity].damage {
                    Damage::Destroyed => RadioState::OFF,
                    _ => RadioState::ON,
                };
                if let Some(station) = Station::on_own_net(world, &self.sensing.nets, entity) {
                    station.send_state(world, outbox, state);
                }
            }
        }
        if outbox.link.aggregates && !outbox.is_silent(world) {
            for (unit, _) in self.units.iter() {
                if unit.0 as usize % UNIT_TICKS == tick % UNIT_TICKS {
                    send_aggregate(world, &self.units, outbox, unit);
                }
            }
        }
        (outbox.pdus - sent_before) as usize
    }

    /// Puts a report on the air for other nodes.
    pub(crate) fn broadcast(&mut self, report: &Broadcast) {
        let (world, from) = (&self.world, report.from);
        let is_there = world.bodies.get(from).is_some_and(|body| body.id == from);
        if !self.outbox.link.radio || !is_there || !has_radio(world, from) {
            return;
        }
        let net = report
            .unit
            .as_ref()
            .map(|unit| Nets::command_net(world.roster[from].force.side(), unit));
        let station = match &net {
            Some(net) => Some(Station::on_command_net(from, net)),
            None => Station::on_own_net(world, &self.sensing.nets, from),
        };
        if let Some(station) = station {
            station.send_report(world, &mut self.outbox, &report.contacts);
        }
    }

    /// Tells other nodes that an entity's radio is gone.
    pub(super) fn switch_radio_off(&mut self, entity: BlockId) {
        if self.outbox.link.radio
            && let Some(station) = Station::on_own_net(&self.world, &self.sensing.nets, entity)
        {
            station.send_state(&self.world, &mut self.outbox, RadioState::OFF);
        }
    }

    /// Tells other nodes of the units that are about to lose all their entities.
    pub(super) fn withdraw_units(&mut self, leaving: &[BlockId]) {
        if self.outbox.link.aggregates {
            let units = &self.units;
            let own = leaving.iter().filter_map(|entity| units.unit_of(*entity));
            let affected: BTreeSet<_> = own.flat_map(|unit| units.chain(unit)).collect();
            let leaving: BTreeSet<_> = leaving.iter().collect();
            for unit in affected {
                if units.entities(unit).iter().all(|it| leaving.contains(it)) {
                    send_disbanded(&self.world, units, &mut self.outbox, unit);
                }
            }
        }
    }
}
