//! Random places on the roads, for traffic to start from and to drive to.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::network::{Leg, Network};
use super::points::Stretch;
use super::{RoadPlace, RoadUser};
use crate::geometry::Rect;
use crate::terrain::Terrain;

/// How far places are from the ends of an edge at a junction or a dead end.
const JUNCTION_GAP_M: f64 = 15.0;
/// How many samplers a terrain keeps.
const KEPT_SAMPLERS: usize = 16;

/// The samplers that were made last, with the box and the user of each.
pub(crate) type SamplerCache = RefCell<Vec<([[f64; 2]; 2], RoadUser, RoadPlaces)>>;

/// The places in a box between which a user can travel by road. It is cheap to clone.
#[derive(Debug, Clone)]
pub struct RoadPlaces {
    /// The stretches, each with the summed weight up to its end. A two-way road is listed in both
    /// directions, at half the weight.
    stretches: Arc<[(f64, Stretch)]>,
}

impl RoadPlaces {
    /// The length of road that places are drawn from.
    pub fn length_m(&self) -> f64 {
        self.stretches.last().map_or(0.0, |last| last.0)
    }

    /// The place at a fraction from 0 to 1 of that length. `terrain` is the one that made the
    /// sampler, or its twin.
    pub fn place(&self, terrain: &Terrain, fraction: f64) -> Option<RoadPlace> {
        let wanted_m = fraction.clamp(0.0, 1.0) * self.length_m();
        let index = self.stretches.partition_point(|entry| entry.0 < wanted_m);
        let &(end_m, stretch) = self.stretches.get(index).filter(|_| !fraction.is_nan())?;
        let start_m = index
            .checked_sub(1)
            .map_or(0.0, |last| self.stretches[last].0);
        let within = (wanted_m - start_m) / (end_m - start_m);
        let along_m = stretch.range_m[0] + stretch.length_m() * within;
        terrain.network().edges.get(stretch.leg.edge())?;
        Some(terrain.road_place(stretch.leg, along_m, 0.0))
    }
}

impl Terrain {
    /// A sampler of the largest part of the roads in a box in which the user can lawfully get from
    /// any place to any other. Its places are on the ground, at least 15 m from junctions, and face
    /// a lawful direction.
    pub fn road_places(&self, corners: [[f64; 2]; 2], user: &RoadUser) -> RoadPlaces {
        let mut kept = self.samplers.borrow_mut();
        if let Some(known) = kept.iter().find(|at| at.0 == corners && at.1 == *user) {
            return known.2.clone();
        }
        let rect = Rect::new(corners[0], corners[1]);
        let mut places = self.sampler(&rect, user, true);
        if places.stretches.is_empty() {
            places = self.sampler(&rect, user, false);
        }
        if kept.len() == KEPT_SAMPLERS {
            kept.remove(0);
        }
        kept.push((corners, user.clone(), places.clone()));
        places
    }

    /// The place of [`Terrain::road_places`] at a fraction from 0 to 1.
    pub fn random_road_place(
        &self,
        corners: [[f64; 2]; 2],
        user: &RoadUser,
        fraction: f64,
    ) -> Option<RoadPlace> {
        self.road_places(corners, user).place(self, fraction)
    }

    fn sampler(&self, rect: &Rect, user: &RoadUser, is_public: bool) -> RoadPlaces {
        let network = self.network();
        let mut legs = Vec::new();
        for number in network.edges_in(rect) {
            let edge = &network.edges[number];
            if user.may_use(edge)
                && !(is_public && user.is_restricted(edge))
                && self.obstructed_ranges(number, user).is_empty()
            {
                let both = [true, false].map(|is_forward| Leg::new(number, is_forward));
                legs.extend(
                    both.into_iter()
                        .filter(|&leg| !user.is_wrong_way(edge, leg)),
                );
            }
        }
        let parts = strong_parts(network, &legs);
        let mut by_part: Vec<Vec<(f64, Stretch)>> = vec![Vec::new(); parts.len()];
        for &leg in &legs {
            let part = parts[&network.origin(leg)];
            if part != parts[&network.target(leg)] {
                continue;
            }
            let is_two_way = legs.binary_search(&leg.reversed()).is_ok();
            for range_m in self.open_ranges(leg.edge(), rect) {
                let stretch = Stretch { leg, range_m };
                let weight_m = stretch.length_m() * if is_two_way { 0.5 } else { 1.0 };
                let before_m = by_part[part].last().map_or(0.0, |last| last.0);
                by_part[part].push((before_m + weight_m, stretch));
            }
        }
        let total_m = |part: &[(f64, Stretch)]| part.last().map_or(0.0, |last| last.0);
        let largest = by_part
            .into_iter()
            .max_by(|a, b| total_m(a).total_cmp(&total_m(b)));
        RoadPlaces {
            stretches: largest.unwrap_or_default().into(),
        }
    }

    /// The ranges along an edge's line that are in a box, on the ground, and clear of junctions.
    fn open_ranges(&self, number: usize, rect: &Rect) -> Vec<[f64; 2]> {
        let edge = &self.network().edges[number];
        let mut level = vec![[0.0, edge.length_m]];
        if !edge.is_level {
            let pairs = self.bare_stations(edge).windows(2);
            let pairs = pairs.filter(|pair| pair[0].is_level() && pair[1].is_level());
            level = pairs
                .map(|pair| [pair[0].along_m, pair[1].along_m])
                .collect();
        }
        let mut ranges: Vec<[f64; 2]> = Vec::new();
        for (start_m, part) in edge.segments() {
            let Some(inside) = part.within(rect) else {
                continue;
            };
            let [low_m, high_m] = inside.map(|fraction| start_m + fraction * part.length());
            for level_m in &level {
                let low_m = low_m.max(level_m[0]).max(JUNCTION_GAP_M);
                let high_m = high_m.min(level_m[1]).min(edge.length_m - JUNCTION_GAP_M);
                match ranges.last_mut() {
                    _ if high_m - low_m < 1e-3 => {}
                    Some(last) if low_m - last[1] < 1e-3 => last[1] = high_m,
                    _ => ranges.push([low_m, high_m]),
                }
            }
        }
        ranges
    }
}

/// The number of the strongly connected part of each junction of some sorted legs (Kosaraju).
fn strong_parts(network: &Network, legs: &[Leg]) -> FxHashMap<usize, usize> {
    let has = |leg: Leg| legs.binary_search(&leg).is_ok();
    let (mut next_exit, mut finished) = (FxHashMap::<usize, usize>::default(), Vec::new());
    for &leg in legs {
        let mut path = vec![network.origin(leg)];
        path.retain(|first| !next_exit.contains_key(first));
        while let Some(&junction) = path.last() {
            let index = next_exit.entry(junction).or_default();
            let exit = network.exits(junction).get(*index).copied();
            *index += 1;
            match exit {
                None => finished.extend(path.pop()),
                Some(exit) if has(exit) && !next_exit.contains_key(&network.target(exit)) => {
                    path.push(network.target(exit));
                }
                Some(_) => {}
            }
        }
    }
    let mut parts = FxHashMap::default();
    for (part, &first) in finished.iter().rev().enumerate() {
        let mut pending = vec![first];
        while let Some(junction) = pending.pop() {
            if *parts.entry(junction).or_insert(usize::MAX) == usize::MAX {
                parts.insert(junction, part);
                let entries = network.exits(junction).iter();
                let entries = entries.filter(|exit| has(exit.reversed()));
                pending.extend(entries.map(|&exit| network.target(exit)));
            }
        }
    }
    parts
}
