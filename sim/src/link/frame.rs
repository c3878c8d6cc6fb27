//! The arena as SIMNET's flat frame.

use cgf_pdu::simnet::FlatFrame;
use cgf_terrain::Arena;

/// The frame's z is the height above the ellipsoid.
pub(super) struct ArenaFrame<'a>(pub(super) &'a Arena);

impl FlatFrame for ArenaFrame<'_> {
    fn to_geocentric(&self, flat_m: [f64; 3]) -> [f64; 3] {
        self.0.to_geocentric(flat_m).0
    }

    fn to_flat(&self, geocentric_m: [f64; 3]) -> Option<[f64; 3]> {
        Some(self.0.from_geocentric(geocentric_m)?.0)
    }

    fn axes(&self, flat_m: [f64; 3]) -> [[f64; 3]; 3] {
        let (_, axes) = self.0.to_geocentric(flat_m);
        [axes.east, axes.north, axes.up]
    }
}
