//! Which detonation destroyed another simulator's entity. No PDU says so.

use std::collections::VecDeque;

use cgf_executive::Time;
use cgf_pdu::{EntityId, EntityType, EventId};
use glam::DVec3;

use crate::catalog::{Aspect, MunitionIndex};
use crate::tracker::TrackChange;
use crate::world::World;

/// The most detonations that are remembered.
const IMPACTS_MAX: usize = 4_096;
/// A simulator may show damage only with its next heartbeat, 5 s after the hit.
const MEMORY_S: f64 = 6.0;
/// How long a simulator usually takes to show damage.
const PROMPT_S: f64 = 0.1;
/// Half the length of a large hull.
const HULL_M: f64 = 5.0;
/// Another simulator's munition may reach further than ours does: this far, if the loss follows soon.
const NEAR_MISS_M: f64 = 50.0;
const NEAR_MISS_S: f64 = 2.0;
/// Simulators' grounds differ, so a burst this far above or below an entity counts as level with it.
const LEVEL_M: f64 = 150.0;

/// A detonation, of any node.
#[derive(Clone, Copy, Debug)]
pub(super) struct Impact {
    /// Link time.
    pub(super) time: Time,
    pub(super) shooter: EntityId,
    /// The entity that it hit, if any.
    pub(super) struck: Option<EntityId>,
    pub(super) event: EventId,
    pub(super) munition: EntityType,
    /// The munition of the catalog that it counts as.
    pub(super) class: MunitionIndex,
    /// Geocentric.
    pub(super) position_m: DVec3,
}

impl Impact {
    /// The distance along the ground to a geocentric point.
    fn miss_m(&self, point_m: DVec3) -> f64 {
        let (apart_m, up) = (self.position_m - point_m, point_m.normalize_or_zero());
        match apart_m.dot(up).abs() < LEVEL_M {
            true => apart_m.reject_from_normalized(up).length(),
            false => f64::INFINITY,
        }
    }
}

/// The recent detonations, oldest first.
#[derive(Debug, Default)]
pub(super) struct Impacts(VecDeque<Impact>);

impl Impacts {
    pub(super) fn add(&mut self, impact: Impact) {
        if self.0.len() == IMPACTS_MAX {
            self.0.pop_front();
        }
        self.0.push_back(impact);
    }

    /// The detonation that best explains a loss that has just been reported.
    pub(super) fn cause_of(&self, world: &World, loss: &TrackChange) -> Option<&Impact> {
        let age_s = |impact: &Impact| world.link_now().seconds_since(impact.time);
        let recent = || (self.0.iter().rev()).take_while(|impact| age_s(impact) <= MEMORY_S);
        let miss_m = |impact: &Impact| impact.miss_m(loss.position_m);
        let is_struck = |impact: &&Impact| impact.struck == Some(loss.id);
        let kind = world.catalog.nearest(loss.entity_type);
        let can_have_harmed = |impact: &&Impact| {
            let munition = &world.catalog[impact.class];
            let aspect = match is_struck(impact) {
                true => Aspect::Rear,
                false if miss_m(impact) < munition.blast_m + HULL_M => Aspect::Burst,
                false => return false,
            };
            kind.is_none_or(|kind| munition.chances(&kind.target_keys, aspect) != [0.0; 3])
        };
        let is_near_miss = |impact: &&Impact| {
            age_s(impact) <= NEAR_MISS_S
                && miss_m(impact) < NEAR_MISS_M
                && world.catalog[impact.class].is_harmful()
        };
        // Of several hits since the entity could last have been reported, the first had the first chance.
        let harmful = || recent().filter(can_have_harmed);
        let prompt = harmful().take_while(|impact| age_s(impact) <= PROMPT_S);
        (prompt.last())
            .or_else(|| harmful().next())
            .or_else(|| recent().find(is_struck))
            .or_else(|| {
                let near = recent().filter(is_near_miss);
                near.min_by(|a, b| miss_m(a).total_cmp(&miss_m(b)))
            })
    }
}
