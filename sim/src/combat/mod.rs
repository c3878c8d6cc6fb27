//! Combat by DIS rules: the shooter says what it hit, and the target's owner what that did.

mod aim;
mod ballistics;
mod barrage;
mod context;
mod crew;
mod damage;
mod decoys;
mod gunner;
mod indirect;
mod missiles;
mod record;
mod shot;
mod state;
mod unknown;

pub(crate) use ballistics::fall_s;
pub(crate) use context::{Context, Tracer};
pub(crate) use damage::inflict;
pub(crate) use decoys::dispense;
pub(crate) use record::SavedCombat;
pub(crate) use state::Combat;
