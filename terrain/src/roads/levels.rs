//! The level and the height of every junction.

use super::network::{Edge, Network};
use crate::geometry::Point;

/// The shortest distance in which a road changes its level by one.
const RAMP_M: f64 = 20.0;
/// The most passes that even out the heights inside bridges and tunnels.
const MAX_SWEEPS: usize = 2000;

/// Whether a road that carries vehicles meets each junction.
fn on_roads(network: &Network) -> Vec<bool> {
    let is_on_road = |junction| {
        let mut exits = network.exits(junction).iter();
        exits.any(|&exit| network.edge(exit).profile.carries_vehicles())
    };
    (0..network.junction_count()).map(is_on_road).collect()
}

/// Raises values until none is more than a ramp below its neighbour's. A path never raises a
/// junction of roads, since steps can change level at once.
fn spread(network: &Network, is_on_road: &[bool], mut values: Vec<f64>) -> Vec<f64> {
    let mut pending: std::collections::VecDeque<_> = (0..values.len()).collect();
    while let Some(junction) = pending.pop_front() {
        for &exit in network.exits(junction) {
            let (edge, next) = (network.edge(exit), network.target(exit));
            let least = values[junction] - edge.length_m / RAMP_M;
            if least > values[next] && (edge.profile.carries_vehicles() || !is_on_road[next]) {
                values[next] = least;
                pending.push_back(next);
            }
        }
    }
    values
}

/// The level of each junction. A bridge or a tunnel has its layer from end to end where it can, and
/// the ramps lie on the roads that lead to it.
pub(super) fn junction_levels(network: &Network) -> Vec<f64> {
    let is_on_road = on_roads(network);
    let [up, down] = [1.0, -1.0].map(|sign| {
        let extreme = |junction: usize| {
            let edges = network.exits(junction).iter();
            edges
                .map(|&exit| &network.edge(exit).profile)
                .filter(|profile| profile.carries_vehicles() || !is_on_road[junction])
                .fold(0.0, |most, profile| {
                    (sign * f64::from(profile.layer)).max(most)
                })
        };
        let layers = (0..network.junction_count()).map(extreme).collect();
        spread(network, &is_on_road, layers)
    });
    // Where a bridge leads into a tunnel, the two ramps add up. The mean of the nearest gentle
    // levels above and below is gentle too, and changes nothing elsewhere.
    let [above, below] = [1.0, -1.0].map(|sign| {
        let wanted = up.iter().zip(&down).map(|(up, down)| sign * (up - down));
        spread(network, &is_on_road, wanted.collect())
    });
    let means = above.iter().zip(below).map(|(a, b)| (a - b) / 2.0);
    means
        .map(|level| if level.abs() < 1e-9 { 0.0 } else { level })
        .collect()
}

/// The level at a distance along an edge whose ends have these levels.
pub(super) fn level_at(edge: &Edge, [start, end]: [f64; 2], along_m: f64) -> f64 {
    let ramp_m = RAMP_M.min(edge.length_m / (end - start).abs());
    let [behind, ahead] = [along_m, edge.length_m - along_m].map(|m| m.max(0.0) / ramp_m);
    f64::from(edge.profile.layer)
        .max((start - behind).max(end - ahead))
        .min((start + behind).min(end + ahead))
}

/// The height of each junction. Inside a bridge or a tunnel, heights change evenly between the
/// places where the structure meets the ground.
pub(super) fn junction_heights(network: &Network, ground_m: impl Fn(Point) -> f64) -> Vec<f64> {
    let is_on_road = on_roads(network);
    let mut heights = vec![0.0; network.junction_count()];
    let mut inner = Vec::new();
    for (junction, height_m) in heights.iter_mut().enumerate() {
        let exits = network.exits(junction);
        let Some(&first) = exits.first() else {
            continue;
        };
        *height_m = ground_m(network.start(first));
        let mut own = exits.to_vec();
        own.retain(|&exit| network.edge(exit).profile.carries_vehicles() || !is_on_road[junction]);
        let deciding = if own.len() > 1 { &own[..] } else { exits };
        let mut profiles = deciding.iter().map(|&exit| &network.edge(exit).profile);
        if profiles.all(|profile| profile.is_off_ground()) {
            inner.push((junction, own));
        }
    }
    for _ in 0..MAX_SWEEPS {
        let mut change_m = 0.0f64;
        for (junction, exits) in &inner {
            let (mut sum, mut weight) = (0.0, 0.0);
            for &exit in exits {
                sum += heights[network.target(exit)] / network.edge(exit).length_m;
                weight += 1.0 / network.edge(exit).length_m;
            }
            change_m = change_m.max((sum / weight - heights[*junction]).abs());
            heights[*junction] = sum / weight;
        }
        if change_m < 1e-3 {
            break;
        }
    }
    heights
}
