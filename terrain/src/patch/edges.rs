//! The line segments of a patch, sorted into bins.

use super::layout::PATCH_M;
use crate::geometry::{Point, Rect, Segment};

/// The bins along a patch's side.
const BINS: usize = 8;
const BIN_M: f64 = PATCH_M / BINS as f64;

/// Labelled segments, cut to a patch.
#[repr(C)]
pub(crate) struct Edges<T> {
    /// A bit for each bin that holds anything.
    occupied: u64,
    /// The segments and their labels.
    items: Box<[(Segment, T)]>,
    /// Where each bin's run starts in `members`, and where the last one ends.
    starts: Box<[u32]>,
    /// Indexes into `items`, bin by bin.
    members: Box<[u32]>,
}

impl<T: Copy> Edges<T> {
    /// Keeps the parts of the segments that lie in `square`.
    pub fn new(square: Rect, segments: Vec<(Segment, T)>) -> Self {
        let items: Box<[_]> = segments
            .into_iter()
            .filter_map(|(segment, label)| Some((segment.part(segment.within(&square)?), label)))
            .filter(|(segment, _)| segment.from != segment.to)
            .collect();
        let mut entries = Vec::new();
        for (index, (segment, _)) in items.iter().enumerate() {
            entries.extend(bins(square.min, &segment.bounds()).map(|bin| (bin, index as u32)));
        }
        entries.sort_unstable();
        let bin_count = if items.is_empty() { 0 } else { BINS * BINS + 1 };
        Self {
            occupied: entries.iter().fold(0, |bits, (bin, _)| bits | 1 << bin),
            items,
            starts: (0..bin_count)
                .map(|bin| entries.partition_point(|entry| entry.0 < bin) as u32)
                .collect(),
            members: entries.iter().map(|entry| entry.1).collect(),
        }
    }

    /// Whether any segment may overlap a box. `corner` is the patch's south-west corner.
    #[inline]
    pub fn any_near(&self, corner: Point, rect: &Rect) -> bool {
        self.occupied != 0 && bins(corner, rect).any(|bin| self.occupied >> bin & 1 == 1)
    }

    /// Visits once each segment whose bounds overlap a box.
    pub fn visit(&self, corner: Point, rect: &Rect, mut visit: impl FnMut(Segment, T)) {
        for bin in bins(corner, rect).filter(|bin| self.occupied >> bin & 1 == 1) {
            for &index in &self.members[self.starts[bin] as usize..self.starts[bin + 1] as usize] {
                let (segment, label) = self.items[index as usize];
                let bounds = segment.bounds();
                // A segment in several bins is visited only in the bin where its overlap with the
                // box begins.
                if bounds.overlaps(rect) && bin_of(corner, bounds.min.max(rect.min)) == bin {
                    visit(segment, label);
                }
            }
        }
    }

    pub fn segments(&self) -> impl Iterator<Item = Segment> {
        self.items.iter().map(|item| item.0)
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.items) + size_of_val(&*self.starts) + size_of_val(&*self.members)
    }
}

#[inline]
fn bins(corner: Point, rect: &Rect) -> impl Iterator<Item = usize> + use<> {
    rect.squares(corner, BIN_M, [BINS; 2])
        .map(|[column, row]| row * BINS + column)
}

#[inline]
fn bin_of(corner: Point, point: Point) -> usize {
    let at = (point - corner) / BIN_M;
    (at.y as usize).min(BINS - 1) * BINS + (at.x as usize).min(BINS - 1)
}
