//! Heights above sea level. DIS gives them above the ellipsoid.

use std::collections::HashMap;

use cgf_terrain::Geodetic;

/// The model is slow, and has no finer detail than half a degree. So it is sampled on a grid.
const STEP_DEG: f64 = 0.25;

/// The EGM96 geoid, with the points of the grid that have been needed. The earth has a million.
#[derive(Default)]
pub(super) struct Geoid(HashMap<[i32; 2], f64>);

impl Geoid {
    pub(super) fn above_sea_level_m(&mut self, place: Geodetic) -> f64 {
        let steps = [place.lat_deg, place.lon_deg].map(|degrees| degrees / STEP_DEG);
        let [row, column] = steps.map(|step| step.floor() as i32);
        let [north, east] = steps.map(|step| step - step.floor());
        let mut along = |row| {
            (1.0 - east) * self.height_m([row, column]) + east * self.height_m([row, column + 1])
        };
        place.alt_m - ((1.0 - north) * along(row) + north * along(row + 1))
    }

    fn height_m(&mut self, point: [i32; 2]) -> f64 {
        *self.0.entry(point).or_insert_with(|| {
            let [lat_deg, lon_deg] = point.map(|step| f64::from(step) * STEP_DEG);
            egm96::egm96_compute_altitude_offset(lat_deg.clamp(-89.99, 89.99), lon_deg)
        })
    }
}
