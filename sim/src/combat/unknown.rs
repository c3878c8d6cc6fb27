//! The munition types that other simulators have detonated and that no table has, for `doctor`.

use cgf_executive::Time;
use cgf_pdu::EntityType;

use crate::catalog::{Class, MunitionIndex};

/// The most types. A further one takes the place of the one that has been silent longest.
const TYPES_MAX: usize = 64;
/// A type is forgotten this long after its last detonation.
const MEMORY_S: f64 = 3_600.0;

pub(crate) struct UnknownMunition {
    pub(crate) dis: EntityType,
    /// What its last detonation counted as.
    pub(crate) counted_as: MunitionIndex,
    pub(crate) detonations: u64,
    /// The link time of its last detonation.
    heard: Time,
}

/// In the order in which they were last heard. They change nothing in the exercise, and are not saved.
#[derive(Default)]
pub(crate) struct UnknownMunitions(Vec<UnknownMunition>);

impl UnknownMunitions {
    pub(super) fn note(&mut self, dis: EntityType, class: Class, now: Time) {
        let place = self.0.iter().position(|known| known.dis == dis);
        let earlier = place.map_or(0, |place| self.0.remove(place).detonations);
        if self.0.len() == TYPES_MAX {
            self.0.remove(0);
        }
        self.0.push(UnknownMunition {
            dis,
            counted_as: class.munition,
            detonations: earlier + 1,
            heard: now,
        });
    }

    /// The latest first.
    pub(crate) fn recent(&self, now: Time) -> impl Iterator<Item = &UnknownMunition> {
        let latest = self.0.iter().rev();
        latest.take_while(move |known| now.seconds_since(known.heard) < MEMORY_S)
    }
}
