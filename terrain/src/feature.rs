//! The things that stand or lie on the ground.

use crate::barrier::BarrierKind;
use crate::geometry::{Point, Rect, Segment, ring};
use crate::surface::Surface;

/// A thing on the ground, in arena metres.
///
/// Rings do not repeat their first point. Outer rings run anticlockwise and holes clockwise.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Feature {
    /// Ground of one surface: a wood, a lake, a field.
    #[non_exhaustive]
    Area {
        /// What covers it.
        surface: Surface,
        /// Its outlines and holes.
        rings: Vec<Vec<[f64; 2]>>,
    },
    /// A road, track, river or stream.
    #[non_exhaustive]
    Strip {
        /// What covers it.
        surface: Surface,
        /// Its centre line.
        line: Vec<[f64; 2]>,
        /// Its width.
        width_m: f64,
    },
    /// A building, which stops hulls and sight.
    #[non_exhaustive]
    Building {
        /// Its outlines and courtyards.
        rings: Vec<Vec<[f64; 2]>>,
        /// The height of its walls above the ground.
        height_m: f64,
    },
    /// A straight deck over deep water, with a railing on each side.
    #[non_exhaustive]
    Bridge {
        /// The middle of each end, with the deck's height there.
        ends: [[f64; 3]; 2],
        /// The distance between the railings.
        width_m: f64,
    },
    /// A row of trees or a hedge, which stops sight only.
    #[non_exhaustive]
    Treeline {
        /// Where it runs.
        line: Vec<[f64; 2]>,
        /// Its height above the ground.
        height_m: f64,
    },
    /// A single tree, which stops sight only.
    #[non_exhaustive]
    Tree {
        /// Where its trunk is.
        at: [f64; 2],
        /// Its height above the ground.
        height_m: f64,
    },
    /// A roof on posts, as at a filling station. It stops neither hulls nor sight.
    #[non_exhaustive]
    Roof {
        /// Its outlines and holes.
        rings: Vec<Vec<[f64; 2]>>,
    },
    /// A wall or a cliff, which stops hulls from both sides.
    #[non_exhaustive]
    Wall {
        /// [`BarrierKind::Wall`] or [`BarrierKind::Cliff`].
        kind: BarrierKind,
        /// Where it runs.
        line: Vec<[f64; 2]>,
    },
    /// A railway track, whose ballast slows hulls as rock does.
    #[non_exhaustive]
    Railway {
        /// Its centre line.
        line: Vec<[f64; 2]>,
    },
}

impl Feature {
    /// The radius of a single tree's crown.
    pub(crate) const CROWN_M: f64 = 3.0;
    /// The width of a railway track's ballast.
    pub(crate) const BALLAST_M: f64 = 6.0;

