//! The drivers as they are stored.

use cgf_executive::BlockId;
use serde::{Deserialize, Serialize};

use super::driver::Driver;
use super::drivers::Driving;
use super::passages::Passages;
use super::planner::{Jobs, Planner};
use super::task::Task;
use crate::kernel::Slots;
use crate::messages::Issuer;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct SavedDriving {
    drivers: Vec<Driver>,
    routes: Jobs,
    passages: Passages,
}

impl SavedDriving {
    pub(crate) fn entities(&self) -> impl Iterator<Item = BlockId> {
        self.drivers.iter().map(|driver| driver.entity)
    }

    pub(crate) fn is_valid(&self) -> bool {
        self.drivers.iter().all(|driver| match &driver.task {
            Task::Route(journey) => journey.is_valid(),
            _ => true,
        })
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
    pub(crate) fn save(&self) -> SavedDriving {
        SavedDriving {
            drivers: self.drivers.iter().cloned().collect(),
            routes: self.planner.jobs.clone(),
            passages: self.passages.clone(),
        }
    }

    pub(crate) fn restore(saved: SavedDriving) -> Self {
        let mut drivers = Slots::default();
        for driver in saved.drivers {
            drivers.insert(driver.entity, driver);
        }
        let planner = Planner::resume(saved.routes);
        Self {
            drivers,
            planner,
            passages: saved.passages,
        }
    }
}
