//! What the threats of a covered route see, and what that costs.
//!
//! Tiles know nothing of threats, so all routes of one kind of hull share them.

use rustc_hash::FxHashMap;

use super::site::Site;
use crate::geometry::Point;
use crate::hash::mix_all;
use crate::patch::POST_M;
use crate::tile::{Place, SIDE};

/// The height of a threat's eye.
const EYE_M: f64 = 2.5;
/// How far a threat sees.
const THREAT_RANGE_M: f64 = 5000.0;
/// How many times as much ground costs when a threat sees it.
pub(super) const EXPOSED: u8 = 10;
/// The work of one tile's exposure, for each threat.
const WORK_PER_THREAT: usize = 25;
/// The posts along the side of a block of remembered sight lines.
const BLOCK: usize = 8;
/// The most blocks that are remembered.
const BLOCKS_MAX: usize = 14_000;

/// For each quarter of a tile, row by row: how many of its four posts are seen.
#[derive(Clone, Copy, Default)]
pub(super) struct Exposure([u8; 4]);

impl Exposure {
    /// The pace of a cell of the tile, given its pace when it is hidden.
    #[inline]
    pub fn slow(self, index: usize, pace: u8) -> u8 {
        const INNER: usize = SIDE as usize;
        let [column, row] = [index % INNER, index / INNER % INNER].map(|it| it / (INNER / 2));
        let quarters = u16::from(4 + (EXPOSED - 1) * self.0[row * 2 + column]);
        (u16::from(pace) * quarters / 4).min(u8::MAX.into()) as u8
    }

    pub fn is_hidden(self) -> bool {
        self.0 == [0; 4]
    }
}

/// The latest sight lines from threats to posts, as the crews of a unit hide from the same threats.
///
/// The key is a hash of the threat and the hull's height, and a block. The value has a bit for each
/// post that has been looked at, and one for each that is seen.
#[derive(Default)]
pub(crate) struct Sights(FxHashMap<(u64, [usize; 2]), [u64; 2]>);

impl Site<'_> {
    /// Whether any threat sees a hull at a point.
    pub fn is_seen(&self, point: Point) -> bool {
        let mut threats = self.rules.request.threats.iter();
        threats.any(|&threat| self.is_seen_from(threat.into(), point))
    }

    /// A post between corners that agree is taken to be as they are. The charge does not depend on
    /// what is remembered.
    pub fn exposure(&self, place: Place) -> Exposure {
        if !self.is_hiding() {
            return Exposure::default();
        }
        self.charge(WORK_PER_THREAT * self.rules.request.threats.len());
        let [column, row] = place.map(|index| index as usize * 2);
        let look =
            |index: usize| u8::from(self.is_post_seen([column + index % 3, row + index / 3]));
        let [sw, se, nw, ne] = [0, 2, 6, 8].map(look);
        let between = |index, one, other| if one == other { one } else { look(index) };
        let middle = if [se, nw, ne] == [sw; 3] { sw } else { look(4) };
        let [south, north] = [between(1, sw, se), between(7, nw, ne)];
        let [west, east] = [between(3, sw, nw), between(5, se, ne)];
        let rims = [
            sw + south + west,
            se + south + east,
            nw + north + west,
            ne + north + east,
        ];
        Exposure(rims.map(|seen| seen + middle))
    }

    pub fn is_post_seen(&self, post: [usize; 2]) -> bool {
        let Sights(blocks) = &mut *self.terrain.sights.borrow_mut();
        if blocks.len() >= BLOCKS_MAX {
            blocks.clear();
        }
        let point = Point::from(post.map(|it| it as f64)) * POST_M;
        let bit = 1 << (post[1] % BLOCK * BLOCK + post[0] % BLOCK);
        self.rules.request.threats.iter().any(|&threat| {
            let eye = mix_all(self.hull().height_m.to_bits(), &threat);
            let [known, seen] = blocks.entry((eye, post.map(|it| it / BLOCK))).or_default();
            if *known & bit == 0 && self.is_seen_from(threat.into(), point) {
                *seen |= bit;
            }
            *known |= bit;
            *seen & bit != 0
        })
    }

    fn is_seen_from(&self, threat: Point, point: Point) -> bool {
        let raised = |at: Point, by_m: f64| [at.x, at.y, self.terrain.z_m(at.into()) + by_m];
        threat.distance(point) <= THREAT_RANGE_M
            && (self.terrain).is_visible(raised(threat, EYE_M), raised(point, self.hull().height_m))
    }
}
