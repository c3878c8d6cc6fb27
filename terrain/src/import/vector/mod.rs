//! Features: the formats that hold them, and how they become the terrain's own.

mod bridges;
mod geojson;
mod osm;
mod osm_xml;
mod rings;
mod tags;

use std::fs::File;

use super::Cause;
use super::source::Source;
use crate::coordinates::{Arena, Geodetic};
use crate::feature::Feature;
use crate::geometry::{Point, Rect, Segment};
use crate::patch::posts;
use crate::surface::Surface;
use bridges::Way;
use osm::Extract;
use tags::{Class, Shape};

/// A river in a tunnel shorter than this still bars the way, as at a mill or under an embankment.
const SHORT_TUNNEL_M: f64 = 150.0;
/// The most patches that all features together may span, by their bounds.
const MAX_PATCH_PARTS: f64 = 2e8;

/// The features of an import, in longitude and latitude.
#[derive(Default)]
pub(super) struct Map {
    /// The OpenStreetMap elements of all sources, which may overlap and refer to each other.
    extract: Extract,
    /// The features that are ready.
    shapes: Vec<Shape>,
    /// Whether any source of features was read.
    has_sources: bool,
}

impl Map {
    pub fn new(arena: Option<&Arena>) -> Self {
        Self {
            extract: Extract::new(arena),
            ..Self::default()
        }
    }

    pub fn read_xml(&mut self, file: &File) -> Result<(), Cause> {
        self.has_sources = true;
        osm_xml::read(file, &mut self.extract)
    }

    pub fn read_pbf(&mut self, file: &File) -> Result<(), Cause> {
        self.has_sources = true;
        self.extract.read_pbf(file)
    }

    pub fn read_geojson(
        &mut self,
        source: &Source,
        warnings: &mut Vec<String>,
    ) -> Result<(), Cause> {
        self.has_sources = true;
        geojson::read(source, &mut self.shapes, warnings)
    }

    /// Turns the OpenStreetMap elements into features, once all sources are read.
    pub fn assemble(&mut self, warnings: &mut Vec<String>) {
        std::mem::take(&mut self.extract).assemble(&mut self.shapes, warnings);
    }

    /// The longitudes and latitudes of the corners of each line's bounds.
    pub fn outline(&self) -> Vec<Point> {
        let lines = self
            .shapes
            .iter()
            .flat_map(|shape| &shape.lines)
            .filter(|line| !line.is_empty());
        lines
            .map(|line| Rect::holding(line.iter().copied()))
            .flat_map(|bounds| [bounds.min, bounds.max])
            .collect()
    }

    /// The features in an arena, with decks wherever a way crosses deep water.
    pub fn features(
        self,
        arena: &Arena,
        post_m: &impl Fn([usize; 2]) -> f32,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Feature>, Cause> {
        let extent = Rect::new([0.0; 2], arena.size_m()).grown(50.0);
        let (mut features, mut ways) = (Vec::new(), Vec::new());
        for Shape { class, mut lines } in self.shapes {
            for line in &mut lines {
                *line = line
                    .iter()
                    .filter_map(|&[lon_deg, lat_deg]| {
                        arena.from_geodetic(Geodetic::new(lat_deg, lon_deg, 0.0))
                    })
                    .collect();
                line.dedup();
            }
            if Rect::holding(lines.iter().flatten().copied()).overlaps(&extent) {
                place(class, lines, &mut features, &mut ways)?;
            }
        }
        features.retain(|feature| feature.bounds().overlaps(&extent));
        let span = |feature: &Feature| {
            (feature.bounds().max.min(extent.max) - feature.bounds().min.max(extent.min)) / 500.0
                + 1.0
        };
        if features
            .iter()
            .map(|feature| span(feature).element_product())
            .sum::<f64>()
            > MAX_PATCH_PARTS
        {
            return Err("the features together span more than 200 million patches; choose a part with --bounds".into());
        }
        let decks = bridges::decks(&features, extent, ways, |bank| {
            posts::height_at(bank, post_m)
        });
        features.extend(
            decks
                .into_iter()
                .filter(|deck| deck.bounds().overlaps(&extent)),
        );
        if self.has_sources && features.is_empty() {
            warnings.push("the map sources have no features within the bounds".into());
        }
        Ok(features)
    }
}

/// Makes the features of a shape that is in arena metres.
fn place(
    class: Class,
    lines: Vec<Vec<[f64; 2]>>,
    features: &mut Vec<Feature>,
    ways: &mut Vec<Way>,
) -> Result<(), Cause> {
    match class {
        Class::Area(surface) => features.push(Feature::Area {
            surface,
            rings: rings::outline(&lines)?,
        }),
        Class::Building { height_m } => features.push(Feature::Building {
            rings: rings::outline(&lines)?,
            height_m,
        }),
        Class::Tree { height_m } => features.extend(
            lines
                .iter()
                .flatten()
                .map(|&at| Feature::Tree { at, height_m }),
        ),
        _ => {}
    }
    for line in lines.into_iter().filter(|line| line.len() > 1) {
        match class {
            Class::Treeline { height_m } => features.push(Feature::Treeline { line, height_m }),
            Class::Way {
                surface,
                width_m,
                is_bridge,
            } => {
                ways.push(Way {
                    line: line.clone(),
                    deck_m: bridges::deck_width_m(width_m),
                    is_bridge,
                });
                features.push(Feature::Strip {
                    surface,
                    line,
                    width_m,
                });
            }
            Class::Deck { width_m } => ways.push(Way {
                line,
                deck_m: width_m,
                is_bridge: true,
            }),
            Class::Waterway {
                surface,
                width_m,
                is_tunnel,
            } => {
                let length_m: f64 = Segment::along(&line).map(|part| part.length()).sum();
                if !is_tunnel || (surface == Surface::Water && length_m < SHORT_TUNNEL_M) {
                    features.push(Feature::Strip {
                        surface,
                        line,
                        width_m,
                    });
                }
            }
            _ => {}
        }
    }
    Ok(())
}
