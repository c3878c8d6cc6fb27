//! Where vehicles stand that are made on a road.

use cgf_terrain::{RoadPlace, RoadPoint, RoadUser, Terrain};
use glam::DVec2;

use super::lanes::{TrafficSide, along_road};
use super::path::{Node, mark_back_from, node_where};
use crate::motion::{Deck, RoadContact, State};

/// A place this far outside the carriageway still counts as on the road.
pub(super) const VERGE_M: f64 = 3.0;
/// How far a road is looked for.
const REACH_M: f64 = 15.0;

/// Where a new hull stands.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Berth {
    pub(crate) state: State,
    pub(crate) road: Option<RoadContact>,
}

impl Berth {
    /// In the lane at a place on a road.
    pub(crate) fn in_lane(place: &RoadPlace, user: &RoadUser, side: TrafficSide) -> Self {
        let mut ahead: RoadPoint = place.point;
        ahead.at = (DVec2::from(ahead.at) + DVec2::from(place.direction)).into();
        Self::at(
            &along_road(&[place.point, ahead], user, side)[0],
            place.direction.into(),
        )
    }

    /// In the lane of a road on the ground that passes close to a point.
    pub(crate) fn near(
        terrain: &Terrain,
        at: DVec2,
        user: &RoadUser,
        side: TrafficSide,
    ) -> Option<Self> {
        let place = terrain.nearest_road(at.into(), None, REACH_M, user)?;
        (place.point.level == 0.0 && place.point.deck_m.is_none())
            .then(|| Self::in_lane(&place, user, side))
    }

    /// The road under a hull that stands on one, be that on a bridge or in a tunnel.
    pub(crate) fn road_under(
        terrain: &Terrain,
        state: &State,
        user: &RoadUser,
        side: TrafficSide,
    ) -> Option<RoadContact> {
        let (at, facing) = (state.position.into(), state.direction.into());
        let place = terrain.nearest_road(at, Some(facing), REACH_M, user)?;
        Self::in_lane(&place, user, side).road
    }

    fn at(node: &Node, direction: DVec2) -> Self {
        let road = node.road.map(|road| RoadContact {
            level: road.level,
            grade: road.grade,
            surface: road.surface,
            deck: road.deck_m.map(|height_m| Deck {
                at: node.at,
                height_m,
                gradient: direction * road.grade,
            }),
        });
        Self {
            state: State {
                position: node.at,
                direction,
                speed_mps: 0.0,
            },
            road,
        }
    }
}

/// The lane behind a place on a road, in which a column stands.
pub(crate) struct Queue(Vec<Node>);

impl Queue {
    /// Nothing unless the head stands on a road, and faces roughly along it.
    pub(crate) fn behind(
        terrain: &Terrain,
        head: &State,
        length_m: f64,
        user: &RoadUser,
        side: TrafficSide,
    ) -> Option<Self> {
        let (at, facing) = (head.position.into(), head.direction.into());
        let place = terrain.nearest_road(at, Some(facing), REACH_M, user)?;
        let is_along = head.direction.dot(place.direction.into()) > 0.5;
        let points = (is_along && is_within(&place))
            .then(|| terrain.road_behind(at, facing, length_m, user))?;
        let mut line = along_road(&points, user, side);
        mark_back_from(&mut line, 0.0);
        (line.len() > 1).then_some(Self(line))
    }

    pub(crate) fn length_m(&self) -> f64 {
        -self.0[0].mark_m
    }

    /// The place this far behind the head.
    pub(crate) fn berth(&self, behind_m: f64) -> Berth {
        let node = |behind_m: f64| node_where(&self.0, |node| node.mark_m, -behind_m);
        let direction = (node(behind_m - 3.0).at - node(behind_m + 3.0).at).normalize_or(DVec2::Y);
        Berth::at(&node(behind_m), direction)
    }
}

fn is_within(place: &RoadPlace) -> bool {
    place.distance_m <= place.point.width_m / 2.0 + VERGE_M
}

/// Whether a point is on the carriageway of a road, which may run through a building or over water.
pub(crate) fn is_on_road(terrain: &Terrain, at: DVec2, user: &RoadUser) -> bool {
    let place = terrain.nearest_road(at.into(), None, REACH_M, user);
    place.is_some_and(|place| place.distance_m <= place.point.width_m / 2.0)
}

/// Whether a user that only wanders keeps to the streets: a civilian on wheels, where there are any.
pub(crate) fn keeps_to_streets(terrain: &Terrain, user: &RoadUser) -> bool {
    user.civil && user.turn_radius_m > 0.0 && terrain.has_roads()
}
