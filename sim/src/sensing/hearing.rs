//! Gunfire, which is heard with no sight line.

use cgf_executive::BlockId;
use cgf_pdu::EntityId;
use glam::DVec2;

use super::state::{Sensing, alert};
use crate::catalog::Damage;
use crate::kernel::{Purpose, Random};
use crate::messages::{Contact, Source};
use crate::motion::Bounds;
use crate::world::{EntityView, World};

/// How far a shot is heard.
const EARSHOT_M: f64 = 2_000.0;
/// A shot is placed wrongly by up to this part of its distance, each way.
const ERROR_SHARE: f64 = 0.1;

impl Sensing {
    /// Tells of a shot: to other sides' entities within earshot, and to the target at any distance.
    pub(crate) fn hear(&mut self, world: &mut World, shooter: &EntityView, target: EntityId) {
        let (now, at) = (world.now(), shooter.position());
        let attacked = EntityView::find(world, target).map(|target| target.side);
        let target = world.roster.by_id(target);
        let mut listeners = Vec::from_iter(target);
        if self.sides[usize::from(shooter.side.0)] < world.roster.len() {
            let earshot = Bounds::around(at, at, EARSHOT_M);
            world.bodies.near(&earshot, |entity| listeners.push(entity));
        }
        listeners.retain(|&listener| world.roster[listener].force.side() != shooter.side);
        listeners.sort_unstable();
        listeners.dedup();
        for entity in listeners {
            let distance_m = world.state(entity).position.distance(at);
            let is_deaf = world.bodies[entity].damage == Damage::Destroyed
                || world.kind(entity).sensors.is_empty();
            if is_deaf || distance_m > EARSHOT_M && Some(entity) != target {
                continue;
            }
            let identity = &world.roster[entity];
            let mut random = Random::at(self.seed, Purpose::Hearing, identity.id, now);
            let error_m = random.point(DVec2::NEG_ONE, DVec2::ONE) * ERROR_SHARE * distance_m;
            let heard = Contact {
                id: shooter.id,
                source: Source::Heard,
                time: now,
                at: shooter.foot + error_m.extend(0.0),
                velocity_mps: DVec2::ZERO,
                airborne: shooter.airborne,
                identity: None,
                destroyed: false,
                attacker: attacked == Some(identity.force.side()),
                sight_until: None,
            };
            if self.knowledge(entity).learn(&heard, now) {
                alert(world, entity);
                if Some(entity) == target {
                    self.report(world, entity, true);
                }
            }
        }
        target.inspect(|&entity| self.come_under_fire(world, entity));
    }

    pub(crate) fn come_under_fire(&mut self, world: &World, entity: BlockId) {
        self.knowledge(entity).fired_on = Some(world.now());
    }
}
