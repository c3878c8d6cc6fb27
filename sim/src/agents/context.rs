//! What behaviours work on.

use crate::artillery::Artillery;
use crate::avionics::Avionics;
use crate::combat::Combat;
use crate::driving::Driving;
use crate::engineering::Engineering;
use crate::link::Outbox;
use crate::logistics::Logistics;
use crate::mounting::Mounting;
use crate::sensing::Sensing;
use crate::smoke::Smoke;
use crate::tactics::Tactics;
use crate::units::Units;
use crate::world::World;

/// The parts of the exercise that a behaviour may read or change.
pub(crate) struct Context<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) driving: &'a mut Driving,
    pub(crate) sensing: &'a mut Sensing,
    pub(crate) combat: &'a mut Combat,
    pub(crate) tactics: &'a mut Tactics,
    pub(crate) units: &'a mut Units,
    pub(crate) smoke: &'a mut Smoke,
    pub(crate) artillery: &'a mut Artillery,
    pub(crate) avionics: &'a Avionics,
    pub(crate) engineering: &'a mut Engineering,
    pub(crate) logistics: &'a mut Logistics,
    pub(crate) mounting: &'a mut Mounting,
    pub(crate) outbox: &'a Outbox,
}
