//! What the display looks at.

use cgf_executive::BlockId;

use super::camera::Camera;
use super::scope::Scope;
use crate::driving::Driving;
use crate::link::{RemoteAggregates, Updates};
use crate::messages::Contact;
use crate::text::values::rounded;
use crate::units::Units;
use crate::world::World;

const ROUTE_POINTS_MAX: usize = 400;

#[derive(Clone, Copy)]
pub(crate) struct Stage<'a> {
    pub(crate) world: &'a World,
    pub(crate) driving: &'a Driving,
    pub(crate) units: &'a Units,
    pub(crate) updates: &'a Updates,
    pub(crate) aggregates: &'a RemoteAggregates,
    pub(crate) camera: &'a Camera,
    pub(crate) scope: Scope,
    /// What is drawn in place of the entities outside the scope.
    pub(crate) contacts: &'a [Contact],
}

impl Stage<'_> {
    /// An entity's way ahead, if it is wanted. A long one is thinned from its last point back, so
    /// that the points stay the same as the first are passed.
    pub(super) fn route(self, entity: BlockId, wanted: bool) -> Vec<[f64; 2]> {
        if !wanted {
            return Vec::new();
        }
        let points = self.driving.way_ahead(entity);
        let stride = points.len().div_ceil(ROUTE_POINTS_MAX).max(1);
        let kept = points.iter().rev().step_by(stride).rev();
        kept.map(|at| [rounded(at.x, 1), rounded(at.y, 1)])
            .collect()
    }
}
