//! A layer of features with properties, as GeoJSON and shapefiles hold it.

use super::tags::{Drawing, Shape, Tags};
use crate::import::{Crs, ImportOptions};

/// The most points of all layers, in the usual amount of memory.
const MAX_POINTS: usize = 20_000_000;
/// Each line, and each shape, counts as this many points more, for what is kept with it.
const OVERHEAD_POINTS: usize = 4;

/// One part of a feature, in its file's own coordinates.
pub(super) enum Geometry {
    Point([f64; 2]),
    Line(Vec<[f64; 2]>),
    /// Outer and inner rings, in any order.
    Polygon(Vec<Vec<[f64; 2]>>),
}

/// The features of one file, until the file's coordinate system is known.
pub(super) struct Layer<'a> {
    /// Where they go in the end.
    target: &'a mut Drawing,
    drawing: Drawing,
    /// The most points of all layers.
    max_points: usize,
    /// How many features have been seen.
    features: usize,
    /// How many of them became nothing.
    skipped: usize,
    /// The first feature with a point that cannot be degrees, and that point.
    pub first_projected: Option<(usize, [f64; 2])>,
}

impl<'a> Layer<'a> {
    pub fn new(target: &'a mut Drawing, options: &ImportOptions) -> Self {
        Self {
            target,
            drawing: Drawing::default(),
            max_points: options.scaled(MAX_POINTS),
            features: 0,
            skipped: 0,
            first_projected: None,
        }
    }

    /// The number of the next feature, from 1.
    pub fn next_number(&self) -> usize {
        self.features + 1
    }

    pub fn add(
        &mut self,
        parts: Vec<Geometry>,
        properties: &[(String, String)],
    ) -> Result<(), String> {
        let implied = implied_tags(properties, &parts);
        let tags: Vec<_> = implied
            .iter()
            .chain(properties)
            .map(|(key, value)| (key.as_str(), value.as_str()))
            .filter(|(_, value)| !value.is_empty())
            .collect();
        let (tags, before) = (
            Tags(&tags),
            self.drawing.shapes.len() + self.drawing.roads.len(),
        );
        self.features += 1;
        for part in parts {
            let (class, lines) = match part {
                Geometry::Point(at) => (tags.point(), vec![vec![at]]),
                Geometry::Line(points) => {
                    if let Some(road) = tags.road() {
                        self.spend(points.len())?;
                        self.drawing.add_road(road, points.clone(), Vec::new());
                    }
                    let is_closed = points.first() == points.last();
                    (
                        tags.line().or_else(|| tags.area().filter(|_| is_closed)),
                        vec![points],
                    )
                }
                Geometry::Polygon(rings) => (tags.area().or_else(|| tags.line()), rings),
            };
            let projected = lines.iter().flatten().find(|at| !is_degrees(**at));
            self.first_projected = self
                .first_projected
                .or(projected.map(|at| (self.features, *at)));
            if let Some(class) = class {
                lines.iter().try_for_each(|line| self.spend(line.len()))?;
                self.spend(0)?;
                self.drawing.shapes.push(Shape { class, lines });
            }
        }
        self.skipped += usize::from(self.drawing.shapes.len() + self.drawing.roads.len() == before);
        Ok(())
    }

    fn spend(&mut self, points: usize) -> Result<(), String> {
        self.target.layer_points += points + OVERHEAD_POINTS;
        match self.target.layer_points <= self.max_points {
            true => Ok(()),
            false => Err(format!(
                "the GeoJSON files and shapefiles have over {} points; cut them with `ogr2ogr -spat`, or allow more --memory",
                self.max_points
            )),
        }
    }

    /// Turns the coordinates into longitudes and latitudes, and hands the features over.
    pub fn finish(
        mut self,
        crs: &Crs,
        name: &str,
        warnings: &mut Vec<String>,
    ) -> Result<(), String> {
        let Drawing { shapes, roads, .. } = &mut self.drawing;
        let lines = shapes.iter_mut().flat_map(|shape| &mut shape.lines);
        for at in lines
            .chain(roads.iter_mut().map(|road| &mut road.points))
            .flatten()
        {
            let place = crs
                .unproject((*at).into())
                .map(Into::into)
                .filter(|it| is_degrees(*it));
            *at = place.ok_or_else(|| format!("{}, {} is not on the earth in its coordinate system; name the right one with `ogr2ogr -a_srs`", at[0], at[1]))?;
        }
        self.target.shapes.append(shapes);
        self.target.roads.append(roads);
        if self.skipped > 0 {
            warnings.push(format!(
                "{name}: {} of {} features were skipped, having no `kind` or OpenStreetMap tags that suit their geometry",
                self.skipped, self.features
            ));
        }
        Ok(())
    }
}

fn is_degrees([x, y]: [f64; 2]) -> bool {
    x.abs() <= 360.0 && y.abs() <= 90.0
}

/// The OpenStreetMap tags that converters have put under other names.
fn implied_tags(properties: &[(String, String)], parts: &[Geometry]) -> Vec<(String, String)> {
    let mut tags = Vec::new();
    for (key, value) in properties {
        let keys: &[&str] = match (&*key.to_ascii_lowercase(), parts.first()) {
            ("other_tags" | "all_tags" | "tags", _) => {
                tags.extend(hstore(value));
                &[]
            }
            // Geofabrik's shapefiles give the value of the main tag, without its key.
            ("fclass", _) if value == "building" => &["building"],
            ("fclass", Some(Geometry::Line(_))) if value.starts_with("track_") => {
                tags.push(("highway".into(), "track".into()));
                &[]
            }
            ("fclass", Some(Geometry::Line(_))) => match value.as_str() {
                "rail" | "light_rail" | "narrow_gauge" | "subway" => &["railway"],
                "river" | "canal" | "stream" | "drain" => &["waterway"],
                _ => &["highway"],
            },
            ("fclass", _) => &["natural", "landuse", "waterway"],
            // They also write switches, and the direction of a street, as letters.
            (name @ ("bridge" | "tunnel" | "oneway"), _) => {
                let word = match (name, value.as_str()) {
                    ("oneway", "T") => "-1",
                    ("oneway", "F") | (_, "T") => "yes",
                    (_, "B" | "F") => "no",
                    (_, other) => other,
                };
                tags.push((name.into(), word.into()));
                &[]
            }
            ("building_l" | "building_levels", _) => &["building:levels"],
            _ => &[],
        };
        tags.extend(keys.iter().map(|key| (key.to_string(), value.clone())));
    }
    tags
}

/// Reads `"tunnel"=>"yes","layer"=>"-1"`, as GDAL writes the tags that have no column.
fn hstore(text: &str) -> impl Iterator<Item = (String, String)> {
    let inner = text.strip_prefix('"').unwrap_or_default();
    let pairs = inner.trim_end_matches('"').split("\",\"");
    pairs
        .filter_map(|pair| pair.split_once("\"=>\""))
        .map(|(key, value)| (key.into(), value.into()))
}
