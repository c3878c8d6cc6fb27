//! Reading ahead of the work.
//!
//! A large crowd does not fit in the processor's caches, and an entity's data are found one step
//! after another, each of which would wait for memory. Reading the same step for a batch of
//! entities in one tight loop lets those waits overlap. Nothing here changes any state.

use std::hint::black_box;

use cgf_executive::BlockId;

use crate::world::World;

/// How many entities are read ahead at once: enough to overlap, and few enough to stay cached.
pub(crate) const BATCH: usize = 64;
/// Fewer entities than this fit in the caches anyway.
const CROWD_MIN: usize = 2_000;

impl World {
    pub(crate) fn is_crowded(&self) -> bool {
        self.roster.len() >= CROWD_MIN
    }

    /// Reads the bodies of up to a batch of entities, and the ground under them.
    pub(crate) fn prefetch(&self, entities: &[BlockId]) {
        for body in entities
            .iter()
            .filter_map(|&entity| self.bodies.get(entity))
        {
            black_box((body.activity, body.turret, body.gun, body.sweep, body.kind));
            black_box(body.model.flight().cloned());
        }
        let (now, mut points, mut count) = (self.now(), [[0.0; 2]; BATCH], 0);
        for body in entities
            .iter()
            .filter_map(|&entity| self.bodies.get(entity))
        {
            let (from, elapsed_s) = (body.activity.from, now.seconds_since(body.activity.start));
            points[count] = (from.position + from.direction * from.speed_mps * elapsed_s).into();
            count += 1;
        }
        self.terrain.warm(&points[..count]);
    }
}
