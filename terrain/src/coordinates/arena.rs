//! The flat frame of an exercise.

use glam::{DVec2, DVec3};
use serde::{Deserialize, Serialize};

use super::geodetic::{Axes, Geodetic, MAJOR_M, MINOR_M, normal_and_height};
use super::position::Position;

/// How far from the arena a point can be and still have arena coordinates.
const REACH_M: f64 = 500_000.0;
/// The squared scale of each axis that turns the ellipsoid into a sphere.
const SQUASH: DVec3 = DVec3::new(1.0, 1.0, (MAJOR_M / MINOR_M) * (MAJOR_M / MINOR_M));

/// A rectangle of ground, in metres east and north of its south-west corner.
///
/// The frame is the ellipsoidal orthographic projection on the rectangle's centre (PROJ's `ortho`).
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Saved", into = "Saved")]
pub struct Arena {
    /// The centre, on the ellipsoid.
    center: Geodetic,
    /// The extent along x and y.
    size_m: [f64; 2],
    /// The geocentric point of the tangent plane at which x and y are zero.
    corner: DVec3,
    /// The tangent plane's axes.
    plane: Axes,
}

/// The stored form of an arena.
#[derive(Serialize, Deserialize)]
struct Saved {
    center_lat_deg: f64,
    center_lon_deg: f64,
    size_m: [f64; 2],
}

/// Why an arena cannot be made, or a position has no place in it.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum ArenaError {
    /// A side is too short or too long.
    #[error("an arena's sides are from 10 m to 500 km long, not {0:.0} by {1:.0} m")]
    Size(f64, f64),
    /// The latitude or longitude does not exist.
    #[error("latitude {0}, longitude {1} is not a place on earth")]
    Place(f64, f64),
    /// The corner is so near a pole that it cannot be any arena's south-west corner.
    #[error("no arena of this size has its south-west corner so near a pole; give its center")]
    Polar,
    /// The second corner is not north of the first.
    #[error("bounds are the south-west corner, then the north-east one")]
    Bounds,
    /// The position is too far away to have arena coordinates.
    #[error("{0} is more than 500 km from the arena")]
    Distant(Position),
}

impl Arena {
    /// The longest side that an arena can have.
    pub const MAX_SIZE_M: f64 = 500_000.0;

    /// The arena of this size around a centre, whose height is ignored.
    pub fn from_center(center: Geodetic, size_m: [f64; 2]) -> Result<Self, ArenaError> {
        if !size_m
            .iter()
            .all(|side| (10.0..=Self::MAX_SIZE_M).contains(side))
        {
            return Err(ArenaError::Size(size_m[0], size_m[1]));
        }
        if !(center.lat_deg.abs() <= 90.0 && center.lon_deg.abs() <= 360.0) {
            return Err(ArenaError::Place(center.lat_deg, center.lon_deg));
        }
        let center = Geodetic {
            alt_m: 0.0,
            ..center
        };
        let plane = center.axes();
        let to_center = plane.to_geocentric([size_m[0] / 2.0, size_m[1] / 2.0, 0.0]);
        let corner = DVec3::from(center.to_geocentric()) - DVec3::from(to_center);
        Ok(Self {
            center,
            size_m,
            corner,
            plane,
        })
    }

    /// The arena of this size whose south-west corner is `origin`.
    pub fn from_origin(origin: Geodetic, size_m: [f64; 2]) -> Result<Self, ArenaError> {
        let corner = DVec3::from(
            Geodetic {
                alt_m: 0.0,
                ..origin
            }
            .to_geocentric(),
        );
        let mut arena = Self::from_center(origin, size_m)?;
        for _ in 0..200 {
            let miss = arena.project(corner);
            if miss.length() < 1e-7 {
                return Ok(arena);
            }
            let center = DVec2::from(size_m) / 2.0 + miss;
            arena = Self::from_center(arena.to_geodetic([center.x, center.y, 0.0]), size_m)?;
        }
        Err(ArenaError::Polar)
    }

    /// The smallest arena, in whole metres, that holds a box of latitude and longitude.
    /// The box runs east from the first corner, so it can cross longitude 180.
    pub fn from_bounds(south_west: Geodetic, north_east: Geodetic) -> Result<Self, ArenaError> {
        let height_deg = north_east.lat_deg - south_west.lat_deg;
        let width_deg = (north_east.lon_deg - south_west.lon_deg).rem_euclid(360.0);
        if !(height_deg > 0.0 && width_deg > 0.0 && width_deg <= 180.0) {
            return Err(ArenaError::Bounds);
        }
        let place = |east: f64, north: f64| {
            let lon_deg = (south_west.lon_deg + east * width_deg + 180.0).rem_euclid(360.0) - 180.0;
            Geodetic::new(south_west.lat_deg + north * height_deg, lon_deg, 0.0)
        };
        let center = place(0.5, 0.5);
        let trial = Self::from_center(center, [10.0; 2])?;
        let mut half_m = DVec2::ZERO;
        for east in [0.0, 0.5] {
            for north in [0.0, 0.25, 0.5, 0.75, 1.0] {
                let edge = trial.project(place(east, north).to_geocentric().into()) - 5.0;
                half_m = half_m.max(edge.abs());
            }
        }
        Self::from_center(center, (half_m * 2.0).ceil().into())
    }

    /// The extent along x and y.
    #[inline]
    pub fn size_m(&self) -> [f64; 2] {
        self.size_m
    }

