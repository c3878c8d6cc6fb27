//! A map of terrain, drawn with north up and light from the north-west.

use std::collections::BTreeSet;

use cgf_terrain::{Feature, Road, RoadClass, RoadStructure, Surface, Terrain, VisibleArea};
use tiny_skia::{
    FillRule, LineCap, LineJoin, Paint, Path, PathBuilder, Pixmap, PixmapPaint, Stroke, StrokeDash,
    Transform,
};

pub type Colour = [u8; 3];

const TREE: Colour = [38, 104, 52];
const BUILDING: Colour = [120, 52, 44];
const ROOF: Colour = [196, 150, 140];
const WALL: Colour = [96, 60, 30];
const RAIL: Colour = [20, 20, 20];
const MAIN_ROAD: Colour = [226, 130, 50];
const CLOSED: Colour = [90, 90, 90];
const ROUTE: Colour = [200, 0, 160];
const SEEN: Colour = [255, 70, 30];
/// Paler than a river, so that what sails on it stands out.
const SEA: Colour = [150, 195, 230];
const WHITE: Colour = [255; 3];
/// Beyond this many metres a pixel, roads and buildings would only be noise.
const DETAIL_M: f64 = 60.0;
/// The most patches that a map reads. A larger map is drawn from `SAMPLES` samples along its longer
/// side.
const PATCHES_MAX: f64 = 16_384.0;
const SAMPLES: u32 = 128;

fn colour(surface: Surface) -> Colour {
    match surface {
        Surface::Field => [232, 222, 176],
        Surface::Urban => [216, 204, 196],
        Surface::Sand => [240, 226, 170],
        Surface::Rock => [190, 186, 180],
        Surface::Scrub => [168, 196, 134],
        Surface::Woods => [104, 158, 98],
        Surface::Marsh => [150, 190, 180],
        Surface::Stream => [110, 165, 220],
        Surface::Water => [56, 120, 205],
        Surface::Track => [150, 120, 80],
        Surface::Road => [70, 70, 74],
        Surface::Bridge => [255, 200, 40],
        _ => [206, 222, 172],
    }
}

pub struct Picture {
    pixels: Pixmap,
    /// The south-west and north-east corners of the ground shown.
    bounds: [[f64; 2]; 2],
    /// The side of a pixel.
    pixel_m: f64,
}

impl Picture {
    pub fn new(bounds @ [min, max]: [[f64; 2]; 2], longer_side: u32) -> Self {
        let size_m = [max[0] - min[0], max[1] - min[1]];
        let pixel_m = size_m[0].max(size_m[1]) / f64::from(longer_side);
        let [width, height] = size_m.map(|side_m| ((side_m / pixel_m).round() as u32).max(1));
        Self {
            pixels: Pixmap::new(width, height).expect("both sides are from 1 to 8192"),
            bounds,
            pixel_m,
        }
    }

    pub fn size(&self) -> [u32; 2] {
        [self.pixels.width(), self.pixels.height()]
    }

    pub fn pixel_m(&self) -> f64 {
        self.pixel_m
    }

    pub fn to_png(&self) -> anyhow::Result<Vec<u8>> {
        Ok(self.pixels.encode_png()?)
    }

    /// Draws the terrain in a bounded time: over a great deal of ground, from samples alone.
    pub fn draw_map(&mut self, terrain: &Terrain) {
        if terrain.is_sea() {
            return self.recolour(|_, _| SEA.map(f64::from));
        }
        let [min, max] = self.bounds.map(|corner| terrain.arena().clamp(corner));
        let size_m = [max[0] - min[0], max[1] - min[1]];
        if size_m[0] * size_m[1] <= PATCHES_MAX * Terrain::PATCH_M.powi(2) {
            return self.draw_terrain(terrain);
        }
        let mut samples = Self::new([min, max], SAMPLES);
        samples.recolour(|at, _| {
            let ground = terrain.ground(at);
            let towards_light = 0.7 * (ground.gradient[0] - ground.gradient[1]);
            lit(colour(ground.surface).map(f64::from), towards_light)
        });
        self.lay_over(&samples.pixels, [min, max]);
    }

    /// Stretches a picture over some ground.
    pub fn lay_over(&mut self, other: &Pixmap, [min, max]: [[f64; 2]; 2]) {
        let [width, height, left, top] = [
            (max[0] - min[0]) / f64::from(other.width()),
            (max[1] - min[1]) / f64::from(other.height()),
            min[0] - self.bounds[0][0],
            self.bounds[1][1] - max[1],
        ]
        .map(|length_m| (length_m / self.pixel_m) as f32);
        let place = Transform::from_row(width, 0.0, 0.0, height, left, top);
        let paint = PixmapPaint::default();
        self.pixels
            .draw_pixmap(0, 0, other.as_ref(), &paint, place, None);
    }

