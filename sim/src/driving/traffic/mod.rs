//! Traffic: how hulls on journeys share the ground.
//!
//! Each hull claims the stretch of its path that it needs to drive on and then stop. Where two paths
//! conflict, the first hull to claim its way in goes first, and the other stays behind it. So two hulls
//! on journeys never touch. Courtesy keeps them from blocking each other, and where they still do,
//! `jams` has one of them make way.

mod jams;
mod lookout;
mod party;
mod passing;
mod queues;
mod right_of_way;
mod zones;

use cgf_executive::BlockId;
use foldhash::{HashMap, HashSet};

use super::driver::Driver;
use super::journey::Journey;
use crate::kernel::Slots;
use crate::motion::{Bounds, Sweeps};
use crate::world::World;
use zones::{Traveller, Zone, zones};

pub(super) use lookout::standing_hulls;

/// The zones of paths that are gone are dropped once there are this many entries, and twice as many
/// as after the last such sweep.
const SWEEP_MIN: usize = 64;

/// What is kept only to save work. All of it follows from the journeys.
#[derive(Default)]
pub(super) struct Traffic {
    /// Each journey's reach. It is built when first needed.
    reaches: Option<Sweeps>,
    /// By the numbers of the two paths, the lower first, and the length of the longer column.
    zones: HashMap<([u64; 2], u32), Vec<Zone>>,
    swept: usize,
}

impl Traffic {
    fn reaches(&mut self, world: &World, drivers: &Slots<Driver>) -> &mut Sweeps {
        self.reaches.get_or_insert_with(|| {
            let mut reaches = Sweeps::new(world.terrain.arena().size_m().into());
            for driver in drivers.iter() {
                if let Some(reach) = driver.journey().and_then(|journey| journey.claim.reach) {
                    reaches.insert(driver.entity, reach);
                }
            }
            reaches
        })
    }

    /// Forgets the reach of a journey that is over.
    pub(super) fn leave(&mut self, entity: BlockId, reach: Option<Bounds>) {
        if let Some((reaches, reach)) = self.reaches.as_mut().zip(reach) {
            reaches.remove(entity, &reach);
        }
    }

    /// The zones of two hulls' paths, and which side of each zone is the first hull's.
    fn zones(&mut self, world: &World, hulls: [(BlockId, &Journey); 2]) -> (&[Zone], usize) {
        let own = usize::from(hulls[0].1.path_number > hulls[1].1.path_number);
        let ordered = [hulls[own], hulls[1 - own]];
        let column_m = |(entity, journey): (BlockId, &Journey)| {
            journey.convoy.map_or(0.0, |convoy| convoy.length_m)
                + 2.0 * world.bodies[entity].hull.radius_m()
                + 8.0
        };
        let room_m = column_m(hulls[0]).max(column_m(hulls[1])) as u32;
        let found = self
            .zones
            .entry((ordered.map(|(_, journey)| journey.path_number), room_m))
            .or_insert_with(|| {
                let travellers = ordered.map(|(entity, journey)| Traveller {
                    path: &journey.path,
                    hull: world.bodies[entity].hull,
                });
                zones(travellers, f64::from(room_m))
            });
        (found, own)
    }

    fn sweep(&mut self, drivers: &Slots<Driver>, entities: usize) {
        if self.zones.len() > (2 * self.swept).max(SWEEP_MIN + entities / 8) {
            let journeys = drivers.iter().filter_map(Driver::journey);
            let live: HashSet<_> = journeys.map(|journey| journey.path_number).collect();
            self.zones
                .retain(|(numbers, _), _| numbers.iter().all(|number| live.contains(number)));
            self.swept = self.zones.len();
        }
    }
}
