//! Contacts as symbols. Nothing here reads the entity that a contact is of.

use super::course::Course;
use super::scene::{SIDES, side};
use super::symbol::{Symbol, icon, shown_height_m};
use crate::catalog::Damage;
use crate::messages::Contact;
use crate::world::World;

/// A contact's label gives its age in steps of this, so that it seldom changes.
const AGE_STEP_S: f64 = 10.0;

impl Contact {
    /// Its type, if that is known.
    pub(crate) fn kind(&self, world: &World) -> String {
        let identified = self.identity.map(|(_, dis)| world.type_name(dis));
        identified.unwrap_or_else(|| "unknown".to_owned())
    }

    /// Its type, and how old the last report is.
    pub(crate) fn label(&self, world: &World) -> String {
        match (world.now().seconds_since(self.time) / AGE_STEP_S).floor() * AGE_STEP_S {
            0.0 => self.kind(world),
            age_s => format!("{}, {age_s} s ago", self.kind(world)),
        }
    }

    /// `other` until it has been identified.
    pub(crate) fn force(&self) -> cgf_pdu::Force {
        self.identity.map(|(force, _)| force).unwrap_or_default()
    }

    pub(crate) fn damage(&self) -> Damage {
        match self.destroyed {
            true => Damage::Destroyed,
            false => Damage::None,
        }
    }

    /// It stands where it was last reported, and faces the way that it was going.
    pub(super) fn symbol(&self, world: &World) -> Symbol {
        let (at, velocity) = (self.at.truncate(), self.velocity_mps);
        let heading_rad = libm::atan2(velocity.x, velocity.y);
        Symbol {
            course: Course::straight(world.link_now(), at, Default::default(), heading_rad),
            name: self.label(world),
            side: SIDES[side(self.force())],
            local: false,
            icon: self.identity.map_or("unknown", |(_, dis)| icon(dis)),
            damage: self.damage(),
            hull: None,
            turret: None,
            strength: None,
            damaged: None,
            echelon: None,
            riders: None,
            height: self.airborne.then(|| shown_height_m(self.at.z)),
            radar: None,
            route: Vec::new(),
            fix: None,
        }
    }
}
