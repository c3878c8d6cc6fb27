//! Combat by DIS rules: the shooter says what it hit, and the target's owner what that did.

mod aim;
mod barrage;
mod damage;
mod gunner;
mod shot;
mod state;

pub(crate) use barrage::fire_barrage;
pub(crate) use damage::inflict;
pub(crate) use state::{Combat, SavedCombat};
