//! A grid of heights, and where on earth it lies.

use glam::DAffine2;

use crate::geometry::Point;
use crate::import::crs::Crs;

/// An angle from -180 up to 180.
pub(in crate::import) fn wrap_deg(angle_deg: f64) -> f64 {
    angle_deg - 360.0 * (angle_deg / 360.0).round()
}

/// Where the samples of a source lie.
pub(super) struct Frame {
    /// Its columns and rows.
    pub size: [usize; 2],
    /// Turns a column and row into the coordinates of that sample's centre.
    pub to_world: DAffine2,
    /// The system of those coordinates.
    pub crs: Crs,
}

impl Frame {
    /// A grid along the axes, from the centre of its first sample and the steps to the next ones.
    pub fn upright(size: [usize; 2], first: Point, step: Point, crs: Crs) -> Self {
        Self {
            size,
            to_world: DAffine2::from_translation(first) * DAffine2::from_scale(step),
            crs,
        }
    }

    /// The column and row of the last sample.
    pub fn last(&self) -> Point {
        Point::new(self.size[0] as f64, self.size[1] as f64) - 1.0
    }

    /// The column and row at a longitude and latitude.
    pub fn sample_at(&self, degrees: Point) -> Option<Point> {
        let mut world = self.crs.project(degrees)?;
        if self.crs.is_geographic() {
            let middle_deg = self.to_world.transform_point2(self.last() / 2.0).x;
            world.x = middle_deg + wrap_deg(world.x - middle_deg);
        }
        Some(self.to_world.inverse().transform_point2(world))
    }

    /// The longitude and latitude at a column and row.
    pub fn degrees_at(&self, sample: Point) -> Option<Point> {
        self.crs.unproject(self.to_world.transform_point2(sample))
    }
}

/// The part of a source that is needed.
pub(in crate::import) struct Raster {
    /// Where the whole source lies.
    pub(super) frame: Frame,
    /// The column and row of the first sample that is kept.
    pub(super) first: [usize; 2],
    /// How many columns and rows are kept.
    pub(super) size: [usize; 2],
    /// Their heights, row by row; NaN in a void.
    pub(super) heights_m: Vec<f32>,
}

impl Raster {
    /// Whether any sample in a block of the source is kept.
    pub(super) fn needs(&self, first: [usize; 2], size: [usize; 2]) -> bool {
        (0..2).all(|axis| {
            first[axis] < self.first[axis] + self.size[axis]
                && self.first[axis] < first[axis] + size[axis]
        })
    }

    /// Stores a sample, unless it is not needed or is a void. `to_metres` gives its height.
    #[inline]
    pub(super) fn set(
        &mut self,
        [column, row]: [usize; 2],
        value: f64,
        to_metres: impl Fn(f64) -> f64,
    ) {
        let (column, row) = (
            column.wrapping_sub(self.first[0]),
            row.wrapping_sub(self.first[1]),
        );
        // Sources mark voids with these values, often without saying so.
        let is_void = [-32768.0, -32767.0, 32767.0, -9999.0, 65535.0].contains(&value);
        if column < self.size[0]
            && row < self.size[1]
            && !is_void
            && (-11_500.0..9000.0).contains(&to_metres(value))
        {
            self.heights_m[row * self.size[0] + column] = to_metres(value) as f32;
        }
    }
}
