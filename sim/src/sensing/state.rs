//! All that is known, and by whom.

use cgf_executive::{BlockId, Priority, Time};
use cgf_pdu::EntityId;
use serde::{Deserialize, Serialize};

use super::knowledge::Knowledge;
use super::radio::Nets;
use crate::contact::Contact;
use crate::message::Message;
use crate::slots::Slots;
use crate::text::values::within;
use crate::world::World;

/// Sensors scan at multiples of this.
pub(super) const TICK_US: u64 = 250_000;
/// How long an entity counts as under fire.
const UNDER_FIRE_S: f64 = 15.0;

#[derive(Default)]
pub(crate) struct Sensing {
    /// The exercise's.
    pub(crate) seed: u64,
    /// How far anything but a radar sees.
    pub(crate) visibility_m: f64,
    pub(super) knowledge: Slots<Box<Knowledge>>,
    pub(crate) nets: Nets,
    /// How many of our entities each side has.
    pub(super) sides: [usize; 4],
    /// Whether a `Scan` message is on its way.
    pub(super) scanning: bool,
}

impl Sensing {
    /// What a scenario has unless it says otherwise, and the most that it can say.
    pub(crate) const CLEAR_M: f64 = 200_000.0;

    pub(crate) fn check_visibility(visibility_m: f64) -> Result<f64, String> {
        within(visibility_m, 0.0..=Self::CLEAR_M, "m")
    }

    pub(crate) fn new(seed: u64, visibility_m: f64) -> Self {
        Self {
            seed,
            visibility_m,
            ..Self::default()
        }
    }

    /// Takes in a new entity, on a radio net of this name or else on one of its force's.
    pub(crate) fn add(&mut self, world: &mut World, entity: BlockId, net: Option<&str>) {
        let side = world.roster[entity].force.side();
        self.sides[usize::from(side.0)] += 1;
        self.nets.join(entity, side, net);
        self.keep_scanning(world);
    }

    pub(crate) fn remove(&mut self, world: &World, entity: BlockId) {
        self.sides[usize::from(world.roster[entity].force.side().0)] -= 1;
        self.nets.leave(entity);
        self.forget(entity);
    }

    /// Empties an entity's memory.
    pub(crate) fn forget(&mut self, entity: BlockId) {
        self.knowledge.remove(entity);
    }

    /// Nothing is scanned for while all the entities that there are belong to one side of ours.
    pub(crate) fn keep_scanning(&mut self, world: &mut World) {
        let sides = self.sides.iter().filter(|count| **count > 0).count();
        if !self.scanning && (sides > 1 || sides == 1 && world.tracker.len() > 0) {
            self.scanning = true;
            let due = Time::from_micros((world.now().micros() / TICK_US + 1) * TICK_US);
            world.send_at(world.managers.initialization, due, Message::Scan);
        }
    }

    /// What an entity remembers.
    pub(crate) fn contacts(&self, entity: BlockId, now: Time) -> impl Iterator<Item = &Contact> {
        let all = self
            .knowledge
            .get(entity)
            .map_or(&[][..], |it| &it.contacts);
        all.iter().filter(move |it| !it.is_forgotten(now))
    }

    pub(crate) fn contact(&self, entity: BlockId, id: EntityId, now: Time) -> Option<&Contact> {
        self.contacts(entity, now).find(|it| it.id == id)
    }

    /// The enemies that it knows of.
    pub(crate) fn threats<'a>(
        &'a self,
        world: &World,
        entity: BlockId,
    ) -> impl Iterator<Item = &'a Contact> + use<'a> {
        let side = world.roster[entity].force.side();
        let contacts = self.contacts(entity, world.now());
        contacts.filter(move |it| it.threatens(side))
    }

    pub(crate) fn is_under_fire(&self, entity: BlockId, now: Time) -> bool {
        let fired_on = self.knowledge.get(entity).and_then(|it| it.fired_on);
        fired_on.is_some_and(|time| now.seconds_since(time) < UNDER_FIRE_S)
    }

    /// The entity's knowledge, which is made if it has none.
    pub(super) fn knowledge(&mut self, entity: BlockId) -> &mut Knowledge {
        if self.knowledge.get(entity).is_none() {
            let blank = Knowledge {
                entity,
                contacts: Vec::new(),
                reported: None,
                fired_on: None,
            };
            self.knowledge.insert(entity, Box::new(blank));
        }
        &mut self.knowledge[entity]
    }

    pub(crate) fn save(&self) -> SavedSensing {
        SavedSensing {
            seed: self.seed,
            visibility_m: self.visibility_m,
            knowledge: self.knowledge.iter().map(|it| (**it).clone()).collect(),
            nets: self.nets.clone(),
            scanning: self.scanning,
        }
    }

    pub(crate) fn restore(saved: SavedSensing, world: &World) -> Self {
        let mut sensing = Self::new(saved.seed, saved.visibility_m);
        (sensing.nets, sensing.scanning) = (saved.nets.indexed(), saved.scanning);
        for knowledge in saved.knowledge {
            sensing
                .knowledge
                .insert(knowledge.entity, Box::new(knowledge));
        }
        for identity in world.roster.iter() {
            sensing.sides[usize::from(identity.force.side().0)] += 1;
        }
        sensing
    }
}

/// Tells an entity's gunner, and its unit, that there is news.
pub(super) fn alert(world: &mut World, entity: BlockId) {
    world
        .executive
        .send(entity, Priority::Normal, Message::Alert);
}

impl SavedSensing {
    pub(crate) fn is_sound(&self, is_entity: &dyn Fn(BlockId) -> bool) -> bool {
        self.knowledge.iter().all(|it| is_entity(it.entity))
            && self.nets.all_stations().all(is_entity)
    }
}

#[derive(Debug, Serialize, Deserialize)]
pub(crate) struct SavedSensing {
    seed: u64,
    visibility_m: f64,
    knowledge: Vec<Knowledge>,
    nets: Nets,
    scanning: bool,
}
