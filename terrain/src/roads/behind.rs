//! The way by which a column could have come to a place.

use rustc_hash::FxHashSet;

use super::network::Leg;
use super::points::Stretch;
use super::{RoadPoint, RoadUser};
use crate::terrain::Terrain;

/// How far from a road the head of the column may be.
const REACH_M: f64 = 50.0;
/// The most legs that one search tries.
const MAX_STEPS: usize = 4000;

impl Terrain {
    /// The way by which a column could have come to a place within 50 m of a road, in its direction
    /// of travel and ending there. It follows the straightest and biggest roads, lawfully where it
    /// can, and passes no place twice. It is shorter than `length_m` if there is no more road.
    pub fn road_behind(
        &self,
        at: [f64; 2],
        facing: [f64; 2],
        length_m: f64,
        user: &RoadUser,
    ) -> Vec<RoadPoint> {
        let Some((foot, leg)) = self.nearest_leg(at, Some(facing), REACH_M, user) else {
            return Vec::new();
        };
        let head = Stretch::before(leg, foot.along_m, self.network().edge(leg).length_m);
        let total_m = |way: &[Stretch]| way.iter().map(Stretch::length_m).sum::<f64>();
        // First with easy turns on the roads that the user prefers, then with any.
        let mut way = self.way_behind(head, length_m, user, true);
        if total_m(&way) < length_m {
            let other = self.way_behind(head, length_m, user, false);
            if total_m(&other) > total_m(&way) {
                way = other;
            }
        }
        let excess_m = (total_m(&way) - length_m.max(0.0)).max(0.0);
        way.reverse();
        let tail = &mut way[0];
        tail.range_m[tail.leg.entry()] += excess_m * [1.0, -1.0][tail.leg.entry()];
        self.road_points(&way)
    }

    /// The first way found that is long enough, or else the longest, from its head backwards.
    fn way_behind(
        &self,
        head: Stretch,
        length_m: f64,
        user: &RoadUser,
        is_strict: bool,
    ) -> Vec<Stretch> {
        let network = self.network();
        let mut passed = FxHashSet::from_iter([network.target(head.leg)]);
        let (mut way, mut best) = (Vec::<Stretch>::new(), (-1.0, Vec::new()));
        // Each entry is a stretch, how many stretches are ahead of it, and their length.
        let mut pending = vec![(head, 0, 0.0)];
        for _ in 0..MAX_STEPS {
            let Some((whole, depth, ahead_m)) = pending.pop() else {
                break;
            };
            for dropped in way.drain(depth..) {
                passed.remove(&network.origin(dropped.leg));
            }
            let (stretch, junction) = (self.clear_end(whole, user), network.origin(whole.leg));
            let total_m = ahead_m + stretch.length_m();
            way.push(stretch);
            passed.insert(junction);
            if total_m > best.0 {
                best = (total_m, way.clone());
            }
            if total_m >= length_m {
                break;
            }
            if stretch.range_m != whole.range_m {
                continue;
            }
            let entries = network.exits(junction).iter().map(|exit| exit.reversed());
            let mut choices: Vec<_> = entries
                .filter(|&leg| !passed.contains(&network.origin(leg)))
                .filter_map(|leg| Some((self.doubt(leg, stretch.leg, user, is_strict)?, leg)))
                .collect();
            choices.sort_by(|a, b| b.0.total_cmp(&a.0));
            pending.extend(choices.into_iter().map(|(_, leg)| {
                let range_m = [0.0, network.edge(leg).length_m];
                (Stretch { leg, range_m }, depth + 1, total_m)
            }));
        }
        best.1
    }

    /// The part of a stretch after the last obstacle on it.
    fn clear_end(&self, mut stretch: Stretch, user: &RoadUser) -> Stretch {
        for closed_m in self.obstructed_ranges(stretch.leg.edge(), user) {
            let entry = stretch.leg.entry();
            if (stretch.range_m[0]..=stretch.range_m[1]).contains(&closed_m[1 - entry]) {
                stretch.range_m[entry] = closed_m[1 - entry];
            }
        }
        stretch
    }

    /// How unlikely it is that a column came by one leg to the next; `None` if it cannot have.
    fn doubt(&self, leg: Leg, next: Leg, user: &RoadUser, is_strict: bool) -> Option<f64> {
        let network = self.network();
        let edge = network.edge(leg);
        user.cost_s(edge, leg, 0.0)?;
        let turn_s = user.turn_s(network, None, leg, next);
        let bend = 1.0 - network.arrival(leg).dot(network.departure(next));
        let is_unlawful = user.is_wrong_way(edge, leg) || user.is_restricted(edge);
        let doubt = bend
            + turn_s / 20.0
            + 0.12 * f64::from(edge.profile.class as u8)
            + 3.0 * f64::from(is_unlawful);
        (!is_strict || (!is_unlawful && bend < 1.5 && turn_s < 30.0)).then_some(doubt)
    }
}
