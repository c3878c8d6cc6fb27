//! One continuous surface from any number of rasters.

use super::raster::{Frame, Raster};
use super::voids;
use crate::coordinates::{Arena, Geodetic, Position};
use crate::geometry::{Point, Rect};
use crate::import::{Cause, ImportOptions};

/// The most samples along a source's side.
const MAX_SIDE: usize = 2_000_000;
/// The most samples that are kept from all sources, in the usual amount of memory.
const MAX_SAMPLES: usize = 250_000_000;
/// No compression packs more samples than this into a byte.
const MAX_SAMPLES_PER_BYTE: usize = 2000;
/// How many samples are kept around the arena, for filling voids at its edge.
const MARGIN: f64 = 16.0;

/// A raster without voids.
struct Layer {
    /// The heights.
    raster: Raster,
    /// Whether each sample was a void; empty if none was.
    was_void: Vec<bool>,
    /// The area of a sample, in square degrees.
    grain: f64,
}

/// The rasters of an import.
#[derive(Default)]
pub(in crate::import) struct Mosaic {
    /// The ground that is wanted, if that is known yet.
    arena: Option<Arena>,
    /// The rasters with data in or near it, finest first.
    layers: Vec<Layer>,
    /// Longitudes and latitudes on the outlines of all sources.
    outline: Vec<Point>,
    /// The most samples that are kept.
    max_samples: usize,
}

/// The points of a grid of `count` by `count` that spans a box.
fn spread(size: Point, count: u32) -> impl Iterator<Item = Point> {
    (0..count * count).map(move |index| {
        Point::new((index % count).into(), (index / count).into()) / f64::from(count - 1) * size
    })
}

fn degrees(place: Geodetic) -> Point {
    Point::new(place.lon_deg, place.lat_deg)
}

impl Mosaic {
    pub fn new(arena: Option<Arena>, options: &ImportOptions) -> Self {
        Self {
            arena,
            max_samples: options.scaled(MAX_SAMPLES),
            ..Self::default()
        }
    }

    /// A raster of voids for the part of a source that is needed. The source has `length` bytes.
    pub(super) fn blank(&self, frame: Frame, length: u64) -> Result<Raster, Cause> {
        let [columns, rows] = frame.size;
        if !frame.size.iter().all(|side| (1..=MAX_SIDE).contains(side))
            || columns * rows / MAX_SAMPLES_PER_BYTE > length as usize
        {
            return Err(format!("its header claims {columns} by {rows} samples, which a file of {length} bytes cannot hold").into());
        }
        let middle = frame
            .degrees_at(frame.last() / 2.0)
            .filter(|place| place.y.abs() <= 90.0 && place.x.abs() <= 360.0);
        if middle.is_none() || !frame.to_world.inverse().is_finite() {
            return Err("its origin and cell size do not put it on the earth; check its coordinate system (--crs)".into());
        }
        let mut window = Rect::new([0.0; 2], frame.last());
        if let Some(arena) = &self.arena {
            let points = spread(arena.size_m().into(), 9)
                .map(|at| degrees(arena.to_geodetic([at.x, at.y, 0.0])));
            let needed =
                Rect::holding(points.filter_map(|place| frame.sample_at(place))).grown(MARGIN);
            window = Rect {
                min: window.min.max(needed.min.floor()),
                max: window.max.min(needed.max.ceil()),
            };
        }
        let whole = |point: Point| point.to_array().map(|value| (value as usize).min(MAX_SIDE));
        let (first, size) = (whole(window.min), whole(window.max - window.min + 1.0));
        if self
            .layers
            .iter()
            .map(|layer| layer.raster.heights_m.len())
            .sum::<usize>()
            + size[0] * size[1]
            > self.max_samples
        {
            return Err(format!("its {columns} by {rows} samples take the import over its limit of {}; choose a part with --bounds, or allow more --memory", self.max_samples).into());
        }
        Ok(Raster {
            frame,
            first,
            size,
            heights_m: vec![f32::NAN; size[0] * size[1]],
        })
    }

    pub fn add(&mut self, mut raster: Raster) {
        let frame = &raster.frame;
        self.outline
            .extend(spread(frame.last(), 3).filter_map(|sample| frame.degrees_at(sample)));
        if raster.heights_m.iter().all(|z| z.is_nan()) {
            return;
        }
        let near = |offset: Point| {
            frame
                .degrees_at(frame.last() / 2.0 + offset)
                .unwrap_or_default()
        };
        let grain = (near(Point::X) - near(Point::ZERO))
            .perp_dot(near(Point::Y) - near(Point::ZERO))
            .abs();
        let was_void = voids::fill(&mut raster.heights_m, raster.size);
        let index = self
            .layers
            .partition_point(|layer| layer.grain <= grain * 1.01);
        self.layers.insert(
            index,
            Layer {
                raster,
                was_void,
                grain,
            },
        );
    }

