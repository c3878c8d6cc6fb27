//! Height, slope and surface.

use crate::geometry::{Point, Rect, Segment};
use crate::patch::{Patch, posts};
use crate::surface::Surface;
use crate::terrain::Terrain;

/// The ground, or the deck of a bridge, at one point.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The height in the terrain's own datum.
    pub z_m: f64,
    /// The rise per metre along x and along y.
    pub gradient: [f64; 2],
    /// What to add to `z_m` for the height above the ellipsoid.
    pub geoid_m: f64,
    /// What it is made of.
    pub surface: Surface,
    /// Whether it belongs to a damaged patch.
    pub closed: bool,
}

/// How a hull lies on the ground.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Attitude {
    /// Nose up is positive.
    pub pitch_rad: f64,
    /// Right side down is positive.
    pub roll_rad: f64,
}

impl Ground {
    /// The height above the ellipsoid.
    #[inline]
    pub fn alt_m(&self) -> f64 {
        self.z_m + self.geoid_m
    }

    /// The rise per metre in the direction of a unit vector.
    #[inline]
    pub fn grade_along(&self, direction: [f64; 2]) -> f64 {
        Point::from(self.gradient).dot(direction.into())
    }

    /// The rise per metre in the steepest direction.
    #[inline]
    pub fn steepest_grade(&self) -> f64 {
        Point::from(self.gradient).length()
    }

    /// The attitude of a hull that faces along a unit vector.
    pub fn attitude(&self, [x, y]: [f64; 2]) -> Attitude {
        let (ahead, left) = (self.grade_along([x, y]), self.grade_along([-y, x]));
        Attitude {
            pitch_rad: libm::atan(ahead),
            roll_rad: libm::atan(left / (1.0 + ahead * ahead).sqrt()),
        }
    }
}

impl Terrain {
    /// The ground at a point.
    #[inline]
    pub fn ground(&self, at: [f64; 2]) -> Ground {
        if let Some(z_m) = self.level_m() {
            return Ground {
                z_m,
                gradient: [0.0; 2],
                geoid_m: 0.0,
                surface: if self.is_sea() {
                    Surface::Water
                } else {
                    Surface::Firm
                },
                closed: false,
            };
        }
        let (point, number, local) = self.locate(at);
        let (cell, across) = posts::locate(local);
        self.with_patch(number, |patch| {
            let summary = patch.cover.summary(cell);
            let (z_m, gradient) = posts::plane(patch.posts.corners(cell), across);
            let mut ground = Ground {
                z_m,
                gradient: gradient.into(),
                geoid_m: patch.geoid_m(local),
                surface: patch.cover.surface(summary, across),
                closed: patch.closed,
            };
            if summary.has_deck() {
                ground = near_deck(patch, point, ground);
            }
            ground
        })
    }

    /// The `z_m` of the ground at a point, for less work.
    #[doc(hidden)]
    #[inline]
    pub fn z_m(&self, at: [f64; 2]) -> f64 {
        let (_, number, local) = self.locate(at);
        let (cell, across) = posts::locate(local);
        let plain_m = self.with_patch(number, |patch| {
            (!patch.has_decks).then(|| posts::plane(patch.posts.corners(cell), across).0)
        });
        (self.level_m().or(plain_m)).unwrap_or_else(|| self.ground(at).z_m)
    }

    /// False if the ground is open, and less steep than a grade, all over a box.
    #[doc(hidden)]
    pub fn may_be_steep(&self, [a, b]: [[f64; 2]; 2], grade: f64) -> bool {
        let mut places = self.layout.under(&Rect::new(a, b).grown(1e-6));
        places.any(|place| {
            self.with_patch(self.layout.number(place), |patch| {
                patch.closed || patch.has_decks || f64::from(patch.steepest) >= 0.999 * grade
            })
        })
    }

    /// How far the ground keeps the plane that [`Terrain::ground`] gives at a point, going along a
    /// unit vector. The distance is infinite on flat terrain, and can be zero on a triangle's edge.
    #[inline]
    pub fn facet_exit_m(&self, at: [f64; 2], direction: [f64; 2]) -> f64 {
        if self.level_m().is_some() {
            return f64::INFINITY;
        }
        let (point, number, local) = self.locate(at);
        let (cell, across) = posts::locate(local);
        let exit_m = posts::exit_m(across, direction.into());
        self.with_patch(number, |patch| {
            if !patch.cover.summary(cell).has_deck() || exit_m.is_infinite() {
                return exit_m;
            }
            let ray = Segment::new(point, point + Point::from(direction) * exit_m);
            let spans = patch.decks.iter().filter_map(|deck| deck.over(&ray, 0.0));
            exit_m
                * spans
                    .map(|[on, off]| if on > 0.0 { on } else { off })
                    .fold(1.0, f64::min)
        })
    }
}

#[cold]
fn near_deck(patch: &Patch, point: Point, ground: Ground) -> Ground {
    match patch.deck_at(point) {
        Some(deck) => {
            let (z_m, gradient) = deck.plane(point);
            Ground {
                z_m,
                gradient: gradient.into(),
                surface: Surface::Bridge,
                ..ground
            }
        }
        None if ground.surface != Surface::Bridge => ground,
        None if patch.solid_at(point).is_some() => Ground {
            surface: Surface::Water,
            ..ground
        },
        None => Ground {
            surface: Surface::Road,
            ..ground
        },
    }
}
