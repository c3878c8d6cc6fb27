//! Sighting reports over the radio.

use std::time::Duration;

use cgf_executive::{BlockId, Priority};

use super::state::{Sensing, alert};
use crate::catalog::Damage;
use crate::kernel::{Purpose, Random};
use crate::link::RemoteReport;
use crate::messages::{Broadcast, Contact, LinkMessage, SensingMessage, Sighting, Source};
use crate::radio::{Nets, antenna, has_radio, reaches};
use crate::world::{EntityView, World};

/// With no news, an entity repeats what it sees this often.
const REPEAT_S: f64 = 10.0;

impl Sensing {
    /// Tells an entity's net what it sees and who fires on it, if there is news or it is time to.
    pub(super) fn report(&mut self, world: &mut World, entity: BlockId, news: bool) {
        let (now, knowledge) = (world.now(), &mut self.knowledge[entity]);
        if !news
            && knowledge
                .reported
                .is_some_and(|time| now.seconds_since(time) < REPEAT_S)
        {
            return;
        }
        let is_own = |contact: &&Contact| match contact.source {
            Source::Heard => contact.attacker && contact.time == now,
            _ => contact.is_in_sight(now),
        };
        let contacts: Vec<_> = knowledge.contacts.iter().filter(is_own).copied().collect();
        if !contacts.is_empty() {
            knowledge.reported = Some(now);
            broadcast(world, entity, None, contacts.clone());
            self.transmit(world, entity, contacts, self.nets.stations(entity));
        }
    }

    /// Has a commander pass all the enemies that it knows of to one on another net.
    pub(crate) fn relay(&self, world: &mut World, from: BlockId, to: BlockId) {
        let contacts = self.threats(world, from).copied().collect();
        self.transmit(world, from, contacts, &[to]);
    }

    /// Has a commander pass all the enemies that it knows of to a unit's leaders on other nodes.
    pub(crate) fn relay_to_other_nodes(&self, world: &mut World, from: BlockId, unit: &str) {
        let contacts = self.threats(world, from).copied().collect();
        broadcast(world, from, Some(unit.to_owned()), contacts);
    }

    /// Gives another node's report to those of ours whom it reaches: the stations on its net, or the
    /// `leader` whose command net it is on.
    pub(crate) fn overhear(
        &self,
        world: &mut World,
        report: RemoteReport,
        leader: Option<BlockId>,
    ) {
        let sender = world
            .tracker
            .get(report.sender)
            .and_then(|track| EntityView::remote(world, track));
        let Some(sender) = sender.filter(|_| !world.executive.is_paused()) else {
            return;
        };
        let mut random = Random::at(self.seed, Purpose::Radio, sender.id, world.now());
        let is_reached = |station: &BlockId| {
            let tip = antenna(&EntityView::local(world, *station));
            world.roster[*station].force.side() == sender.side
                && has_radio(world, *station)
                && !random.chance(report.radio.loss)
                && reaches(&world.terrain, antenna(&sender), tip, report.radio.range)
        };
        let stations = self.nets.stations_on(&report.net).iter().copied();
        let listeners: Vec<_> = stations.chain(leader).filter(is_reached).collect();
        // Entities never hold contacts on their own side.
        let mut contacts = report.contacts;
        contacts.retain(|contact| {
            let ours = world.roster.by_id(contact.id);
            ours.is_none_or(|entity| world.roster[entity].force.side() != sender.side)
        });
        if !listeners.is_empty() {
            deliver(
                world,
                report.radio.delay,
                Sighting {
                    contacts,
                    listeners,
                },
            );
        }
    }

    fn transmit(
        &self,
        world: &mut World,
        from: BlockId,
        mut contacts: Vec<Contact>,
        to: &[BlockId],
    ) {
        let mut random = Random::at(
            self.seed,
            Purpose::Radio,
            world.roster[from].id,
            world.now(),
        );
        let is_reached = |station: &BlockId| {
            *station != from && Nets::carries(world, from, *station, &mut random)
        };
        let listeners: Vec<_> = to.iter().copied().filter(is_reached).collect();
        if listeners.is_empty() {
            return;
        }
        for contact in &mut contacts {
            (contact.source, contact.sight_until) = (Source::Reported, None);
        }
        deliver(
            world,
            world.kind(from).radio.delay,
            Sighting {
                contacts,
                listeners,
            },
        );
    }

    /// Handles the message that a report has been said.
    pub(crate) fn receive(&mut self, world: &mut World, sighting: &Sighting) {
        let now = world.now();
        for &entity in &sighting.listeners {
            if world
                .bodies
                .get(entity)
                .is_none_or(|body| body.damage == Damage::Destroyed)
            {
                continue;
            }
            let (knowledge, mut news) = (self.knowledge(entity), false);
            for contact in &sighting.contacts {
                news |= knowledge.learn(contact, now);
            }
            if news {
                alert(world, entity);
            }
        }
    }
}

/// Has a report reach its listeners once it has been said.
fn deliver(world: &mut World, delay: Duration, sighting: Sighting) {
    let message = SensingMessage::Radio(Box::new(sighting));
    world.send_at(world.managers.initialization, world.now() + delay, message);
}

/// Offers a report to the network.
fn broadcast(world: &mut World, from: BlockId, unit: Option<String>, contacts: Vec<Contact>) {
    let message = LinkMessage::Broadcast(Box::new(Broadcast {
        from,
        unit,
        contacts,
    }));
    world.send(world.managers.network, Priority::Normal, message);
}
