//! Turns shapes in arena metres into the terrain's features.

use super::bridges::{self, Way};
use super::sea::Sea;
use super::tags::Class;
use super::{passages, rings, walls};
use crate::barrier::BarrierKind;
use crate::feature::Feature;
use crate::geometry::{Point, Rect, Segment, ring};
use crate::import::Cause;
use crate::roads::{RoadClass, RoadStructure};
use crate::surface::Surface;

/// A river in a tunnel shorter than this still bars the way, as at a mill or under an embankment.
const SHORT_TUNNEL_M: f64 = 150.0;
/// The most patches that all features together may span, by their bounds.
const MAX_PATCH_PARTS: f64 = 2e8;
/// How many buildings and roads are tested for being in the sea.
const FLOOD_SAMPLES: usize = 200;
/// The width of the barrier along a coastline that bounds no sea.
const SHORE_M: f64 = 10.0;

/// The features so far, and the shapes that depend on each other.
#[derive(Default)]
pub(super) struct Placing {
    /// The features that are ready.
    features: Vec<Feature>,
    /// The roads, tracks and paths above ground.
    ways: Vec<Way>,
    /// The roads that run through buildings, with their widths.
    passages: Vec<(Vec<[f64; 2]>, f64)>,
    /// The pieces of coastline.
    coast: Vec<Vec<[f64; 2]>>,
    /// The walls and cliffs.
    walls: Vec<(BarrierKind, Vec<[f64; 2]>)>,
    /// The gates in them.
    gates: Vec<[f64; 2]>,
}

impl Placing {
    pub fn add(&mut self, class: Class, lines: Vec<Vec<[f64; 2]>>) -> Result<(), Cause> {
        let points = lines.iter().flatten().copied();
        match class {
            Class::Area(surface) => self.features.push(Feature::Area {
                surface,
                rings: rings::outline(&lines)?,
            }),
            Class::Building { height_m } => self.features.push(Feature::Building {
                rings: rings::outline(&lines)?,
                height_m,
            }),
            Class::Roof => self.features.push(Feature::Roof {
                rings: rings::outline(&lines)?,
            }),
            Class::Tree { height_m } => {
                self.features
                    .extend(points.map(|at| Feature::Tree { at, height_m }));
            }
            Class::Gate => self.gates.extend(points),
            _ => {
                for line in lines.into_iter().filter(|line| line.len() > 1) {
                    self.add_line(class, line);
                }
            }
        }
        Ok(())
    }

    fn add_line(&mut self, class: Class, line: Vec<[f64; 2]>) {
        match class {
            Class::Treeline { height_m } => {
                self.features.push(Feature::Treeline { line, height_m })
            }
            Class::Way { profile, width_m } => {
                let is_roofed = profile.structure == RoadStructure::Roofed && profile.layer == 0;
                if is_roofed && profile.class != RoadClass::Path {
                    self.passages.push((line.clone(), width_m));
                }
                self.ways
                    .push(Way::of_road(line.clone(), &profile, width_m));
                self.features.push(Feature::Strip {
                    surface: profile.surface,
                    line,
                    width_m,
                });
            }
            Class::Deck { width_m } => self.ways.push(Way {
                line,
                width_m,
                deck_m: width_m,
                is_bridge: true,
                is_path: false,
            }),
            Class::Waterway {
                surface,
                width_m,
                is_tunnel,
            } => {
                let length_m: f64 = Segment::along(&line).map(|part| part.length()).sum();
                if !is_tunnel || (surface == Surface::Water && length_m < SHORT_TUNNEL_M) {
                    self.features.push(Feature::Strip {
                        surface,
                        line,
                        width_m,
                    });
                }
            }
            Class::Coastline => self.coast.push(line),
            Class::Wall(kind) => self.walls.push((kind, line)),
            Class::Railway => self.features.push(Feature::Railway { line }),
            _ => {}
        }
    }

    /// The features in a box, with the sea, and with decks wherever a way crosses deep water.
    pub fn finish(
        mut self,
        extent: Rect,
        ground_m: impl Fn(Point) -> f64,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<Feature>, Cause> {
        self.features
            .retain(|feature| feature.bounds().overlaps(&extent));
        self.add_sea(extent, &ground_m, warnings)?;
        let mut features = self.features;
        passages::open(&mut features, &self.passages);
        features.extend(walls::clear_of_ways(
            &self.walls,
            &extent,
            &self.ways,
            &self.gates,
        ));
        let patches = |feature: &Feature| {
            let Rect { min, max } = feature.bounds();
            ((max.min(extent.max) - min.max(extent.min)) / 500.0 + 1.0).element_product()
        };
        if features.iter().map(patches).sum::<f64>() > MAX_PATCH_PARTS {
            return Err("the features together span more than 200 million patches; choose a part with --bounds".into());
        }
        let decks = bridges::decks(&features, extent, self.ways, ground_m).into_iter();
        features.extend(decks.filter(|deck| deck.bounds().overlaps(&extent)));
        Ok(features)
    }

    fn add_sea(
        &mut self,
        extent: Rect,
        ground_m: impl Fn(Point) -> f64,
        warnings: &mut Vec<String>,
    ) -> Result<(), Cause> {
        let Sea { rings, loose_ends } = Sea::new(&self.coast, extent, ground_m)?;
        if rings.is_empty() {
            return Ok(());
        }
        if self.floods_the_land(&rings) {
            warnings.push("the sea was not filled in, because it would cover most buildings and roads; a coastline must have the land on its left".into());
            self.features
                .extend(self.coast.drain(..).map(|line| Feature::Strip {
                    surface: Surface::Water,
                    line,
                    width_m: SHORE_M,
                }));
            return Ok(());
        }
        if loose_ends > 0 {
            warnings.push(format!("the coastline has loose ends within the bounds, which were continued along the elevation data's shore or else in straight lines: {loose_ends}"));
        }
        self.features.push(Feature::Area {
            surface: Surface::Water,
            rings,
        });
        Ok(())
    }

    /// Whether most buildings and roads would be in a sea with these outlines.
    fn floods_the_land(&self, sea: &[Vec<[f64; 2]>]) -> bool {
        let buildings = self.features.iter().filter_map(|feature| match feature {
            Feature::Building { rings, .. } => rings.first()?.first(),
            _ => None,
        });
        let roads = self
            .ways
            .iter()
            .filter(|way| !way.is_bridge && !way.is_path);
        let places: Vec<_> = buildings.chain(roads.map(|way| &way.line[0])).collect();
        let samples = places.iter().step_by(places.len() / FLOOD_SAMPLES + 1);
        let wet = samples
            .clone()
            .filter(|&&&at| ring::encloses(sea, at.into()));
        2 * wet.count() > samples.count()
    }
}
