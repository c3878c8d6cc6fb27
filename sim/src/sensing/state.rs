//! All that is known, and by whom.

use cgf_executive::{BlockId, Priority, Time};
use cgf_pdu::EntityId;

use super::knowledge::Knowledge;
use crate::kernel::Slots;
use crate::messages::{Contact, ExerciseMessage, SensingMessage};
use crate::radio::Nets;
use crate::text::values::within;
use crate::tracker::Track;
use crate::world::{EntityView, World};

/// Sensors scan at multiples of this.
pub(super) const TICK_US: u64 = 250_000;
/// How long an entity counts as under fire.
const UNDER_FIRE_S: f64 = 15.0;

#[derive(Default)]
pub(crate) struct Sensing {
    /// The exercise's seed.
    pub(crate) seed: u64,
    /// How far anything but a radar sees.
    pub(crate) visibility_m: f64,
    pub(crate) is_night: bool,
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

    /// Handles a message, and says how many entities scanned.
    pub(crate) fn handle(&mut self, world: &mut World, message: SensingMessage) -> usize {
        match message {
            SensingMessage::Scan => return self.scan(world),
            SensingMessage::Radio(sighting) => self.receive(world, &sighting),
            SensingMessage::Fired { shooter, target } => {
                if let Some(shooter) = EntityView::find(world, shooter) {
                    self.hear(world, &shooter, target);
                }
            }
        }
        0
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
            world.send_at(world.managers.initialization, due, SensingMessage::Scan);
        }
    }

    /// What an entity remembers.
    pub(crate) fn contacts(&self, entity: BlockId, now: Time) -> impl Iterator<Item = &Contact> {
        let all = self
            .knowledge
            .get(entity)
            .map_or(&[][..], |knowledge| &knowledge.contacts);
        all.iter().filter(move |contact| !contact.is_forgotten(now))
    }

    pub(crate) fn contact(&self, entity: BlockId, id: EntityId, now: Time) -> Option<&Contact> {
        self.contacts(entity, now).find(|contact| contact.id == id)
    }

    /// The enemies that an entity knows of.
    pub(crate) fn threats<'a>(
        &'a self,
        world: &'a World,
        entity: BlockId,
    ) -> impl Iterator<Item = &'a Contact> + use<'a> {
        let side = world.roster[entity].force.side();
        let contacts = self.contacts(entity, world.now());
        let has_given_up = |id| world.tracker.get(id).is_some_and(Track::has_surrendered);
        contacts.filter(move |contact| contact.threatens(side) && !has_given_up(contact.id))
    }

    pub(crate) fn is_under_fire(&self, entity: BlockId, now: Time) -> bool {
        let fired_on = self
            .knowledge
            .get(entity)
            .and_then(|knowledge| knowledge.fired_on);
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
                remembered: Vec::new(),
                shelled: None,
            };
            self.knowledge.insert(entity, Box::new(blank));
        }
        &mut self.knowledge[entity]
    }
}

/// Tells an entity's gunner, and its unit, that there is news.
pub(super) fn alert(world: &mut World, entity: BlockId) {
    world.send(entity, Priority::Normal, ExerciseMessage::Alert);
}
