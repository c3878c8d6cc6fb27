//! The rows of `--truth`, which `export` also writes.

use cgf_sim::Sample;
use cgf_sim::internal::EntityRecord;
use cgf_text::printable;
use cgf_text::table::csv_text;
use cgf_text::values::rounded;

pub const HEADING: &str = "time,name,x,y,z,lat,lon,alt,heading,speed,fuel\n";
pub const DETAILED_HEADING: &str =
    "time,name,x,y,z,lat,lon,alt,heading,speed,fuel,force,type,unit,damage,id,local\n";

pub fn sample_row(sample: &Sample) -> String {
    let Sample {
        time,
        x,
        y,
        z,
        lat,
        lon,
        alt,
        heading,
        speed,
        fuel,
        ..
    } = sample;
    let name = csv_text(&sample.name);
    format!("{time},{name},{x},{y},{z},{lat},{lon},{alt},{heading},{speed},{fuel}")
}

/// A cell is empty where the entity has no value.
pub fn record_row(time_s: f64, record: &EntityRecord, is_detailed: bool) -> String {
    let cell = |value: Option<f64>| value.map_or(String::new(), |it| rounded(it, 4).to_string());
    let text = |text: &str| csv_text(&printable(text));
    let [x, y, z] = [0, 1, 2].map(|axis| cell(record.position_m.map(|at| at[axis])));
    let (name, place) = (text(&record.name), record.place);
    let [lat, lon] = [place.lat_deg, place.lon_deg].map(|degrees| rounded(degrees, 9));
    let [alt, speed, fuel] = [Some(place.alt_m), Some(record.speed_mps), record.fuel].map(cell);
    let heading = rounded(record.heading_rad.to_degrees().rem_euclid(360.0), 3) % 360.0;
    let row = format!("{time_s},{name},{x},{y},{z},{lat},{lon},{alt},{heading},{speed},{fuel}");
    if !is_detailed {
        return row;
    }
    let [kind, unit] = [
        &record.type_name,
        record.unit.as_deref().unwrap_or_default(),
    ]
    .map(text);
    let (force, damage, id, local) = (record.force, record.damage, record.id, record.is_local());
    format!("{row},{force},{kind},{unit},{damage},{id},{local}")
}
