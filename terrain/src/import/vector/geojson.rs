//! GeoJSON whose properties are OpenStreetMap tags, or the `kind` that export writes.

use serde::Deserialize;
use serde_json::{Map, Value};

use super::layer::{Geometry, Layer};
use super::streaming::{self, Part};
use super::tags::Drawing;
use crate::import::Cause;
use crate::import::crs::Crs;
use crate::import::options::ImportOptions;
use crate::import::source::Source;

/// A feature or a geometry.
#[derive(Deserialize)]
struct Object {
    #[serde(rename = "type")]
    kind: String,
    geometry: Option<Box<Object>>,
    geometries: Option<Vec<Object>>,
    properties: Option<Map<String, Value>>,
    #[serde(default)]
    coordinates: Value,
}

pub(super) fn read(
    source: &Source,
    options: &ImportOptions,
    drawing: &mut Drawing,
    warnings: &mut Vec<String>,
) -> Result<(), Cause> {
    let (mut layer, mut system, mut is_cut) = (Layer::new(drawing, options), Value::Null, false);
    streaming::read(&source.file, "features", &mut |part| {
        let feature = match part {
            Part::Item(feature) => feature,
            Part::End(rest) => {
                let members = Value::Object(rest.members);
                if !members["crs"].is_null() {
                    system = members["crs"].clone();
                }
                is_cut |= is_cut_short(&members);
                if rest.has_list {
                    return Ok(());
                }
                serde_json::from_value(members)
                    .map_err(|error| format!("it is not GeoJSON: {error}"))?
            }
        };
        let number = layer.next_number();
        Ok(add(&feature, &mut layer).map_err(|cause| format!("feature {number}: {cause}"))?)
    })?;
    if is_cut {
        warnings.push(format!(
            "{}: the server says that it left features out; download smaller parts",
            source.name
        ));
    }
    let crs = match (declared(&system), layer.first_projected, &options.crs) {
        (Some(Ok(crs)), ..) => crs,
        (None, None, _) => Crs::DEGREES,
        (.., Some(given)) => given.clone(),
        (Some(Err(cause)), ..) => return Err(format!("{cause}; give its coordinate system with --crs").into()),
        (None, Some((number, [x, y])), _) => return Err(format!(
            "feature {number}: {x}, {y} is not a longitude and a latitude; give the file's coordinate system with --crs, or convert it with `ogr2ogr -t_srs EPSG:4326`"
        ).into()),
    };
    Ok(layer.finish(&source.accept(crs, warnings), &source.name, warnings)?)
}

/// The system of a `crs` member. Whatever its name says of axes, GeoJSON puts east first.
fn declared(crs: &Value) -> Option<Result<Crs, String>> {
    let properties = &crs["properties"];
    let name = [
        &properties["name"],
        &properties["code"],
        &properties["href"],
        crs,
    ];
    Some(Crs::from_name(&as_text(
        name.into_iter().find(|it| !it.is_null())?,
    )))
}

/// Whether ArcGIS or a feature service says that there are more features than it sent.
fn is_cut_short(members: &Value) -> bool {
    let count = |key: &str| members[key].as_u64();
    members["exceededTransferLimit"] == true
        || members["properties"]["exceededTransferLimit"] == true
        || count("numberMatched")
            .zip(count("numberReturned"))
            .is_some_and(|(all, sent)| all > sent)
}

fn as_text(value: &Value) -> String {
    value
        .as_str()
        .map_or_else(|| value.to_string(), String::from)
}

fn add(feature: &Object, layer: &mut Layer) -> Result<(), String> {
    let properties = feature.properties.iter().flatten();
    // Some converters keep the tags in an object of their own.
    let nested = properties.clone().filter(|(key, _)| key.ends_with("tags"));
    let nested = nested.filter_map(|(_, tags)| tags.as_object()).flatten();
    let texts: Vec<_> = nested
        .chain(properties)
        .filter(|(_, value)| !value.is_null())
        .map(|(key, value)| (key.clone(), as_text(value)))
        .collect();
    let geometry = match feature.kind.eq_ignore_ascii_case("feature") {
        true => feature.geometry.as_deref(),
        false => Some(feature),
    };
    let mut parts = Vec::new();
    geometry.map_or(Ok(()), |geometry| collect(geometry, &mut parts))?;
    layer.add(parts, &texts)
}

fn collect(geometry: &Object, parts: &mut Vec<Geometry>) -> Result<(), String> {
    let kind = geometry.kind.to_ascii_lowercase();
    let (kind, values) = match kind.strip_prefix("multi") {
        Some(kind) => (kind, list(&geometry.coordinates)?),
        None => (kind.as_str(), std::slice::from_ref(&geometry.coordinates)),
    };
    for value in values {
        let part = match kind {
            "point" => Geometry::Point(position(value)?),
            "linestring" => Geometry::Line(line(value)?),
            "polygon" => {
                Geometry::Polygon(list(value)?.iter().map(line).collect::<Result<_, _>>()?)
            }
            "geometrycollection" => {
                let mut inner = geometry.geometries.iter().flatten();
                return inner.try_for_each(|inner| collect(inner, parts));
            }
            _ => return Err(format!("`{:.40}` is not a GeoJSON geometry", geometry.kind)),
        };
        parts.push(part);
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
    let pair = value[0].as_f64().zip(value[1].as_f64());
    pair.map(Into::into)
        .ok_or_else(|| "a position is not a list of two numbers".into())
}
