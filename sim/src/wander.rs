//! The `wander` behaviour: drive straight to a free point within 1 km, again and again.

use cgf_executive::BlockId;
use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::driving::Driving;
use crate::message::Message;
use crate::motion::{Bounds, is_open};
use crate::order::{Ending, Issuer, Order};
use crate::random::Random;
use crate::slots::Slots;
use crate::world::World;

const REACH_M: f64 = 1_000.0;
/// Points tried at one go. Each is looked for nearer than the last, to find a way out of a village.
const TRIES_MAX: u32 = 12;
const DRIVING: u64 = 0;
const BACKING: u64 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Wanderer {
    pub(crate) entity: BlockId,
    area: Bounds,
    random: Random,
}

#[derive(Default)]
pub(crate) struct Wandering(pub(crate) Slots<Wanderer>);

impl Wandering {
    pub(crate) fn start(
        &mut self,
        world: &mut World,
        entity: BlockId,
        area: Bounds,
        random: Random,
    ) {
        let wanderer = Wanderer {
            entity,
            area,
            random,
        };
        self.0.insert(entity, wanderer);
        world.send_at(entity, world.now(), Message::Wake);
    }

    pub(crate) fn stop(&mut self, entity: BlockId) {
        self.0.remove(entity);
    }

    /// Goes on after an order of its own has ended, or after a pause if there is no `ended`.
    pub(crate) fn step(
        &mut self,
        world: &mut World,
        driving: &mut Driving,
        entity: BlockId,
        ended: Option<(u64, Ending)>,
    ) {
        if self.0.get(entity).is_none() {
            return;
        }
        let wanderer = &mut self.0[entity];
        let next = match ended {
            Some((_, Ending::Cancelled)) => return,
            Some((_, Ending::Failed(failure))) if failure.code == "out_of_fuel" => return,
            Some((DRIVING, Ending::Failed(_))) => Some((BACKING, Order::Back { distance_m: 6.0 })),
            Some((_, Ending::Failed(_))) => None,
            _ => wanderer.choose(world).map(|to| {
                let (speed_mps, through) = (None, false);
                (
                    DRIVING,
                    Order::Goto {
                        to,
                        speed_mps,
                        through,
                    },
                )
            }),
        };
        match next {
            Some((token, order)) => {
                let given = driving.order(world, entity, (Issuer::Behavior(token), order), false);
                given.expect("only turret orders and queued ones are refused");
            }
            None => {
                let due = world.now().plus_seconds(wanderer.random.between(1.0, 3.0));
                world.send_at(entity, due, Message::Wake);
            }
        }
    }
}

impl Wanderer {
    /// A point in the area that the hull can drive straight to.
    fn choose(&mut self, world: &World) -> Option<DVec2> {
        let (from, hull) = (
            world.state(self.entity).position,
            world.bodies[self.entity].hull,
        );
        let centre = from.clamp(self.area.low, self.area.high);
        (0..TRIES_MAX).find_map(|tried| {
            let reach_m = REACH_M * 0.7_f64.powi(tried.saturating_sub(3) as i32);
            let low = (centre - reach_m).max(self.area.low);
            let to = self
                .random
                .point(low, (centre + reach_m).min(self.area.high));
            let distance_m = to.distance(centre);
            let fits = (1.0..=reach_m).contains(&distance_m);
            (fits && is_open(&world.terrain, from, to, hull)).then_some(to)
        })
    }
}