    /// Longitudes and latitudes on the outlines of the sources, if there are any.
    pub fn outline(&self) -> Option<Vec<Point>> {
        (!self.outline.is_empty()).then(|| self.outline.clone())
    }

    pub fn voids_filled(&self) -> u64 {
        self.layers
            .iter()
            .flat_map(|layer| &layer.was_void)
            .filter(|&&void| void)
            .count() as u64
    }

    /// Refuses an arena without heights, and warns of one that lacks many.
    pub fn check_cover(&self, arena: &Arena, warnings: &mut Vec<String>) -> Result<(), Cause> {
        if self.outline.is_empty() {
            warnings.push("there is no elevation source, so the ground is level at 0 m".into());
            return Ok(());
        }
        let places: Vec<_> = spread(arena.size_m().into(), 100)
            .map(|at| degrees(arena.to_geodetic([at.x, at.y, 0.0])))
            .collect();
        let count = |with_voids: bool| {
            let is_covered = |&&place: &&Point| {
                self.readings(place)
                    .any(|reading| reading.beyond < 1.0 && (with_voids || !reading.was_void))
            };
            places.iter().filter(is_covered).count()
        };
        // A small raster can fall between the places that are tried.
        let holds = |layer: &Layer| {
            let middle = layer
                .raster
                .frame
                .degrees_at(layer.raster.frame.last() / 2.0);
            middle
                .and_then(|at| arena.from_geodetic(Geodetic::new(at.y, at.x, 0.0)))
                .is_some_and(|at| arena.contains(at))
        };
        let covered = count(false);
        if count(true) == 0 && !self.layers.iter().any(holds) {
            let Rect { min, max } = Rect::holding(self.outline.iter().copied());
            let [from, to] = [min, max]
                .map(|corner| Position::Geographic(Geodetic::new(corner.y, corner.x, 0.0)));
            return Err(format!(
                "there are no heights within the bounds: the sources span {from:.3} to {to:.3}, voids included; change --bounds, or add the right tiles"
            )
            .into());
        }
        if covered < 9500 {
            warnings.push(format!(
                "{}% of the arena has no measured heights, and takes them from its neighbours",
                100 - covered / 100
            ));
        }
        Ok(())
    }

    fn readings(&self, place: Point) -> impl Iterator<Item = Reading<'_>> {
        self.layers.iter().filter_map(
            move |Layer {
                      raster, was_void, ..
                  }| {
                let [first, size] =
                    [raster.first, raster.size].map(|[x, y]| Point::new(x as f64, y as f64));
                let sample = raster.frame.sample_at(place)? - first;
                let nearest = sample.max(Point::ZERO).min(size - 1.0);
                let index =
                    (nearest.y + 0.5) as usize * raster.size[0] + (nearest.x + 0.5) as usize;
                Some(Reading {
                    raster,
                    nearest,
                    beyond: nearest.distance(sample),
                    was_void: was_void.get(index) == Some(&true),
                })
            },
        )
    }

    /// The height at a place: from the finest raster that measured it, or else a blend of the nearest.
    /// It counts from sea level, which is `geoid_m` above the ellipsoid.
    pub fn height_m(&self, place: Geodetic, geoid_m: impl Fn() -> f64) -> f32 {
        // Weighing by nearness makes the strip between two tiles the same as if they were one.
        let (mut seam, mut distant) = (Point::ZERO, Point::ZERO);
        for Reading {
            raster,
            nearest,
            beyond,
            was_void,
        } in self.readings(degrees(place))
        {
            let mut height_m = voids::interpolate(&raster.heights_m, raster.size, nearest.into());
            if raster.frame.crs.heights.is_ellipsoidal {
                height_m -= geoid_m();
            }
            if beyond == 0.0 && !was_void {
                return height_m as f32;
            }
            let (weighed, nearness) = (Point::new(height_m, 1.0), 1.0 / (beyond + 1e-6));
            if beyond < 1.5 && !was_void {
                seam += weighed * nearness;
            }
            distant += weighed * nearness.powi(4);
        }
        [seam, distant]
            .iter()
            .find(|sum| sum.y > 0.0)
            .map_or(0.0, |sum| (sum.x / sum.y) as f32)
    }
}

/// Where a place falls on a raster.
struct Reading<'a> {
    /// The raster.
    raster: &'a Raster,
    /// The nearest column and row that it has.
    nearest: Point,
    /// How many samples beyond that the place is.
    beyond: f64,
    /// Whether the sample there was a void.
    was_void: bool,
}