    /// A word for what this is: `building` (a roof too), `bridge`, `tree`, `treeline`, `river`,
    /// `wall`, `cliff`, `railway` or a surface.
    pub fn kind(&self) -> &'static str {
        match self {
            Self::Strip {
                surface: Surface::Water,
                ..
            } => "river",
            Self::Area { surface, .. } | Self::Strip { surface, .. } => surface.name(),
            Self::Building { .. } | Self::Roof { .. } => "building",
            Self::Wall { kind, .. } => kind.name(),
            Self::Railway { .. } => "railway",
            Self::Bridge { .. } => "bridge",
            Self::Treeline { .. } => "treeline",
            Self::Tree { .. } => "tree",
        }
    }

    /// A box that holds all of it, width included.
    pub(crate) fn bounds(&self) -> Rect {
        match self {
            Self::Area { rings, .. } | Self::Building { rings, .. } | Self::Roof { rings } => {
                Rect::holding(rings.iter().flatten().copied())
            }
            Self::Strip { line, width_m, .. } => {
                Rect::holding(line.iter().copied()).grown(reach_m(*width_m))
            }
            Self::Treeline { line, .. } | Self::Wall { line, .. } => {
                Rect::holding(line.iter().copied())
            }
            Self::Railway { line } => {
                Rect::holding(line.iter().copied()).grown(reach_m(Self::BALLAST_M))
            }
            Self::Bridge {
                ends: [a, b],
                width_m,
            } => Rect::new([a[0], a[1]], [b[0], b[1]]).grown(*width_m),
            Self::Tree { at, .. } => Rect::around((*at).into(), Self::CROWN_M),
        }
    }

    /// Whether every patch that the feature touches stores the whole feature, and not only the part
    /// inside the patch.
    pub(crate) fn is_kept_whole(&self) -> bool {
        matches!(
            self,
            Self::Building { .. } | Self::Roof { .. } | Self::Bridge { .. } | Self::Tree { .. }
        )
    }

    /// Adds the parts of the feature that lie in a box to `parts`. With `overhang`, the parts reach
    /// far enough beyond the box that the cut has no effect inside the box.
    pub(crate) fn cut(&self, rect: &Rect, overhang: bool, parts: &mut Vec<Self>) {
        if !self.bounds().overlaps(rect) {
            return;
        }
        let grown = |margin_m: f64| rect.grown(if overhang { margin_m } else { 0.0 });
        match *self {
            Self::Area { surface, ref rings } => {
                let clipped = rings.iter().map(|points| ring::clip(points, &grown(1.0)));
                let rings: Vec<_> = clipped
                    .filter(|points| ring::area(points).abs() > 1e-6)
                    .collect();
                if !rings.is_empty() {
                    parts.push(Self::Area { surface, rings });
                }
            }
            Self::Strip {
                surface,
                ref line,
                width_m,
            } => {
                let lines = cut_line(line, &grown(reach_m(width_m))).into_iter();
                parts.extend(lines.map(|line| Self::Strip {
                    surface,
                    line,
                    width_m,
                }));
            }
            Self::Treeline { ref line, height_m } => {
                let lines = cut_line(line, &grown(1.0)).into_iter();
                parts.extend(lines.map(|line| Self::Treeline { line, height_m }));
            }
            Self::Wall { kind, ref line } => {
                let lines = cut_line(line, &grown(1.0)).into_iter();
                parts.extend(lines.map(|line| Self::Wall { kind, line }));
            }
            Self::Railway { ref line } => {
                let lines = cut_line(line, &grown(reach_m(Self::BALLAST_M))).into_iter();
                parts.extend(lines.map(|line| Self::Railway { line }));
            }
            _ => parts.push(self.clone()),
        }
    }

    /// Whether this is a building or deep water, and the point is in it.
    pub(crate) fn blocks(&self, point: Point) -> bool {
        match self {
            Self::Area {
                surface: Surface::Water,
                rings,
            }
            | Self::Building { rings, .. } => ring::encloses(rings, point),
            Self::Strip {
                surface: Surface::Water,
                line,
                width_m,
            } => Segment::along(line).any(|part| {
                part.distance_squared(point) < width_m * width_m
                    && ring::encloses(&[part.widened(width_m / 2.0)], point)
            }),
            _ => false,
        }
    }

    /// Roughly how much memory the feature takes up.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Self>()
            + match self {
                Self::Area { rings, .. } | Self::Building { rings, .. } | Self::Roof { rings } => {
                    rings.iter().map(|points| 56 + 16 * points.capacity()).sum()
                }
                Self::Strip { line, .. }
                | Self::Treeline { line, .. }
                | Self::Wall { line, .. }
                | Self::Railway { line } => 16 + 16 * line.capacity(),
                Self::Bridge { .. } | Self::Tree { .. } => 0,
            }
    }
}

/// How far from its centre line a strip can mark the ground.
fn reach_m(width_m: f64) -> f64 {
    width_m * 0.55 + 3.0
}

/// The parts of a line that lie in a box.
pub(crate) fn cut_line(line: &[[f64; 2]], rect: &Rect) -> Vec<Vec<[f64; 2]>> {
    let mut lines: Vec<Vec<[f64; 2]>> = Vec::new();
    for segment in Segment::along(line) {
        let Some(range) = segment.within(rect).filter(|[start, end]| start < end) else {
            continue;
        };
        let Segment { from, to } = segment.part(range);
        match lines.last_mut() {
            Some(open) if open.last() == Some(&from.into()) => open.push(to.into()),
            _ => lines.push(vec![from.into(), to.into()]),
        }
    }
    lines
}