    pub fn line(&mut self, line: &[[f64; 2]], colour: Colour, pixels: f64) {
        self.stroke(line, colour, pixels, LineCap::Round);
    }

    pub fn draw_terrain(&mut self, terrain: &Terrain) {
        let mut features = Vec::new();
        let is_detailed = self.pixel_m < DETAIL_M;
        terrain.features(self.bounds, |feature| {
            // A higher surface is drawn over a lower surface, and things that stand on the ground
            // are drawn over both.
            let layer = match feature {
                Feature::Area { surface, .. } => Some((*surface as u8, false)),
                Feature::Strip { surface, .. } => {
                    (is_detailed || *surface == Surface::Water).then_some((*surface as u8, true))
                }
                _ => is_detailed.then_some((u8::MAX, true)),
            };
            features.extend(layer.map(|layer| (layer, feature.clone())));
        });
        features.sort_by_key(|entry| entry.0);
        self.recolour(|_, _| colour(Surface::Open).map(f64::from));
        features
            .iter()
            .for_each(|(_, feature)| self.draw_feature(feature));
        // Only a network that a file stores says more than the strips do.
        if terrain.file_format() > Some(1) {
            self.draw_roads(terrain, is_detailed);
        }
        self.shade(terrain);
    }

    /// Draws main roads in their own colour, tunnels dashed and bridges edged, the lowest first.
    fn draw_roads(&mut self, terrain: &Terrain, is_detailed: bool) {
        let [min, max] = self.bounds;
        let margin_m = 30.0 + 2.0 * self.pixel_m;
        let around = [min.map(|m| m - margin_m), max.map(|m| m + margin_m)];
        let mut layers = BTreeSet::new();
        terrain.roads(around, |road| _ = layers.insert(road.layer));
        for layer in layers {
            terrain.roads(around, |road| {
                if road.layer == layer && (is_detailed || road.class <= RoadClass::Secondary) {
                    self.draw_road(&road);
                }
            });
        }
    }

    fn draw_road(&mut self, road: &Road) {
        let is_main = road.class <= RoadClass::Secondary;
        let own = if is_main {
            MAIN_ROAD
        } else {
            colour(road.surface)
        };
        let pixels = (road.width_m / self.pixel_m).max(if is_main { 1.6 } else { 1.0 });
        match road.structure {
            _ if road.class == RoadClass::Path => {}
            RoadStructure::Tunnel => self.dashes(road.line, own, (pixels / 2.0).max(1.4)),
            RoadStructure::Bridge => {
                self.stroke(
                    road.line,
                    colour(Surface::Bridge),
                    pixels + 2.5,
                    LineCap::Butt,
                );
                self.stroke(road.line, own, pixels, LineCap::Round);
            }
            _ if is_main => self.stroke(road.line, own, pixels, LineCap::Round),
            _ => {}
        }
    }

    fn draw_feature(&mut self, feature: &Feature) {
        match feature {
            Feature::Area { surface, rings, .. } => self.fill(rings, colour(*surface), false),
            Feature::Building { rings, .. } => self.fill(rings, BUILDING, true),
            Feature::Strip {
                surface,
                line,
                width_m,
                ..
            } => {
                let thinnest = if matches!(surface, Surface::Water | Surface::Road) {
                    1.2
                } else {
                    0.7
                };
                self.stroke(
                    line,
                    colour(*surface),
                    (width_m / self.pixel_m).max(thinnest),
                    LineCap::Round,
                );
            }
            Feature::Bridge { ends, width_m, .. } => {
                self.stroke(
                    &ends.map(|[x, y, _]| [x, y]),
                    colour(Surface::Bridge),
                    (width_m / self.pixel_m).max(3.0),
                    LineCap::Butt,
                );
            }
            Feature::Treeline { line, .. } => {
                self.stroke(line, TREE, (5.0 / self.pixel_m).max(1.2), LineCap::Round)
            }
            Feature::Roof { rings, .. } => self.fill(rings, ROOF, true),
            Feature::Wall { line, .. } => self.stroke(line, WALL, 1.5, LineCap::Butt),
            Feature::Railway { line, .. } => {
                let pixels = (3.0 / self.pixel_m).max(2.0);
                self.stroke(line, RAIL, pixels, LineCap::Butt);
                self.dashes(line, WHITE, pixels / 2.0);
            }
            Feature::Tree { at, .. } => self.dot(*at, TREE, (6.0 / self.pixel_m).max(2.0)),
            _ => {}
        }
    }

