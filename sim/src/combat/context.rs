//! What combat works on, and the dispatch of its messages.

use cgf_executive::BlockId;
use glam::DVec2;

use super::barrage::fire_barrage;
use super::damage::inflict;
use super::state::Combat;
use crate::catalog::Damage;
use crate::driving::Driving;
use crate::link::Outbox;
use crate::messages::CombatMessage;
use crate::sensing::Sensing;
use crate::smoke::Smoke;
use crate::world::World;

/// The parts of the exercise that a gunner or a detonation may change.
pub(crate) struct Context<'a> {
    pub(crate) world: &'a mut World,
    pub(crate) outbox: &'a mut Outbox,
    pub(crate) driving: &'a mut Driving,
    pub(crate) sensing: &'a mut Sensing,
    pub(crate) smoke: &'a mut Smoke,
    /// The shots that the handler has fired, for the caller to show.
    pub(crate) tracers: Vec<Tracer>,
}

/// A shot's path in the arena's plan.
pub(crate) struct Tracer {
    pub(crate) shooter: cgf_pdu::EntityId,
    pub(crate) from: DVec2,
    pub(crate) to: DVec2,
    pub(crate) flight_s: f64,
}

impl Combat {
    pub(crate) fn handle(&mut self, cx: &mut Context, to: BlockId, message: CombatMessage) {
        match message {
            CombatMessage::Aim => self.aim(cx, to),
            CombatMessage::Sweep => self.sweep(cx.world, cx.driving, cx.sensing, to),
            CombatMessage::ShotImpact(shot) => self.apply_impact(cx, &shot),
            CombatMessage::Barrage(barrage) => {
                let rank = self.barrages.range(..barrage.order).count();
                fire_barrage(cx, barrage, rank);
            }
            CombatMessage::RemoteDetonation(burst) => {
                cx.smoke.notice_burst(cx.world, &burst);
                self.receive_detonation(cx.world, cx.sensing, &burst)
            }
            CombatMessage::Crash => inflict(cx.world, to, Damage::Destroyed, None),
            CombatMessage::Release => self.release_bomb(cx, to),
            CombatMessage::Thaw => self.thaw(cx.world, cx.sensing),
        }
    }
}
