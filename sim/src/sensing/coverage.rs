//! The ground that the sensors of one instant reach. Only the remote entities over it are looked at.

use foldhash::HashMap;

use crate::motion::Bounds;
use crate::tracker::Column;
use crate::world::World;

/// The sensors in one square of this side are taken together.
const SQUARE_M: f64 = 4_000.0;
/// How far above or below the ellipsoid a remote entity is looked for.
const CEILING_M: f64 = 30_000.0;

/// For each square: the bounds of its sensors, and their longest range.
#[derive(Default)]
pub(super) struct Coverage(HashMap<[i32; 2], (Bounds, f64)>);

impl Coverage {
    pub(super) fn add(&mut self, place: &Bounds, range_m: f64) {
        let square = place.low.to_array().map(|m| (m / SQUARE_M) as i32);
        let (all, longest_m) = self.0.entry(square).or_insert((*place, range_m));
        (all.low, all.high) = (all.low.min(place.low), all.high.max(place.high));
        *longest_m = longest_m.max(range_m);
    }

    /// In no particular order.
    pub(super) fn columns(&self, world: &World) -> impl Iterator<Item = Column> {
        self.0.values().map(|(all, range_m)| {
            let [x, y] = all.low.midpoint(all.high).into();
            let end = |alt_m| world.terrain.arena().to_geocentric([x, y, alt_m]).0.into();
            Column {
                ends_m: [end(-CEILING_M), end(CEILING_M)],
                // The arena's metres are a little shorter than those high above it.
                radius_m: 1.01 * (all.low.distance(all.high) / 2.0 + range_m),
            }
        })
    }
}
