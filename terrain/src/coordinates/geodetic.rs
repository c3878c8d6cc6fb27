//! Latitude, longitude and height, and their geocentric form.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

/// The equatorial radius of WGS 84.
pub(super) const MAJOR_M: f64 = 6_378_137.0;
/// The polar radius of WGS 84.
pub(super) const MINOR_M: f64 = MAJOR_M * (1.0 - 1.0 / 298.257_223_563);
/// The square of the first eccentricity.
const E2: f64 = 1.0 - (MINOR_M / MAJOR_M) * (MINOR_M / MAJOR_M);

/// A place on the WGS 84 ellipsoid.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct Geodetic {
    /// Latitude, north positive.
    pub lat_deg: f64,
    /// Longitude, east positive.
    pub lon_deg: f64,
    /// Height above the ellipsoid.
    pub alt_m: f64,
}

/// A level, right-handed frame at some place, as three geocentric unit vectors.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Axes {
    /// True east, or the arena's x axis.
    pub east: [f64; 3],
    /// True north, or the arena's y axis.
    pub north: [f64; 3],
    /// The ellipsoid's normal.
    pub up: [f64; 3],
}

impl Axes {
    /// Turns a vector in this frame into a geocentric one.
    #[inline]
    pub fn to_geocentric(&self, [x, y, z]: [f64; 3]) -> [f64; 3] {
        (DVec3::from(self.east) * x + DVec3::from(self.north) * y + DVec3::from(self.up) * z).into()
    }

    /// Turns a geocentric vector into one in this frame.
    #[inline]
    pub fn to_local(&self, vector: [f64; 3]) -> [f64; 3] {
        [self.east, self.north, self.up].map(|axis| DVec3::from(axis).dot(vector.into()))
    }
}

impl Geodetic {
    /// A place from its latitude, longitude and height above the ellipsoid.
    pub const fn new(lat_deg: f64, lon_deg: f64, alt_m: f64) -> Self {
        Self {
            lat_deg,
            lon_deg,
            alt_m,
        }
    }

    /// The place at a geocentric point. The earth's centre comes out below 0 N 0 E.
    pub fn from_geocentric(point_m: [f64; 3]) -> Self {
        let (up, alt_m) = normal_and_height(point_m.into());
        Self {
            lat_deg: libm::atan2(up.z, up.truncate().length()).to_degrees(),
            lon_deg: libm::atan2(up.y, up.x).to_degrees(),
            alt_m,
        }
    }

    /// The geocentric point, in metres, as DIS carries it.
    pub fn to_geocentric(&self) -> [f64; 3] {
        let up = DVec3::from(self.axes().up);
        let radius_m = MAJOR_M / (1.0 - E2 * up.z * up.z).sqrt();
        (up * DVec3::new(radius_m, radius_m, radius_m * (1.0 - E2)) + up * self.alt_m).into()
    }

    /// True east, true north and up at this place.
    pub fn axes(&self) -> Axes {
        let (sin_lat, cos_lat) = libm::sincos(self.lat_deg.to_radians());
        let (sin_lon, cos_lon) = libm::sincos(self.lon_deg.to_radians());
        Axes {
            east: [-sin_lon, cos_lon, 0.0],
            north: [-sin_lat * cos_lon, -sin_lat * sin_lon, cos_lat],
            up: [cos_lat * cos_lon, cos_lat * sin_lon, sin_lat],
        }
    }
}

/// The ellipsoid's normal through a point, and the height along it, by Bowring's iteration.
pub(super) fn normal_and_height(point: DVec3) -> (DVec3, f64) {
    let from_axis_m = point.truncate().length();
    // Within 43 km of the centre a point lies on several normals; any of them will do.
    let mut latitude = DVec2::new(from_axis_m, point.z / (1.0 - E2)).normalize_or(DVec2::X);
    if point.length_squared() > 1e10 {
        for _ in 0..2 {
            let reduced = (latitude * DVec2::new(MAJOR_M, MINOR_M)).normalize();
            latitude = DVec2::new(
                from_axis_m - E2 * MAJOR_M * reduced.x.powi(3),
                point.z + E2 / (1.0 - E2) * MINOR_M * reduced.y.powi(3),
            )
            .normalize_or(DVec2::X);
        }
    }
    let height_m = latitude.dot(DVec2::new(from_axis_m, point.z))
        - MAJOR_M * (1.0 - E2 * latitude.y * latitude.y).sqrt();
    let longitude = point.truncate().normalize_or(DVec2::X);
    ((longitude * latitude.x).extend(latitude.y), height_m)
}
