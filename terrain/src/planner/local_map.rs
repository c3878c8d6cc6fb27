//! Grids of what one hull would find on a piece of ground.

use super::exposure::EXPOSED;
use super::request::RouteRequest;
use super::route::RouteError;
use super::site::{Rules, Site};
use super::walls;
use crate::geometry::{Point, Rect, Segment, Traversal, ring};
use crate::surface::Surface;
use crate::terrain::Terrain;

/// The most cells in a local map.
const MAX_CELLS: f64 = 4_194_304.0;

/// What a hull finds at the centre of one cell of a local map.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub struct MapCell {
    /// The cell's centre.
    pub center: [f64; 2],
    /// Whether the hull can pass: it is clear of barriers and of steep ground, and not masked.
    pub passable: bool,
    /// How many times as much as level road it costs to cross.
    pub cost: f64,
    /// Whether a threat can see the hull there.
    pub seen: bool,
    /// What covers or stands on it.
    pub surface: Surface,
}

/// A grid of any extent and cell size, for choosing places such as cover or a firing position.
#[derive(Debug, Clone, PartialEq)]
pub struct LocalMap {
    /// The ground that it covers.
    extent: Rect,
    /// The side of a cell.
    cell_m: f64,
    /// Its columns and rows.
    counts: [usize; 2],
    /// The cells, row by row from the south-west.
    cells: Vec<MapCell>,
}

impl LocalMap {
    /// The map of the box with these opposite corners, for the hull, preference, threats and
    /// keep-outs of a request.
    pub fn new(
        terrain: &Terrain,
        request: &RouteRequest,
        [a, b]: [[f64; 2]; 2],
        cell_m: f64,
    ) -> Result<Self, RouteError> {
        request.check(terrain.arena())?;
        let min = Rect::new(a, b).min;
        let counts = ((Point::from(a) - Point::from(b)).abs() / cell_m).ceil();
        if !(counts.cmpge(Point::ONE).all() && counts.element_product() <= MAX_CELLS) {
            return Err(RouteError::Invalid(
                "a local map has from 1 to 4,194,304 cells",
            ));
        }
        let rules = Rules::new(request.clone());
        let site = Site::new(terrain, &rules);
        let (extent, counts) = (
            Rect {
                min,
                max: min + counts * cell_m,
            },
            [counts.x as usize, counts.y as usize],
        );
        let center = |index: usize| {
            min + (Point::new((index % counts[0]) as f64, (index / counts[0]) as f64) + 0.5)
                * cell_m
        };
        let cells = (0..counts[0] * counts[1])
            .map(|index| survey(site, center(index)))
            .collect();
        Ok(Self {
            extent,
            cell_m,
            counts,
            cells,
        })
    }

    /// Its columns and rows.
    pub fn counts(&self) -> [usize; 2] {
        self.counts
    }

    /// Its cells, row by row from the south-west.
    pub fn cells(&self) -> &[MapCell] {
        &self.cells
    }

    /// The cell under a point.
    pub fn cell(&self, at: [f64; 2]) -> Option<&MapCell> {
        let mut squares = Rect::new(at, at).squares(self.extent.min, self.cell_m, self.counts);
        let [column, row] = squares.next().filter(|_| self.extent.contains(at.into()))?;
        self.cells.get(row * self.counts[0] + column)
    }

    /// Makes impassable the cells that `is_masked` picks.
    fn mask(&mut self, mut is_masked: impl FnMut(&MapCell) -> bool) {
        self.cells
            .iter_mut()
            .for_each(|cell| cell.passable &= !is_masked(cell));
    }

    /// Makes impassable the cells whose centres are inside a polygon.
    pub fn mask_polygon(&mut self, polygon: &[[f64; 2]]) {
        self.mask(|cell| ring::encloses(&[polygon], cell.center.into()));
    }

    /// The cells that a line passes through, in order.
    pub fn line(&self, from: [f64; 2], to: [f64; 2]) -> Vec<&MapCell> {
        let line = Segment::new(from, to);
        let squares = line.within(&self.extent).into_iter().flat_map(|range| {
            Traversal::new(&line, range, self.extent.min, self.cell_m, self.counts)
        });
        squares
            .map(|([column, row], _)| &self.cells[row * self.counts[0] + column])
            .collect()
    }
}

fn survey(site: Site, center: Point) -> MapCell {
    let ground = site.terrain.ground(center.into());
    let clearance_m = site.hull().clearance_m();
    let mut near = site.walls(Rect::around(center, clearance_m));
    near.retain(|wall| wall.is_hard());
    let passable = site.is_standing_ground(center)
        && walls::room_m(&near, center, f64::MAX) >= clearance_m
        && site.terrain.is_free(center.into(), 0.0)
        && !site.is_kept_out(center);
    let seen = site.is_seen(center);
    let exposure = f64::from(if seen && site.is_hiding() { EXPOSED } else { 1 });
    let cost = site.ground_cost(center) * exposure;
    MapCell {
        center: center.into(),
        passable,
        cost,
        seen,
        surface: ground.surface,
    }
}
