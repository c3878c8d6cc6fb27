//! Plain grids of free and blocked cells, on which the wavefront can be checked and timed.

use std::str::FromStr;

use super::coarse::Progress;
use super::wavefront::{Field, Wavefront};
use crate::tile::{AREA, BEST_PACE, Cell, Link, Place, SIDE};

/// The most cells along a grid's side.
const MAX_SIDE: usize = 4096;

/// A grid in the Moving AI `.map` format, in which `.` and `G` are free.
#[derive(Debug, Clone)]
pub struct Grid {
    /// Its width and height, in cells.
    size: [usize; 2],
    /// Its paces, tile by tile and row by row.
    tiles: Vec<[u8; AREA]>,
}

/// Why a text is not a grid.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {cause}")]
pub struct GridError {
    /// The line, from 1.
    line: usize,
    /// What is wrong there.
    cause: String,
}

impl FromStr for Grid {
    type Err = GridError;

    fn from_str(text: &str) -> Result<Self, GridError> {
        let numbered = cgf_text::encoding::without_mark(text)
            .split('\n')
            .map(str::trim)
            .zip(1..);
        let end = numbered.clone().count();
        let mut lines = numbered.filter(|(text, _)| !text.is_empty());
        let fail = |line, cause: String| Err(GridError { line, cause });
        let mut size = [0; 2];
        loop {
            let (text, line) = lines.next().unwrap_or(("", end));
            let text = text.to_ascii_lowercase();
            match text.split_whitespace().collect::<Vec<_>>()[..] {
                ["type", _] => {}
                [key @ ("width" | "height"), value] => match value.parse() {
                    Ok(cells @ 1..=MAX_SIDE) => size[usize::from(key == "height")] = cells,
                    _ => return fail(line, format!("the {key} is from 1 to {MAX_SIDE} cells")),
                },
                ["map"] if !size.contains(&0) => break,
                _ => {
                    return fail(
                        line,
                        "a map starts with the lines `type`, `height`, `width` and `map`".into(),
                    );
                }
            }
        }
        let [columns, rows] = size.map(|cells| cells.div_ceil(SIDE as usize));
        let mut grid = Self {
            size,
            tiles: vec![[0; AREA]; columns * rows],
        };
        for row in 0..size[1] {
            let (text, line) = lines.next().unwrap_or(("", end));
            if text.len() != size[0] {
                return fail(
                    line,
                    format!("row {row} has {} cells, not {}", text.len(), size[0]),
                );
            }
            for (column, _) in (0..)
                .zip(text.bytes())
                .filter(|(_, symbol)| b".Gg".contains(symbol))
            {
                let cell = Cell(column, row as i32);
                grid.tiles[cell.tile()[1] as usize * columns + cell.tile()[0] as usize]
                    [cell.index()] = BEST_PACE;
            }
        }
        lines.next().map_or(Ok(grid), |(_, line)| {
            fail(line, format!("there are more than {} rows", size[1]))
        })
    }
}

impl Grid {
    /// Its width and height, in cells.
    pub fn size(&self) -> [usize; 2] {
        self.size
    }

    /// The length, in cells, of the shortest path between two cells, if there is one.
    pub fn path_length(&self, from: [usize; 2], to: [usize; 2]) -> Option<f64> {
        let cell = |[x, y]: [usize; 2]| {
            (x < self.size[0] && y < self.size[1]).then_some(Cell(x as i32, y as i32))
        };
        let mut field = self;
        let mut search = Wavefront::new(&mut field, cell(from)?, cell(to)?);
        loop {
            match search.advance(&mut field, 1 << 16) {
                Progress::Searching => {}
                Progress::Found(path) => {
                    return Some(
                        path.windows(2)
                            .fold(0.0, |sum, pair| sum + pair[0].0.distance(pair[1].0)),
                    );
                }
                Progress::Exhausted | Progress::TooLarge => return None,
            }
        }
    }
}

impl Field for &Grid {
    fn tile(&mut self, [column, row]: Place) -> Option<([u8; AREA], Vec<Link>)> {
        let columns = self.size[0].div_ceil(SIDE as usize);
        let column = usize::try_from(column)
            .ok()
            .filter(|&column| column < columns)?;
        Some((
            *self
                .tiles
                .get(usize::try_from(row).ok()? * columns + column)?,
            Vec::new(),
        ))
    }
}
