//! The squares that the page's map is made of.

use std::ops::RangeInclusive;

use cgf_terrain::Terrain;

use crate::picture::Picture;

const PIXELS: u32 = 256;
/// A pixel is 2 to the power of the level, in metres.
const LEVELS: RangeInclusive<i8> = -3..=11;

/// A tile as a PNG, counted from the arena's south-west corner, unless it is outside the arena.
pub fn tile(terrain: &Terrain, level: i8, place: [u32; 2]) -> Option<Vec<u8>> {
    let side_m = f64::from(PIXELS) * f64::from(level).exp2();
    let min = place.map(|it| f64::from(it) * side_m);
    if !LEVELS.contains(&level) || !terrain.arena().contains(min) {
        return None;
    }
    let mut picture = Picture::new([min, min.map(|it| it + side_m)], PIXELS);
    picture.draw_map(terrain);
    picture.to_png().ok()
}
