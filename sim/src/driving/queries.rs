//! Where a driver means to go, for those who only look.

use cgf_executive::BlockId;
use cgf_terrain::RouteRequest;
use glam::DVec2;

use super::drivers::Driving;
use super::task::Task;
use crate::world::World;

impl Driving {
    /// The points that the hull has yet to drive through.
    pub(crate) fn way_ahead(&self, entity: BlockId) -> Vec<DVec2> {
        match &self.drivers[entity].task {
            Task::Goto(leg) => vec![leg.to],
            Task::Journey(journey) => journey
                .path
                .nodes_after(journey.stride.start_m())
                .iter()
                .map(|node| node.at)
                .collect(),
            Task::Flight(course) => course.points.iter().copied().collect(),
            Task::Sortie(sortie) => sortie.way_ahead(),
            Task::Voyage(voyage) => voyage.way_ahead(),
            Task::Manual(_) | Task::Route(_) => Vec::new(),
        }
    }

    /// What the planner would judge the ground by, for this hull where it is.
    pub(crate) fn planning_rules(&self, world: &World, entity: BlockId) -> RouteRequest {
        let at = world
            .terrain
            .arena()
            .clamp(world.state(entity).position.into());
        let mut request = RouteRequest::new(at, at, world.kind(entity).mobility.clone());
        if let Some(itinerary) = self.drivers[entity]
            .journey()
            .and_then(|journey| journey.itinerary())
        {
            request.preference = itinerary.preference;
            request.threats = itinerary.threats.iter().map(DVec2::to_array).collect();
        }
        request
    }
}
