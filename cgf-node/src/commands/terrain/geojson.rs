//! Arena geometry as GeoJSON (RFC 7946).

use serde_json::{Value, json};

use super::database::Database;

/// A longitude and latitude, to about a millimetre.
pub fn point(database: &Database, at: [f64; 2]) -> Value {
    let place = database.place(at);
    json!([place.lon_deg, place.lat_deg].map(|angle_deg| (angle_deg * 1e8).round() / 1e8))
}

pub fn line(database: &Database, points: &[[f64; 2]]) -> Value {
    points.iter().map(|&at| point(database, at)).collect()
}

/// An outer ring and its holes, each closed.
pub fn polygon(database: &Database, rings: &[Vec<[f64; 2]>]) -> Value {
    let closed = |ring: &Vec<[f64; 2]>| {
        ring.iter()
            .chain(ring.first())
            .map(|&at| point(database, at))
            .collect::<Value>()
    };
    rings.iter().map(closed).collect()
}

/// The text of one feature.
pub fn feature(properties: Value, geometry: &str, coordinates: Value) -> String {
    json!({"type": "Feature", "properties": properties, "geometry": {"type": geometry, "coordinates": coordinates}}).to_string()
}

/// The text of a file, with a feature a line and the credits of the database.
pub fn collection(database: &Database, features: &[String]) -> String {
    let credits = json!(database.description().credits);
    format!(
        "{{\"type\":\"FeatureCollection\",\"credits\":{credits},\"features\":[\n{}\n]}}\n",
        features.join(",\n")
    )
}
