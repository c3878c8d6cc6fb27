//! Makes rings from pieces of outline, whatever their order, direction and roles.
//!
//! A point is inside if it is within an odd number of outlines, as in an OpenStreetMap multipolygon.

use rustc_hash::FxHashMap;

use crate::geometry::{Point, Rect, Segment, ring};

/// The most rings, loose ends and places where rings touch, that one area can have.
const MAX_JOINTS: usize = 20_000;

type Key = [u64; 2];

pub(super) fn key(point: impl Into<Point>) -> Key {
    point.into().to_array().map(f64::to_bits)
}

/// The rings of an area, each with the inside on its left.
pub(super) fn outline(lines: &[Vec<[f64; 2]>]) -> Result<Vec<Vec<[f64; 2]>>, String> {
    let mut edges = single_edges(lines);
    let mut degrees: FxHashMap<Key, usize> = FxHashMap::default();
    for end in edges.iter().flat_map(|edge| [edge.from, edge.to]) {
        *degrees.entry(key(end)).or_default() += 1;
    }
    if lines.len()
        + degrees
            .values()
            .filter(|&&degree| degree != 2)
            .sum::<usize>()
        > MAX_JOINTS
    {
        return Err(format!(
            "an area has more than {MAX_JOINTS} pieces of outline and junctions between them"
        ));
    }
    close_gaps(&mut edges, &degrees);
    let unsorted = cycles(&edges, false);
    let bounds: Vec<_> = unsorted
        .iter()
        .map(|points| Rect::holding(points.iter().copied()))
        .collect();
    let is_inside = |point: Point| {
        let around = unsorted
            .iter()
            .zip(&bounds)
            .filter(|(points, bounds)| bounds.contains(point) && ring::encloses(&[points], point));
        around.count() % 2 == 1
    };
    edges.clear();
    for points in &unsorted {
        // The inside can change sides only where rings touch.
        let mut is_left = false;
        for (index, edge) in ring::edges(points).enumerate() {
            if index == 0 || degrees[&key(edge.from)] > 2 {
                is_left = is_inside(edge.at(0.47) + edge.direction().perp() * 1e-6);
            }
            edges.push(if is_left {
                edge
            } else {
                Segment::new(edge.to, edge.from)
            });
        }
    }
    let sorted = cycles(&edges, true);
    // Outlines that cross each other have no consistent inside, and stay as they are.
    Ok(
        if sorted.iter().map(Vec::len).sum::<usize>() == edges.len() {
            sorted
        } else {
            unsorted
        },
    )
}

/// The edges that are drawn an odd number of times; the rest have the same thing on both sides.
fn single_edges(lines: &[Vec<[f64; 2]>]) -> Vec<Segment> {
    let name = |edge: &Segment| {
        (
            key(edge.from).min(key(edge.to)),
            key(edge.from).max(key(edge.to)),
        )
    };
    let mut edges: Vec<_> = lines.iter().flat_map(|line| Segment::along(line)).collect();
    let mut is_odd: FxHashMap<_, bool> = FxHashMap::default();
    edges
        .iter()
        .for_each(|edge| *is_odd.entry(name(edge)).or_default() ^= true);
    edges.retain(|edge| is_odd.remove(&name(edge)) == Some(true));
    edges
}

/// Joins each loose end to the nearest other, as where an extract's edge has cut an outline.
fn close_gaps(edges: &mut Vec<Segment>, degrees: &FxHashMap<Key, usize>) {
    let mut loose: Vec<_> = degrees
        .iter()
        .filter(|(_, degree)| *degree % 2 == 1)
        .map(|(end, _)| *end)
        .collect();
    loose.sort_unstable();
    let mut loose: Vec<Point> = loose
        .into_iter()
        .map(|end| end.map(f64::from_bits).into())
        .collect();
    while let Some(end) = loose.pop() {
        let nearest = (0..loose.len()).min_by(|&a, &b| {
            loose[a]
                .distance_squared(end)
                .total_cmp(&loose[b].distance_squared(end))
        });
        edges.extend(nearest.map(|index| Segment::new(end, loose.swap_remove(index))));
    }
}

/// Follows edges into rings that pass no point twice, turning as far left as it can.
fn cycles(edges: &[Segment], is_directed: bool) -> Vec<Vec<[f64; 2]>> {
    let mut leaving: FxHashMap<Key, Vec<(usize, Point)>> = FxHashMap::default();
    for (index, edge) in edges.iter().enumerate() {
        leaving
            .entry(key(edge.from))
            .or_default()
            .push((index, edge.to));
        leaving
            .entry(key(edge.to))
            .or_default()
            .extend((!is_directed).then_some((index, edge.from)));
    }
    let mut is_used = vec![false; edges.len()];
    let mut rings = Vec::new();
    for (index, edge) in edges.iter().enumerate() {
        let (mut path, mut visited) = (
            vec![edge.from.to_array()],
            FxHashMap::from_iter([(key(edge.from), 0)]),
        );
        let (mut here, mut next) = (edge.from, (!is_used[index]).then_some((index, edge.to)));
        while let Some((index, to)) = next {
            is_used[index] = true;
            if let Some(&earlier) = visited.get(&key(to)) {
                rings.push(path[earlier..].to_vec());
                path.drain(earlier + 1..)
                    .for_each(|point| _ = visited.remove(&key(point)));
            } else {
                visited.insert(key(to), path.len());
                path.push(to.into());
            }
            let turn = |option: &(usize, Point)| (to - here).angle_to(option.1 - to);
            next = leaving[&key(to)]
                .iter()
                .copied()
                .filter(|option| !is_used[option.0])
                .max_by(|a, b| turn(a).total_cmp(&turn(b)));
            here = to;
        }
    }
    rings.retain(|points| points.len() > 2);
    rings
}
