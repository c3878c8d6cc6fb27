//! Where things stand, and the arena that holds them.

use std::collections::HashMap;

use cgf_terrain::{Arena, Geodetic, Position};

/// The room around the outermost places.
const MARGIN_M: f64 = 5_000.0;
/// How far from the middle of the forces a place may be, so that one arena holds them all.
const REACH_M: f64 = 200_000.0;
/// Things that are given one place stand in rows of so many.
const ROW: usize = 10;

pub const TOO_FAR: &str = "it is over 200 km from the middle of the others";

pub struct Layout {
    /// The largest arena around the middle of the forces.
    frame: Arena,
    /// How many things have been given each place, by its whole metres.
    crowding: HashMap<[i64; 2], usize>,
    /// The least and the greatest x and y that are in use.
    bounds: [[f64; 2]; 2],
}

impl Layout {
    /// Centred on the place nearest to the median of all, which a few strays cannot drag away.
    /// `None` if there are no places.
    pub fn around(places: &[Geodetic]) -> Option<Self> {
        let points: Vec<_> = places.iter().map(|it| it.to_geocentric()).collect();
        let median = |axis: usize| {
            let mut values: Vec<_> = points.iter().map(|point| point[axis]).collect();
            values.sort_by(f64::total_cmp);
            values.get(values.len() / 2).copied()
        };
        let median = [median(0)?, median(1)?, median(2)?];
        let square = |point: &[f64; 3]| {
            (0..3)
                .map(|axis| (point[axis] - median[axis]).powi(2))
                .sum::<f64>()
        };
        let (_, middle) = points
            .iter()
            .zip(places)
            .min_by(|a, b| square(a.0).total_cmp(&square(b.0)))?;
        Some(Self {
            frame: Arena::from_center(*middle, [Arena::MAX_SIZE_M; 2]).ok()?,
            crowding: HashMap::new(),
            bounds: [[Arena::MAX_SIZE_M / 2.0; 2]; 2],
        })
    }

    /// Makes the arena hold some places, unless one of them is too far away.
    pub fn admit(&mut self, places: &[Geodetic]) -> bool {
        let is_near = |at: &[f64; 2]| {
            at.iter()
                .all(|m| (m - Arena::MAX_SIZE_M / 2.0).abs() <= REACH_M)
        };
        let points = places
            .iter()
            .map(|place| self.frame.from_geodetic(*place).filter(is_near));
        let points: Option<Vec<_>> = points.collect();
        points
            .map(|all| all.into_iter().for_each(|at| self.hold(at)))
            .is_some()
    }

    /// Where a thing stands that was given an admitted place: there, or in rows beside the others
    /// that were.
    pub fn stand(&mut self, place: Geodetic, spacing_m: f64) -> Position {
        let [x, y] = self.frame.from_geodetic(place).unwrap_or_default();
        let count = self
            .crowding
            .entry([x, y].map(|m| m.round() as i64))
            .or_default();
        let [east_m, south_m] = [*count % ROW, *count / ROW].map(|it| it as f64 * spacing_m);
        *count += 1;
        let at = self.frame.clamp([x + east_m, y - south_m]);
        self.hold(at);
        self.position(at)
    }

    /// The centre and the side of the arena.
    pub fn arena(&self) -> (Position, f64) {
        let [low, high] = self.bounds;
        // The arena's axes are turned a little from the frame's.
        let span_m = (high[0] - low[0]).max(high[1] - low[1]) * 1.1 + 2.0 * MARGIN_M;
        let center = self.position([0, 1].map(|axis| low[axis].midpoint(high[axis])));
        (center, ((span_m / 1e3).ceil() * 1e3).min(Arena::MAX_SIZE_M))
    }

    fn hold(&mut self, at: [f64; 2]) {
        let [low, high] = self.bounds;
        self.bounds = [
            [0, 1].map(|axis| low[axis].min(at[axis])),
            [0, 1].map(|axis| high[axis].max(at[axis])),
        ];
    }

    fn position(&self, [x, y]: [f64; 2]) -> Position {
        Position::Geographic(self.frame.to_geodetic([x, y, 0.0]))
    }
}
