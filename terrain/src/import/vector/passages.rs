//! Buildings, with an opening wherever a road is tagged as running through them.

use i_overlay::core::fill_rule::FillRule;
use i_overlay::core::overlay_rule::OverlayRule;
use i_overlay::float::single::SingleFloatOverlay;
use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use crate::feature::Feature;
use crate::geometry::{Rect, Segment};

/// The least distance from a passage's centre line to its walls. A tank fits between them.
const REACH_M: f64 = 3.2;

/// Cuts passages, each a centre line and a width, out of the buildings.
pub(super) fn open(features: &mut Vec<Feature>, passages: &[(Vec<[f64; 2]>, f64)]) {
    let stretches = passages.iter().flat_map(|(line, width_m)| {
        let parts = Segment::along(line).filter(|part| part.length() > 0.0);
        parts.map(move |part| part.widened(REACH_M.max(width_m / 2.0 + 0.5)))
    });
    let entry = |outline: Vec<[f64; 2]>| {
        let Rect { min, max } = Rect::holding(outline.iter().copied());
        GeomWithData::new(
            Rectangle::from_corners(min.to_array(), max.to_array()),
            outline,
        )
    };
    let stretches = RTree::bulk_load(stretches.map(entry).collect());
    features.retain_mut(|feature| {
        let Feature::Building { rings, .. } = feature else {
            return true;
        };
        let Rect { min, max } = Rect::holding(rings.iter().flatten().copied());
        let near =
            stretches.locate_in_envelope_intersecting(AABB::from_corners(min.into(), max.into()));
        let cuts: Vec<_> = near.map(|stretch| stretch.data.clone()).collect();
        if !cuts.is_empty() {
            *rings = rings
                .overlay(&cuts, OverlayRule::Difference, FillRule::NonZero)
                .concat();
        }
        cuts.is_empty() || !rings.is_empty()
    });
}
