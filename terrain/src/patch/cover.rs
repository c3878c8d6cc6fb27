//! The surface of a patch, painted from its features on a raster of spots.

use super::deck::Deck;
use super::posts::{CELLS, POST_M};
use crate::feature::Feature;
use crate::geometry::{Point, Rect, Segment, ring};
use crate::surface::Surface;

/// The spots along a cell's side.
const SPOTS: usize = 8;
/// The spots along a patch's side.
const SIDE: usize = SPOTS * CELLS;
/// The side of a spot, the smallest square that has a surface of its own.
pub(crate) const SPOT_M: f64 = POST_M / SPOTS as f64;
/// A strip is painted at least this far from its centre line, so that its spots stay joined.
const THINNEST_M: f64 = SPOT_M * 0.71;

/// A summary of one cell: flags, and either the cell's only surface or an index into
/// [`Cover::mixed`].
#[derive(Debug, Clone, Copy)]
pub(crate) struct Summary(u16);

impl Summary {
    const MIXED: u16 = 1 << 8;
    const WOODS: u16 = 1 << 9;
    const DECK: u16 = 1 << 10;
    const SCREEN: u16 = 1 << 11;

    #[inline]
    pub fn is_mixed(self) -> bool {
        self.0 & Self::MIXED != 0
    }

    #[inline]
    pub fn has_woods(self) -> bool {
        self.0 & Self::WOODS != 0
    }

    #[inline]
    pub fn has_deck(self) -> bool {
        self.0 & Self::DECK != 0
    }

    #[inline]
    pub fn has_screen(self) -> bool {
        self.0 & Self::SCREEN != 0
    }
}

/// The surface of every spot in a patch. A cell that has only one surface is stored as one value.
pub(crate) struct Cover {
    /// Each cell, row by row.
    cells: [[Summary; CELLS]; CELLS],
    /// The spots of the cells that have several surfaces: a `u32` for each row, and four bits for
    /// each spot.
    mixed: Box<[[u32; SPOTS]]>,
}

impl Cover {
    pub fn new(
        corner: Point,
        base: Surface,
        features: &[Feature],
        decks: &[Deck],
        screens: impl Iterator<Item = Segment>,
    ) -> Self {
        let mut cover = Self {
            cells: [[Summary(base as u16); CELLS]; CELLS],
            mixed: Box::default(),
        };
        if features.is_empty() {
            return cover;
        }
        let mut canvas = Canvas {
            corner,
            spots: [[base as u8; SIDE]; SIDE],
            crossings: Vec::new(),
        };
        features.iter().for_each(|feature| canvas.paint(feature));
        for deck in decks {
            // Queries find a bridge by its deck. Painting the deck here serves only the planner's
            // costs.
            canvas.fill(&[deck.corners()], Surface::Bridge);
        }
        cover.pack(&canvas.spots);
        for deck in decks {
            cover.flag(corner, Rect::holding(deck.corners()), Summary::DECK);
        }
        for piece in screens.flat_map(|screen| screen.pieces(POST_M)) {
            cover.flag(corner, piece.bounds(), Summary::SCREEN);
        }
        cover
    }

    fn pack(&mut self, spots: &[[u8; SIDE]; SIDE]) {
        let mut mixed = Vec::new();
        for (index, summary) in self.cells.as_flattened_mut().iter_mut().enumerate() {
            let rows: [[u8; SPOTS]; SPOTS] = std::array::from_fn(|y| {
                spots[index / CELLS * SPOTS + y].as_chunks().0[index % CELLS]
            });
            let first = rows[0][0];
            let woods = |found: bool| if found { Summary::WOODS } else { 0 };
            summary.0 = if rows == [[first; SPOTS]; SPOTS] {
                u16::from(first) | woods(first == Surface::Woods as u8)
            } else {
                mixed.push(rows.map(|row| {
                    row.iter()
                        .rfold(0, |word, &code| word << 4 | u32::from(code))
                }));
                let has_woods = rows.as_flattened().contains(&(Surface::Woods as u8));
                (mixed.len() - 1) as u16 | Summary::MIXED | woods(has_woods)
            };
        }
        self.mixed = mixed.into();
    }

    fn flag(&mut self, corner: Point, rect: Rect, flag: u16) {
        for [column, row] in rect.grown(0.01).squares(corner, POST_M, [CELLS; 2]) {
            self.cells[row][column].0 |= flag;
        }
    }

    #[inline]
    pub fn summary(&self, [column, row]: [usize; 2]) -> Summary {
        self.cells[row][column]
    }

    /// The surface at a point in a cell. `across` is the point as fractions of the cell's side.
    #[inline]
    pub fn surface(&self, summary: Summary, across: Point) -> Surface {
        let spot =
            |fraction: f64| ((fraction * SPOTS as f64) as u32).min(SPOTS as u32 - 1) as usize;
        Surface::from_code(self.code(summary, [spot(across.x), spot(across.y)]))
            .unwrap_or(Surface::Open)
    }

    /// The discriminant of the surface of one of a cell's spots.
    #[inline]
    pub fn code(&self, summary: Summary, [column, row]: [usize; 2]) -> u8 {
        let low = summary.0 as u8;
        if summary.is_mixed() {
            (self.mixed[usize::from(low)][row] >> (4 * column)) as u8 & 15
        } else {
            low
        }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.mixed)
    }
}

/// The spots of a patch while they are painted.
struct Canvas {
    /// The patch's south-west corner.
    corner: Point,
    /// Surface discriminants, row by row.
    spots: [[u8; SIDE]; SIDE],
    /// Scratch space: the row and column of each place where an outline crosses a row.
    crossings: Vec<(u8, u8)>,
}

impl Canvas {
    fn paint(&mut self, feature: &Feature) {
        match feature {
            Feature::Area { surface, rings } => self.fill(rings, *surface),
            Feature::Building { rings, .. } => self.fill(rings, Surface::Building),
            Feature::Strip {
                surface,
                line,
                width_m,
            } => {
                for part in Segment::along(line) {
                    self.fill(&[part.widened((width_m / 2.0).max(THINNEST_M))], *surface);
                }
            }
            Feature::Railway { line } => {
                for part in Segment::along(line) {
                    self.fill(&[part.widened(Feature::BALLAST_M / 2.0)], Surface::Rock);
                }
            }
            _ => {}
        }
    }

    /// Paints the spots whose centres the rings enclose.
    fn fill(&mut self, rings: &[impl AsRef<[[f64; 2]]>], surface: Surface) {
        let in_spots = |point: Point| (point - self.corner) / SPOT_M - 0.5;
        let next = |value: f64| value.ceil().clamp(0.0, SIDE as f64) as u8;
        self.crossings.clear();
        for edge in rings.iter().flat_map(|points| ring::edges(points.as_ref())) {
            let edge = Segment::new(in_spots(edge.from), in_spots(edge.to));
            for row in next(edge.bounds().min.y)..next(edge.bounds().max.y) {
                self.crossings
                    .extend(ring::crossing_x(&edge, row.into()).map(|x| (row, next(x))));
            }
        }
        self.crossings.sort_unstable();
        for &[(row, start), (_, end)] in self.crossings.as_chunks().0 {
            for spot in &mut self.spots[usize::from(row)][start.into()..end.into()] {
                *spot = (*spot).max(surface as u8);
            }
        }
    }
}
