//! What a behaviour needs to know to take the controls, and to give them up.

use cgf_executive::BlockId;
use glam::DVec2;

use super::drivers::Driving;
use super::task::Task;
use crate::messages::{Control, Issuer};

impl Driving {
    /// Whether the hull is being driven somewhere for this issuer.
    pub(crate) fn drives_for(&self, entity: BlockId, issuer: Issuer) -> bool {
        self.drivers[entity].holder(Control::Throttle) == Some(issuer)
    }

    /// Whether the operator has an order for the hull under way, or any order queued.
    pub(crate) fn obeys_operator(&self, entity: BlockId) -> bool {
        let driver = &self.drivers[entity];
        let is_operators =
            |control: &Control| matches!(driver.holder(*control), Some(Issuer::Operator(_)));
        Control::HULL.iter().any(is_operators) || !driver.queue.is_empty()
    }

    /// The via points that the entity's route has yet to pass.
    pub(crate) fn vias_left(&self, entity: BlockId) -> &[DVec2] {
        match &self.drivers[entity].task {
            Task::Journey(journey) => journey.itinerary().map_or(&[], |itinerary| &itinerary.via),
            Task::Flight(course) => course
                .points
                .as_slices()
                .0
                .split_last()
                .map_or(&[], |it| it.1),
            Task::Voyage(voyage) => voyage
                .points
                .as_slices()
                .0
                .split_last()
                .map_or(&[], |it| it.1),
            _ => &[],
        }
    }
}