    fn shade(&mut self, terrain: &Terrain) {
        // Slopes are taken over more than a triangle, so that the facets do not show.
        let reach_m = self.pixel_m.max(20.0);
        self.recolour(|[x, y], old| {
            if terrain.ground([x, y]).closed {
                return CLOSED.map(f64::from);
            }
            // Water is level, whatever the heights near its shore say.
            if old == colour(Surface::Water).map(f64::from) {
                return lit(old, 0.0);
            }
            let z_m = |east: f64, north: f64| {
                terrain
                    .ground([x + east * reach_m, y + north * reach_m])
                    .z_m
            };
            let towards_light = (z_m(0.7, -0.7) - z_m(-0.7, 0.7)) / (2.0 * reach_m);
            lit(old, towards_light)
        });
    }

    pub fn tint(&mut self, area: &VisibleArea) {
        self.recolour(|at, old| {
            if area.contains(at) {
                [0, 1, 2].map(|n| old[n] * 0.6 + f64::from(SEEN[n]) * 0.4)
            } else {
                old
            }
        });
    }

    pub fn draw_observer(&mut self, at: [f64; 2]) {
        self.dot(at, WHITE, 15.0);
        self.dot(at, SEEN, 11.0);
    }

    /// Draws a line with a white dot at its start and a full one at its end.
    pub fn draw_route(&mut self, line: &[[f64; 2]]) {
        self.stroke(line, WHITE, 4.5, LineCap::Round);
        self.stroke(line, ROUTE, 2.5, LineCap::Round);
        if let [start, .., end] = *line {
            self.dot(end, ROUTE, 12.0);
            self.dot(start, ROUTE, 12.0);
            self.dot(start, WHITE, 7.0);
        }
    }

    /// Sets each pixel from the point at its centre and its colour so far.
    fn recolour(&mut self, new: impl Fn([f64; 2], [f64; 3]) -> [f64; 3]) {
        let (width, [min, max]) = (self.pixels.width() as usize, self.bounds);
        for (index, pixel) in self
            .pixels
            .data_mut()
            .as_chunks_mut::<4>()
            .0
            .iter_mut()
            .enumerate()
        {
            let [east_m, south_m] =
                [index % width, index / width].map(|step| (step as f64 + 0.5) * self.pixel_m);
            let [red, green, blue] = new(
                [min[0] + east_m, max[1] - south_m],
                [0, 1, 2].map(|n| pixel[n].into()),
            );
            *pixel = [red as u8, green as u8, blue as u8, 255];
        }
    }

    fn path<'a>(&self, lines: impl IntoIterator<Item = &'a [[f64; 2]]>) -> Option<Path> {
        let (mut path, [min, max]) = (PathBuilder::new(), self.bounds);
        for (index, [x, y]) in lines.into_iter().flat_map(|line| line.iter().enumerate()) {
            let [column, row] =
                [x - min[0], max[1] - y].map(|offset_m| (offset_m / self.pixel_m) as f32);
            if index == 0 {
                path.move_to(column, row)
            } else {
                path.line_to(column, row)
            }
        }
        path.finish()
    }

    /// An area's edges are left hard, or the seams between its patches would show.
    pub fn fill(&mut self, rings: &[Vec<[f64; 2]>], colour: Colour, anti_alias: bool) {
        if let Some(path) = self.path(rings.iter().map(Vec::as_slice)) {
            self.pixels.fill_path(
                &path,
                &Paint {
                    anti_alias,
                    ..paint(colour)
                },
                FillRule::EvenOdd,
                Transform::identity(),
                None,
            );
        }
    }

    fn stroke(&mut self, line: &[[f64; 2]], colour: Colour, pixels: f64, line_cap: LineCap) {
        let stroke = Stroke {
            width: pixels as f32,
            line_cap,
            line_join: LineJoin::Round,
            ..Stroke::default()
        };
        self.stroke_with(line, colour, &stroke);
    }

    fn dashes(&mut self, line: &[[f64; 2]], colour: Colour, pixels: f64) {
        let dash = (pixels as f32 * 2.0).max(5.0);
        let stroke = Stroke {
            width: pixels as f32,
            dash: StrokeDash::new(vec![dash, dash * 0.7], 0.0),
            ..Stroke::default()
        };
        self.stroke_with(line, colour, &stroke);
    }

    fn stroke_with(&mut self, line: &[[f64; 2]], colour: Colour, stroke: &Stroke) {
        if let Some(path) = self.path([line]) {
            self.pixels
                .stroke_path(&path, &paint(colour), stroke, Transform::identity(), None);
        }
    }

    fn dot(&mut self, at: [f64; 2], colour: Colour, pixels: f64) {
        self.stroke(&[at, at], colour, pixels, LineCap::Round);
    }
}

/// A colour on ground that has this slope towards the light.
fn lit(colour: [f64; 3], slope: f64) -> [f64; 3] {
    colour.map(|channel| channel * (0.95 + 0.3 * (slope * 3.5).tanh()))
}

fn paint([red, green, blue]: Colour) -> Paint<'static> {
    let mut paint = Paint::default();
    paint.set_color_rgba8(red, green, blue, 255);
    paint
}
