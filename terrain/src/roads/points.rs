//! Turns stretches of edges into the points that a driver follows.

use super::network::{Leg, Station};
use super::survey::between;
use super::{RoadFlow, RoadPlace, RoadPoint};
use crate::geometry::Point;
use crate::terrain::Terrain;

/// A place that is this near to a station is taken to be at the station.
const NEAR_M: f64 = 0.01;

/// A part of a leg.
#[derive(Debug, Clone, Copy)]
pub(super) struct Stretch {
    /// The leg.
    pub leg: Leg,
    /// The distances along the edge's line between which the part lies, the lesser first.
    pub range_m: [f64; 2],
}

impl Stretch {
    /// The part of a leg from a distance along its edge's line to the leg's end.
    pub fn after(leg: Leg, along_m: f64, length_m: f64) -> Self {
        let range_m = [[along_m, length_m], [0.0, along_m]][leg.entry()];
        Self { leg, range_m }
    }

    /// The part of a leg from its start to a distance along its edge's line.
    pub fn before(leg: Leg, along_m: f64, length_m: f64) -> Self {
        let range_m = Self::after(leg.reversed(), along_m, length_m).range_m;
        Self { leg, range_m }
    }

    pub fn length_m(&self) -> f64 {
        self.range_m[1] - self.range_m[0]
    }
}

/// The station at a distance along an edge.
pub(super) fn station_at(stations: &[Station], along_m: f64) -> Station {
    let next = stations.partition_point(|station| station.along_m < along_m - NEAR_M);
    match stations.get(next) {
        Some(&station) if next == 0 || station.along_m <= along_m + NEAR_M => station,
        Some(_) => between(&stations[next - 1..=next], along_m),
        None => stations[next - 1],
    }
}

impl Terrain {
    /// The points of stretches that follow each other.
    pub(super) fn road_points(&self, stretches: &[Stretch]) -> Vec<RoadPoint> {
        let mut points: Vec<RoadPoint> = Vec::new();
        for &Stretch { leg, range_m } in stretches {
            let stations = self.stations(self.network().edge(leg));
            let [low, high] = range_m.map(|along_m| station_at(&stations, along_m));
            let inner = stations
                .iter()
                .filter(|at| low.along_m < at.along_m && at.along_m < high.along_m);
            let (joint, start) = (points.pop(), points.len());
            let last = (high.along_m > low.along_m + NEAR_M).then_some(&high);
            let own = [&low].into_iter().chain(inner).chain(last);
            points.extend(own.map(|station| self.road_point(leg, station)));
            if !leg.is_forward() {
                points[start..].reverse();
            }
            if let Some(joint) = joint {
                let point = &mut points[start];
                point.deck_m = point.deck_m.or(joint.deck_m);
                point.grade = point.grade.midpoint(joint.grade);
                point.room_m = [0, 1].map(|side| point.room_m[side].min(joint.room_m[side]));
                point.is_covered |= joint.is_covered;
                point.is_junction |= joint.is_junction;
            }
        }
        points
    }

    /// The place on a leg at a distance along its edge's line.
    pub(super) fn road_place(&self, leg: Leg, along_m: f64, distance_m: f64) -> RoadPlace {
        let edge = self.network().edge(leg);
        let direction: Point = edge.locate(along_m).1;
        RoadPlace {
            point: self.road_point(leg, &station_at(&self.stations(edge), along_m)),
            direction: (direction * [1.0, -1.0][leg.entry()]).into(),
            distance_m,
        }
    }

    fn road_point(&self, leg: Leg, station: &Station) -> RoadPoint {
        let network = self.network();
        let edge = network.edge(leg);
        let is_fork = |is_start| network.starts_at_fork(Leg::new(leg.edge(), is_start));
        RoadPoint {
            at: station.at.into(),
            deck_m: station.deck_m.map(f64::from),
            grade: f64::from(station.grade) * [1.0, -1.0][leg.entry()],
            level: station.level.into(),
            width_m: edge.profile.width_m.into(),
            room_m: [leg.entry(), 1 - leg.entry()].map(|side| station.room_m[side].into()),
            class: edge.profile.class,
            surface: edge.profile.surface,
            speed_limit_mps: edge.profile.speed_limit_mps.into(),
            flow: match (edge.profile.is_one_way, leg.is_forward()) {
                (false, _) => RoadFlow::TwoWay,
                (true, true) => RoadFlow::OneWay,
                (true, false) => RoadFlow::WrongWay,
            },
            is_covered: station.is_covered,
            is_junction: (station.along_m == 0.0 && is_fork(true))
                || (station.along_m > edge.length_m - 1e-6 && is_fork(false)),
        }
    }
}