    /// The centre, at which y points to true north.
    pub fn center(&self) -> Geodetic {
        self.center
    }

    /// The south-west corner.
    pub fn origin(&self) -> Geodetic {
        self.to_geodetic([0.0; 3])
    }

    /// Whether a point is inside the arena or on its edge.
    #[inline]
    pub fn contains(&self, [x, y]: [f64; 2]) -> bool {
        (0.0..=self.size_m[0]).contains(&x) && (0.0..=self.size_m[1]).contains(&y)
    }

    /// The point of the arena nearest to this one.
    #[inline]
    pub fn clamp(&self, [x, y]: [f64; 2]) -> [f64; 2] {
        // Unlike `f64::clamp`, this also turns NaN into a number.
        [
            x.max(0.0).min(self.size_m[0]),
            y.max(0.0).min(self.size_m[1]),
        ]
    }

    /// The geocentric point at x, y and a height above the ellipsoid, and the arena's axes there.
    #[inline]
    pub fn to_geocentric(&self, [x, y, alt_m]: [f64; 3]) -> ([f64; 3], Axes) {
        let [east, north, down] = [
            self.plane.east.into(),
            self.plane.north.into(),
            -DVec3::from(self.plane.up),
        ];
        let on_plane: DVec3 = self.corner + east * x + north * y;
        // Drop from the tangent plane to the ellipsoid: the nearer root of a quadratic.
        let a = down.dot(down * SQUASH);
        let b = -on_plane.dot(down * SQUASH);
        let c = on_plane.dot(on_plane * SQUASH) - MAJOR_M * MAJOR_M;
        let surface = on_plane + down * (c / (b + (b * b - a * c).max(0.0).sqrt()));
        let up = (surface * SQUASH).normalize();
        let along_y = up.cross(east).normalize();
        ((surface + up * alt_m).into(), axes(along_y, up))
    }

    /// The x, y and height above the ellipsoid of a geocentric point, and the arena's axes there;
    /// `None` for a point over 500 km from the arena.
    pub fn from_geocentric(&self, point_m: [f64; 3]) -> Option<([f64; 3], Axes)> {
        let (up, alt_m) = normal_and_height(point_m.into());
        let at = self.project(DVec3::from(point_m) - up * alt_m);
        let beyond = (at - DVec2::from(self.clamp(at.into()))).extend(alt_m);
        (up.dot(self.plane.up.into()) > 0.0 && beyond.length_squared() <= REACH_M * REACH_M).then(
            || {
                (
                    [at.x, at.y, alt_m],
                    axes(up.cross(self.plane.east.into()).normalize(), up),
                )
            },
        )
    }

    /// The place at x, y and a height above the ellipsoid.
    pub fn to_geodetic(&self, point_m: [f64; 3]) -> Geodetic {
        Geodetic {
            alt_m: point_m[2],
            ..Geodetic::from_geocentric(self.to_geocentric(point_m).0)
        }
    }

    /// The x and y of a place; `None` for one over 500 km from the arena.
    pub fn from_geodetic(&self, place: Geodetic) -> Option<[f64; 2]> {
        let ([x, y, _], _) = self.from_geocentric(
            Geodetic {
                alt_m: 0.0,
                ..place
            }
            .to_geocentric(),
        )?;
        Some([x, y])
    }

    /// The x and y of a position, which may lie outside the arena: see [`Arena::contains`].
    pub fn resolve(&self, position: &Position) -> Result<[f64; 2], ArenaError> {
        match *position {
            Position::Local(point) => Ok(point),
            Position::Geographic(place) => self
                .from_geodetic(place)
                .ok_or(ArenaError::Distant(*position)),
        }
    }

    /// A warning if a position in metres would lie in the arena as degrees, in either order.
    #[doc(hidden)]
    pub fn doubt(&self, position: &Position) -> Option<String> {
        let Position::Local([x, y]) = *position else {
            return None;
        };
        let places = [[x, y], [y, x]].map(|pair| Position::Local(pair).on_earth());
        let is_inside = |place: &Geodetic| {
            self.from_geodetic(*place)
                .is_some_and(|at| self.contains(at))
        };
        let place = places
            .into_iter()
            .flatten()
            .find(is_inside)
            .filter(|_| [x, y] != [0.0; 2])?;
        Some(format!(
            "{position} is taken as metres from the arena's south-west corner; if it is degrees, write {}",
            Position::Geographic(place)
        ))
    }

    /// The x and y of a geocentric point on the ellipsoid.
    fn project(&self, surface: DVec3) -> DVec2 {
        let [x, y, _] = self.plane.to_local((surface - self.corner).into());
        DVec2::new(x, y)
    }
}

#[inline]
fn axes(north: DVec3, up: DVec3) -> Axes {
    Axes {
        east: north.cross(up).into(),
        north: north.into(),
        up: up.into(),
    }
}

impl From<Arena> for Saved {
    fn from(Arena { center, size_m, .. }: Arena) -> Self {
        Self {
            center_lat_deg: center.lat_deg,
            center_lon_deg: center.lon_deg,
            size_m,
        }
    }
}

impl TryFrom<Saved> for Arena {
    type Error = ArenaError;

    fn try_from(saved: Saved) -> Result<Self, ArenaError> {
        let center = Geodetic::new(saved.center_lat_deg, saved.center_lon_deg, 0.0);
        Self::from_center(center, saved.size_m)
    }
}
