//! The drivers as they are stored.

use cgf_executive::BlockId;
use serde::{Deserialize, Serialize};

use super::driver::Driver;
use super::drivers::Driving;
use super::lanes::TrafficSide;
use super::planner::{Jobs, Planner};
use super::task::Task;
use crate::kernel::{Portion, Slots};
use crate::messages::Issuer;
use crate::world::World;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct SavedDriving {
    drivers: Vec<Driver>,
    routes: Jobs,
    side: TrafficSide,
    paths: u64,
}

impl SavedDriving {
    pub(crate) fn entities(&self) -> impl Iterator<Item = BlockId> {
        self.drivers.iter().map(|driver| driver.entity)
    }

    pub(crate) fn is_valid(&self) -> bool {
        let mut journeys = self.drivers.iter().filter_map(Driver::journey);
        self.paths < 1 << 60
            && self
                .drivers
                .iter()
                .all(|it| !matches!(&it.task, Task::Voyage(voyage) if !voyage.is_valid()))
            && self.routes.entities().all(|it| {
                self.drivers
                    .binary_search_by_key(&it, |own| own.entity)
                    .is_ok()
            })
            && journeys.all(|journey| journey.is_valid() && journey.path_number <= self.paths)
    }

    /// Those that have an order whose end a behaviour is to be told of.
    pub(crate) fn serving_behaviors(&self) -> impl Iterator<Item = BlockId> {
        let serving = self.drivers.iter().filter(|driver| {
            let queued = driver.queue.iter().map(|it| &it.0);
            let mut issuers = driver.holders.iter().flatten().chain(queued);
            issuers.any(|issuer| matches!(issuer, Issuer::Behavior(_)))
        });
        serving.map(|driver| driver.entity)
    }
}

impl Driving {
    pub(crate) fn save(&self, portion: Portion) -> SavedDriving {
        SavedDriving {
            drivers: portion.of(self.drivers.iter()).cloned().collect(),
            routes: portion.unsplit(&self.planner.jobs),
            side: self.side,
            paths: self.paths,
        }
    }

    /// A route that the upgrade of an older checkpoint has given again is planned at once.
    pub(crate) fn restore(saved: SavedDriving, world: &mut World) -> Self {
        let mut drivers = Slots::default();
        for driver in saved.drivers {
            drivers.insert(driver.entity, driver);
        }
        let planner = Planner::resume(saved.routes);
        let is_given_again = |driver: &&Driver| matches!(driver.task, Task::Route(_));
        let given_again: Vec<_> = drivers
            .iter()
            .filter(is_given_again)
            .map(|driver| driver.entity)
            .collect();
        let mut driving = Self {
            drivers,
            planner,
            paths: saved.paths,
            ..Self::new(saved.side)
        };
        for entity in given_again {
            driving.steer(world, entity);
        }
        driving
    }
}

/// Stores who holds each control under the control's name.
pub(super) mod by_control {
    use std::collections::BTreeMap;

    use serde::{Deserialize, Deserializer, Serializer};

    use crate::messages::{Control, Issuer};

    type Holders = [Option<Issuer>; Control::ALL.len()];

    pub(crate) fn serialize<S: Serializer>(
        holders: &Holders,
        output: S,
    ) -> Result<S::Ok, S::Error> {
        let held = Control::ALL
            .iter()
            .filter_map(|&control| Some((control, holders[control as usize]?)));
        output.collect_map(held.collect::<Vec<_>>())
    }

    pub(crate) fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Holders, D::Error> {
        let mut holders = Holders::default();
        for (control, issuer) in BTreeMap::<Control, Issuer>::deserialize(input)? {
            holders[control as usize] = Some(issuer);
        }
        Ok(holders)
    }
}
