//! GeoJSON whose properties are OpenStreetMap tags, or the `kind` that export writes.

use std::io::BufReader;

use serde::Deserialize;
use serde_json::Value;

use super::tags::{Drawing, Shape, Tags};
use crate::import::Cause;
use crate::import::source::Source;

const MAX_BYTES: u64 = 256 << 20;

/// A feature collection, a feature or a geometry.
#[derive(Deserialize)]
struct Object {
    #[serde(rename = "type")]
    kind: String,
    features: Option<Vec<Object>>,
    geometry: Option<Box<Object>>,
    geometries: Option<Vec<Object>>,
    properties: Option<serde_json::Map<String, Value>>,
    coordinates: Option<Value>,
}

pub(super) fn read(
    source: &Source,
    drawing: &mut Drawing,
    warnings: &mut Vec<String>,
) -> Result<(), Cause> {
    if source.length > MAX_BYTES {
        return Err("a GeoJSON source is at most 256 MiB; split it".into());
    }
    let root: Object = serde_json::from_reader(BufReader::new(&source.file))
        .map_err(|error| format!("it is cut or is not GeoJSON: {error}"))?;
    let features = root
        .features
        .as_deref()
        .unwrap_or(std::slice::from_ref(&root));
    let mut unknown = 0;
    for (index, feature) in features.iter().enumerate() {
        let properties = feature.properties.iter().flatten();
        // Some converters keep the tags in an object of their own.
        let nested = properties
            .clone()
            .filter(|(key, _)| *key == "tags")
            .filter_map(|(_, tags)| tags.as_object())
            .flatten();
        let as_text = |value: &Value| {
            value
                .as_str()
                .map_or_else(|| value.to_string(), String::from)
        };
        let texts: Vec<_> = nested
            .chain(properties)
            .filter(|(_, value)| !value.is_null())
            .map(|(key, value)| (key, as_text(value)))
            .collect();
        let tags: Vec<_> = texts
            .iter()
            .map(|(key, value)| (key.as_str(), value.as_str()))
            .collect();
        let count = |drawing: &Drawing| drawing.shapes.len() + drawing.roads.len();
        let before = count(drawing);
        if let Some(geometry) = if feature.kind.eq_ignore_ascii_case("feature") {
            feature.geometry.as_deref()
        } else {
            Some(feature)
        } {
            add(geometry, &Tags(&tags), drawing)
                .map_err(|cause| format!("feature {}: {cause}", index + 1))?;
        }
        unknown += usize::from(count(drawing) == before);
    }
    if unknown > 0 {
        warnings.push(format!(
            "{}: {unknown} of {} features were skipped, having no `kind` or OpenStreetMap tags that suit their geometry",
            source.name,
            features.len()
        ));
    }
    Ok(())
}

fn add(geometry: &Object, tags: &Tags, drawing: &mut Drawing) -> Result<(), String> {
    let single = std::slice::from_ref(geometry.coordinates.as_ref().unwrap_or(&Value::Null));
    let kind = geometry.kind.to_ascii_lowercase();
    let (kind, parts) = match kind.strip_prefix("multi") {
        Some(kind) => (kind, list(&single[0])?),
        None => (kind.as_str(), single),
    };
    for part in parts {
        let (class, lines) = match kind {
            "point" => (tags.point(), vec![vec![position(part)?]]),
            "linestring" => {
                let points = line(part)?;
                if let Some(road) = tags.road() {
                    drawing.add_road(road, points.clone(), Vec::new());
                }
                let is_closed = points.first() == points.last();
                (
                    tags.line().or_else(|| tags.area().filter(|_| is_closed)),
                    vec![points],
                )
            }
            "polygon" => (
                tags.area().or_else(|| tags.line()),
                list(part)?.iter().map(line).collect::<Result<_, _>>()?,
            ),
            "geometrycollection" => {
                return geometry
                    .geometries
                    .iter()
                    .flatten()
                    .try_for_each(|inner| add(inner, tags, drawing));
            }
            _ => {
                return Err(format!(
                    "{:?} is not a GeoJSON geometry",
                    geometry.kind.chars().take(40).collect::<String>()
                ));
            }
        };
        drawing
            .shapes
            .extend(class.map(|class| Shape { class, lines }));
    }
    Ok(())
}

fn list(value: &Value) -> Result<&[Value], String> {
    value
        .as_array()
        .map(Vec::as_slice)
        .ok_or_else(|| "its coordinates are not nested as its geometry needs".into())
}

fn line(value: &Value) -> Result<Vec<[f64; 2]>, String> {
    list(value)?.iter().map(position).collect()
}

fn position(value: &Value) -> Result<[f64; 2], String> {
    match (value[0].as_f64(), value[1].as_f64()) {
        (Some(lon_deg @ -360.0..=360.0), Some(lat_deg @ -90.0..=90.0)) => Ok([lon_deg, lat_deg]),
        (Some(x), Some(y)) => Err(format!(
            "{x}, {y} is not a longitude and a latitude; convert the file with `ogr2ogr -t_srs EPSG:4326`"
        )),
        _ => Err("a position is not a list of two numbers".into()),
    }
}
