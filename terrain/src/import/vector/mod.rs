//! Features: the formats that hold them, and how they become the terrain's own.

mod bridges;
mod geojson;
mod layer;
mod osm;
mod osm_element;
mod osm_xml;
mod overpass;
mod passages;
mod placing;
mod rings;
mod road_tags;
mod sea;
mod shapefiles;
mod streaming;
mod tags;
mod walls;

use std::fs::File;

use super::Cause;
use super::options::ImportOptions;
use super::source::Source;
use crate::coordinates::{Arena, Geodetic};
use crate::feature::Feature;
use crate::geometry::{Point, Rect};
use crate::patch::posts;
use crate::roads::junctions::Linework;
use crate::roads::network::Network;
use osm::Extract;
use placing::Placing;
use tags::{Drawing, Shape};

/// The features of an import, in longitude and latitude.
#[derive(Default)]
pub(super) struct Map {
    /// The OpenStreetMap elements of all sources, which may overlap and refer to each other.
    extract: Extract,
    /// The features and roads that are ready.
    drawing: Drawing,
    /// Whether any source of features was read.
    has_sources: bool,
}

impl Map {
    pub fn new(arena: Option<&Arena>, options: &ImportOptions) -> Self {
        Self {
            extract: Extract::new(arena, options),
            ..Self::default()
        }
    }

    pub fn read_xml(&mut self, source: &Source, warnings: &mut Vec<String>) -> Result<(), Cause> {
        self.has_sources = true;
        osm_xml::read(&source.file, &mut self.extract)?.tell(&source.name, warnings);
        Ok(())
    }

    pub fn read_overpass(
        &mut self,
        source: &Source,
        warnings: &mut Vec<String>,
    ) -> Result<(), Cause> {
        self.has_sources = true;
        overpass::read(&source.file, &mut self.extract)?.tell(&source.name, warnings);
        Ok(())
    }

    pub fn read_pbf(&mut self, file: &File) -> Result<(), Cause> {
        self.has_sources = true;
        self.extract.read_pbf(file)
    }

    pub fn read_geojson(
        &mut self,
        source: &Source,
        options: &ImportOptions,
        warnings: &mut Vec<String>,
    ) -> Result<(), Cause> {
        self.has_sources = true;
        geojson::read(source, options, &mut self.drawing, warnings)
    }

    pub fn read_shapefile(
        &mut self,
        source: &Source,
        options: &ImportOptions,
        warnings: &mut Vec<String>,
    ) -> Result<(), Cause> {
        self.has_sources = true;
        shapefiles::read(source, options, &mut self.drawing, warnings)
    }

    /// Turns the OpenStreetMap elements into features, once all sources are read.
    pub fn assemble(&mut self, warnings: &mut Vec<String>) {
        std::mem::take(&mut self.extract).assemble(&mut self.drawing, warnings);
    }

    /// The longitudes and latitudes of the corners of each line's bounds.
    pub fn outline(&self) -> Vec<Point> {
        let lines = self
            .drawing
            .shapes
            .iter()
            .flat_map(|shape| &shape.lines)
            .filter(|line| !line.is_empty());
        lines
            .map(|line| Rect::holding(line.iter().copied()))
            .flat_map(|bounds| [bounds.min, bounds.max])
            .collect()
    }

    /// Takes the roads in an arena, and joins them into a network that is yet to be surveyed.
    pub fn network(&mut self, arena: &Arena) -> Result<Network, Cause> {
        let mut lines = std::mem::take(&mut self.drawing.roads);
        lines.retain_mut(|line| {
            let placed = line.points.iter().map(|&[lon_deg, lat_deg]| {
                arena.from_geodetic(Geodetic::new(lat_deg, lon_deg, 0.0))
            });
            line.points = placed.collect::<Option<_>>().unwrap_or_default();
            line.points.len() > 1
        });
        let mut linework = Linework::new(lines, arena);
        linework.join_crossings()?;
        Ok(linework.into_network())
    }

    /// The features in an arena.
    pub fn features(
        self,
        arena: &Arena,
        post_m: &impl Fn([usize; 2]) -> f32,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Feature>, Cause> {
        let extent = Rect::new([0.0; 2], arena.size_m()).grown(50.0);
        let mut placing = Placing::default();
        for Shape { class, mut lines } in self.drawing.shapes {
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
                placing.add(class, lines)?;
            }
        }
        let features = placing.finish(extent, |at| posts::height_at(at, post_m), warnings)?;
        if self.has_sources && features.is_empty() {
            warnings.push("the map sources have no features within the bounds".into());
        }
        Ok(features)
    }
}
