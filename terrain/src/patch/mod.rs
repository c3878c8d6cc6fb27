//! A 500 m square of terrain: its stored content, and the tables that make queries quick.

mod cover;
mod deck;
mod edges;
mod layout;
mod outlines;
pub(crate) mod posts;
mod skyline;

use std::sync::atomic::AtomicU64;

pub(crate) use cover::{Cover, SPOT_M};
pub(crate) use deck::Deck;
pub(crate) use layout::{Layout, PATCH_M};
pub(crate) use outlines::Screen;
pub(crate) use posts::{CELLS, POST_M, Posts};
pub(crate) use skyline::CANOPY_M;

use crate::barrier::BarrierKind;
use crate::feature::Feature;
use crate::geometry::{Point, Rect, ring};
use crate::surface::Surface;
use edges::Edges;
use skyline::Skyline;

/// The content of a patch, as a terrain file or the generator gives it.
#[derive(Debug, Clone, PartialEq)]
pub(crate) struct Content {
    /// The ground's heights.
    pub posts: Posts,
    /// The geoid's height above the ellipsoid at the corners: SW, SE, NW, NE.
    pub geoid_m: [f32; 4],
    /// The features that touch the patch.
    pub features: Vec<Feature>,
}

impl Content {
    /// Level ground with nothing on it.
    pub fn level(height_m: f32, geoid_m: f32) -> Self {
        Self {
            posts: Posts::from_fn(|_| height_m),
            geoid_m: [geoid_m; 4],
            features: Vec::new(),
        }
    }
}

/// A patch, ready for queries.
// What every query reads comes first, to share a cache line.
#[repr(C)]
pub(crate) struct Patch {
    /// The cache's stamp from the last time that the patch was used.
    pub used: AtomicU64,
    /// The geoid's height above the ellipsoid at the corners: SW, SE, NW, NE.
    geoid_m: [f32; 4],
    /// Whether this patch is impassable ground that stands in for a damaged patch.
    pub closed: bool,
    /// Whether any bridge touches it.
    pub has_decks: bool,
    /// The rise per metre of its steepest triangle.
    pub steepest: f32,
    /// How high its ground, woods and screens reach. A screen is a wall or foliage that stops sight.
    pub skyline: Skyline,
    /// The lines that stop hulls.
    pub barriers: Edges<BarrierKind>,
    /// The surface everywhere.
    pub cover: Cover,
    /// The ground's heights.
    pub posts: Posts,
    /// The lines that stop sight.
    pub screens: Edges<Screen>,
    /// The bridges that touch it.
    pub decks: Vec<Deck>,
    /// The features that touch it.
    pub features: Vec<Feature>,
    /// The memory that the patch takes up.
    pub bytes: usize,
}

impl Patch {
    /// The patch that covers `square`. Ground that no feature covers has the surface `base`.
    pub fn new(square: Rect, content: Content, base: Surface) -> Self {
        let Content {
            posts,
            geoid_m,
            mut features,
        } = content;
        features.shrink_to_fit();
        let decks: Vec<_> = features.iter().filter_map(Deck::of).collect();
        let barriers = Edges::new(square, outlines::barriers(&features, &decks));
        let screens = outlines::screens(&features);
        let tallest_m = screens
            .iter()
            .map(|(_, screen)| screen.height_m)
            .fold(0.0, f32::max);
        let screens = Edges::new(square, screens);
        let cover = Cover::new(square.min, base, &features, &decks, screens.segments());
        let bytes = size_of::<Self>()
            + barriers.bytes()
            + screens.bytes()
            + cover.bytes()
            + size_of_val(&*decks)
            + features.iter().map(Feature::bytes).sum::<usize>();
        let used = AtomicU64::new(0);
        Self {
            used,
            geoid_m,
            closed: false,
            has_decks: !decks.is_empty(),
            skyline: Skyline::new(&posts, &cover, tallest_m),
            steepest: posts.steepest() as f32,
            barriers,
            cover,
            posts,
            screens,
            decks,
            features,
            bytes,
        }
    }

    /// Level ground that nothing may enter, in place of a damaged patch.
    pub fn closed(square: Rect, content: Content) -> Self {
        let sides = ring::edges(&square.corners())
            .map(|side| (side, BarrierKind::Closed))
            .collect();
        let barriers = Edges::new(square, sides);
        let patch = Self::new(square, content, Surface::Open);
        Self {
            closed: true,
            bytes: patch.bytes + barriers.bytes(),
            barriers,
            ..patch
        }
    }

    /// The geoid's height at a point measured from the patch's corner.
    #[inline]
    pub fn geoid_m(&self, local: Point) -> f64 {
        let [sw, se, nw, ne] = self.geoid_m.map(f64::from);
        let at = local * (1.0 / PATCH_M);
        let (south, north) = (sw + (se - sw) * at.x, nw + (ne - nw) * at.x);
        south + (north - south) * at.y
    }

    /// The deck at a point of the arena.
    pub fn deck_at(&self, point: Point) -> Option<&Deck> {
        self.decks.iter().find(|deck| deck.holds(point))
    }

    /// The kind of solid thing that a point of the arena is inside; `None` if a hull can be there.
    pub fn solid_at(&self, point: Point) -> Option<BarrierKind> {
        if self.closed {
            return Some(BarrierKind::Closed);
        }
        let kinds = self
            .features
            .iter()
            .filter(|feature| feature.blocks(point))
            .map(|feature| match feature {
                Feature::Building { .. } => BarrierKind::Building,
                _ => BarrierKind::Water,
            });
        kinds
            .filter(|&kind| kind == BarrierKind::Building || self.deck_at(point).is_none())
            .min_by_key(|&kind| kind as u8)
    }
}
