//! Radars, transponders and warning receivers: what our entities radiate, and what they make of what
//! others radiate and fire.

mod radar;
mod transponder;
mod warner;

use std::collections::BTreeMap;

use cgf_executive::BlockId;
use serde::{Deserialize, Serialize};

use crate::catalog::Transponder as Fitted;
use crate::combat::{self, Combat};
use crate::link::Outbox;
use crate::messages::Duty;
use crate::world::World;
use radar::Radar;
use transponder::Transponder;
pub(crate) use transponder::notice_iff;
use warner::Warner;

/// Each map is by the index of the entity's block.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Avionics {
    radars: BTreeMap<usize, Radar>,
    transponders: BTreeMap<usize, Transponder>,
    warners: BTreeMap<usize, Warner>,
    is_ticking: bool,
}

impl Avionics {
    pub(crate) fn add(&mut self, world: &mut World, entity: BlockId) {
        let (kind, index) = (world.kind(entity), entity.index());
        // The entities of a crowd take their turns at different ticks.
        let first = world
            .now()
            .plus_seconds((index % 4) as f64 * Duty::Avionics.period_s());
        if kind.sensors.iter().any(|sensor| sensor.emitter.is_some()) {
            self.radars.insert(index, Radar::new(entity));
        }
        if kind.transponder != Fitted::None {
            self.transponders
                .insert(index, Transponder::new(entity, first));
        }
        if kind.flight.is_some_and(|flight| flight.warner) {
            self.warners.insert(index, Warner::new(entity));
        }
        self.keep_ticking(world);
    }

    pub(crate) fn remove(&mut self, world: &mut World, entity: BlockId) {
        let index = entity.index();
        self.radars.remove(&index);
        self.transponders.remove(&index);
        self.warners.remove(&index);
        world.sky.silent.remove(&index);
        world.sky.squawks.remove(&index);
    }

    fn keep_ticking(&mut self, world: &mut World) {
        if self.radars.len() + self.transponders.len() + self.warners.len() > 0 {
            world.keep_ticking(Duty::Avionics, &mut self.is_ticking);
        }
    }

    pub(crate) fn tick(&mut self, cx: &mut combat::Context, combat: &Combat) {
        self.is_ticking = false;
        let mut sent = Vec::new();
        for radar in self.radars.values_mut() {
            sent.extend(radar.tick(cx, combat));
        }
        for (emitter, systems) in sent {
            self.hear_radar(cx.world, emitter, &systems);
        }
        for transponder in self.transponders.values_mut() {
            transponder.tick(cx.world, cx.outbox);
        }
        for warner in self.warners.values_mut() {
            warner.tick(cx);
        }
        self.keep_ticking(cx.world);
    }

    pub(crate) fn is_valid(&self, is_entity: &dyn Fn(BlockId) -> bool) -> bool {
        let radars = self.radars.iter().map(|(index, it)| (*index, it.entity));
        let transponders = self
            .transponders
            .iter()
            .map(|(index, it)| (*index, it.entity));
        let warners = self.warners.iter().map(|(index, it)| (*index, it.entity));
        let mut all = radars.chain(transponders).chain(warners);
        all.all(|(index, entity)| index == entity.index() && is_entity(entity))
    }
}

/// Whether the node may send a PDU that first came with this version of DIS.
fn may_send(world: &World, outbox: &Outbox, version: u8) -> bool {
    !outbox.is_silent(world) && outbox.version() >= version
}
