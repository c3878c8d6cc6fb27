//! Heights: the formats that hold them, and the surface that they make together.

pub(super) mod ascii;
pub(super) mod dted;
mod geoid;
mod geokeys;
pub(super) mod geotiff;
pub(super) mod hgt;
mod mosaic;
mod raster;
mod voids;

pub(super) use geoid::GeoidGrid;
pub(super) use mosaic::Mosaic;
pub(super) use raster::wrap_deg;
