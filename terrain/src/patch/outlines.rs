//! The lines that features put in the way of hulls and of sight.

use super::deck::Deck;
use crate::barrier::BarrierKind;
use crate::feature::Feature;
use crate::geometry::{Point, Segment, ring};
use crate::surface::Surface;

/// A bank is cut this far inside a railing, so that bank and railing overlap and leave no crack.
const OVERLAP_M: f64 = 0.01;

/// An upright sheet that stops sight.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Screen {
    /// Its height above the ground.
    pub height_m: f32,
    /// Whether it is a building's wall, and not foliage.
    pub is_wall: bool,
}

/// Walls, banks and railings. Banks and railings have a gap wherever they lie on a deck.
pub(super) fn barriers(features: &[Feature], decks: &[Deck]) -> Vec<(Segment, BarrierKind)> {
    let mut walls = Vec::new();
    let mut banks = Vec::new();
    let label = |kind| move |edge| (edge, kind);
    for feature in features {
        match feature {
            Feature::Building { rings, .. } => {
                walls.extend(
                    rings
                        .iter()
                        .flat_map(|points| ring::edges(points))
                        .map(label(BarrierKind::Building)),
                );
            }
            Feature::Area {
                surface: Surface::Water,
                rings,
            } => {
                banks.extend(
                    rings
                        .iter()
                        .flat_map(|points| ring::edges(points))
                        .map(label(BarrierKind::Water)),
                );
            }
            Feature::Strip {
                surface: Surface::Water,
                line,
                width_m,
            } => {
                for part in Segment::along(line) {
                    banks.extend(
                        ring::edges(&part.widened(width_m / 2.0)).map(label(BarrierKind::Water)),
                    );
                }
            }
            Feature::Wall { kind, line } => {
                let faces = |part: Segment| [part, Segment::new(part.to, part.from)];
                walls.extend(Segment::along(line).flat_map(faces).map(label(*kind)));
            }
            _ => {}
        }
    }
    for deck in decks {
        let [a, b, c, d] = deck.corners();
        banks.extend([Segment::new(b, a), Segment::new(d, c)].map(label(BarrierKind::Railing)));
        // A deck that ends over water, as a pier does, has a railing across its end.
        for end in [Segment::new(c, b), Segment::new(a, d)] {
            let is_wet = |piece: &Segment| {
                let mut waters = features.iter().filter(|feature| !feature.is_kept_whole());
                waters.any(|water| water.blocks(piece.at(0.5)))
            };
            let pieces = end.pieces((end.length() / 8.0).max(1.0)).filter(is_wet);
            banks.extend(pieces.map(label(BarrierKind::Railing)));
        }
    }
    for deck in decks {
        for (bank, kind) in std::mem::take(&mut banks) {
            match deck.over(&bank, OVERLAP_M) {
                None => banks.push((bank, kind)),
                Some([start, end]) => {
                    let beside = [[0.0, start], [end, 1.0]]
                        .into_iter()
                        .filter(|[a, b]| a < b);
                    banks.extend(beside.map(|range| (bank.part(range), kind)));
                }
            }
        }
    }
    walls.append(&mut banks);
    walls
}

/// Walls, treelines, and two crossed sheets for each tree.
pub(super) fn screens(features: &[Feature]) -> Vec<(Segment, Screen)> {
    let mut screens = Vec::new();
    let label = |height_m: f64, is_wall| {
        move |edge| {
            (
                edge,
                Screen {
                    height_m: height_m as f32,
                    is_wall,
                },
            )
        }
    };
    for feature in features {
        match feature {
            Feature::Building { rings, height_m } => {
                screens.extend(
                    rings
                        .iter()
                        .flat_map(|points| ring::edges(points))
                        .map(label(*height_m, true)),
                );
            }
            Feature::Treeline { line, height_m } => {
                screens.extend(Segment::along(line).map(label(*height_m, false)));
            }
            Feature::Tree { at, height_m } => {
                let (trunk, arms) = (
                    Point::from(*at),
                    [Point::X, Point::Y].map(|axis| axis * Feature::CROWN_M),
                );
                screens.extend(
                    arms.map(|arm| Segment::new(trunk - arm, trunk + arm))
                        .map(label(*height_m, false)),
                );
            }
            _ => {}
        }
    }
    screens
}
