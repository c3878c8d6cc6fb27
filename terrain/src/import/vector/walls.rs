//! Walls and cliffs, with a gap wherever a way or a gate passes through them.

use rstar::primitives::{GeomWithData, Rectangle};
use rstar::{AABB, RTree};

use super::bridges::Way;
use crate::barrier::BarrierKind;
use crate::feature::{Feature, cut_line};
use crate::geometry::{Point, Rect, Segment};

/// The least distance from a road's centre line, or from a gate, to a wall. A tank fits the gap.
const GATE_M: f64 = 3.2;
/// The distance from a path's centre line to a wall.
const WICKET_M: f64 = 1.5;
/// Walls are cut in steps of this length.
const STEP_M: f64 = 0.5;
/// What is left of a wall is dropped if it is shorter than this.
const SHORTEST_M: f64 = 2.0;

/// The parts of some walls that are in a box, and clear of ways and gates.
pub(super) fn clear_of_ways(
    walls: &[(BarrierKind, Vec<[f64; 2]>)],
    extent: &Rect,
    ways: &[Way],
    gates: &[[f64; 2]],
) -> Vec<Feature> {
    if walls.is_empty() {
        return Vec::new();
    }
    let along_ways = ways.iter().flat_map(|way| {
        let reach_m = match way.is_path {
            true => WICKET_M,
            false => GATE_M.max(way.width_m / 2.0 + 0.5),
        };
        Segment::along(&way.line).map(move |part| (part, reach_m))
    });
    let at_gates = gates.iter().map(|&at| (Segment::new(at, at), GATE_M));
    let entries = along_ways.chain(at_gates).map(|(part, reach_m)| {
        let Rect { min, max } = part.bounds().grown(reach_m);
        let bounds = Rectangle::from_corners(min.to_array(), max.to_array());
        GeomWithData::new(bounds, (part, reach_m))
    });
    let gaps = RTree::bulk_load(entries.collect());
    let near = |part: &Segment| {
        let (part, Rect { min, max }) = (*part, part.bounds());
        gaps.locate_in_envelope_intersecting(AABB::from_corners(min.into(), max.into()))
            .any(|gap| gap.data.0.separation(&part) < gap.data.1)
    };
    let mut features = Vec::new();
    for (kind, whole) in walls {
        let mut lines: Vec<Vec<[f64; 2]>> = Vec::new();
        for inside in cut_line(whole, extent) {
            Segment::along(&inside).for_each(|part| keep_clear(part, &near, &mut lines));
        }
        lines.retain(|line| {
            Segment::along(line).map(|part| part.length()).sum::<f64>() >= SHORTEST_M
        });
        features.extend(
            lines
                .into_iter()
                .map(|line| Feature::Wall { kind: *kind, line }),
        );
    }
    features
}

/// Adds the parts of a segment that are not near a gap to `lines`, by halving it.
fn keep_clear(part: Segment, is_near: &impl Fn(&Segment) -> bool, lines: &mut Vec<Vec<[f64; 2]>>) {
    if !is_near(&part) {
        match lines.last_mut() {
            Some(open) if open.last().copied().map(Point::from) == Some(part.from) => {
                open.push(part.to.into());
            }
            _ => lines.push(vec![part.from.into(), part.to.into()]),
        }
    } else if part.length() > STEP_M {
        let middle = part.at(0.5);
        keep_clear(Segment::new(part.from, middle), is_near, lines);
        keep_clear(Segment::new(middle, part.to), is_near, lines);
    }
}
