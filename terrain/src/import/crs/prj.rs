//! The text of a `.prj` file: well-known text, or the keywords of ArcInfo.

use proj4wkt::builder::Node;
use proj4wkt::{Builder, wkt_to_projstring};

use super::{Crs, Heights, geodetic_by_name, unit_by_name, without};

/// The parser of well-known text recurses, so this also bounds its depth.
const MAX_BRACKETS: usize = 256;

/// The system that the text describes.
pub(in crate::import) fn from_prj(text: &str) -> Result<Crs, String> {
    let text = text.trim();
    if text.starts_with('+') || text.to_ascii_uppercase().starts_with("EPSG:") {
        return text.parse();
    }
    if !text.contains('[') {
        return from_keywords(&text.to_ascii_uppercase());
    }
    if text.matches('[').count() > MAX_BRACKETS {
        return Err(format!("it has over {MAX_BRACKETS} parts"));
    }
    let horizontal = horizontal_part(text).ok_or("it describes no horizontal system")?;
    let by_code = closing_code(horizontal).and_then(|code| Crs::from_epsg(code).ok());
    let mut crs = match by_code {
        Some(crs) => crs,
        None => spelt_out(horizontal).or_else(|cause| named_zone(horizontal).ok_or(cause))?,
    };
    crs.heights = Heights::of_wkt(text).or(crs.heights);
    Ok(crs)
}

/// The first projected or geographic system in the text, up to its closing bracket.
fn horizontal_part(text: &str) -> Option<&str> {
    let keys = ["PROJCS", "PROJCRS", "GEOGCS", "GEOGCRS", "GEODCRS"];
    let part = &text[keys.iter().filter_map(|key| text.find(key)).min()?..];
    let mut depth = 0;
    let end = part.find(|character| {
        depth += i32::from(character == '[') - i32::from(character == ']');
        character == ']' && depth == 0
    })?;
    Some(&part[..=end])
}

/// Only a code that closes the text belongs to the whole system.
fn closing_code(wkt: &str) -> Option<u16> {
    let text = wkt.replace(|c: char| c.is_whitespace() || c == '"', "");
    text.strip_suffix("]]")?
        .rsplit_once("[EPSG,")?
        .1
        .parse()
        .ok()
}

fn spelt_out(wkt: &str) -> Result<Crs, String> {
    let unreadable = |error| format!("its well-known text cannot be used: {error}");
    let geographic = match Builder::new().parse(wkt).map_err(unreadable)? {
        Node::PROJCRS(projected) => projected.geogcs,
        Node::GEOGCRS(geographic) => geographic,
        _ => return Err("it describes no horizontal system".into()),
    };
    let mut text = wkt_to_projstring(wkt).map_err(unreadable)?;
    // ESRI's text names a datum, and leaves out its shift.
    if !text.contains("+towgs84") && !text.contains("+R=") {
        let names = [geographic.name, geographic.datum.name];
        if let Some(datum) = names.into_iter().find_map(geodetic_by_name) {
            text = format!(
                "{} {}",
                without(&text, &["a", "rf"]),
                without(&datum, &["pm"])
            );
        }
    }
    // A sphere stands in for WGS 84, with no change of latitude.
    if text.contains("+R=") {
        text = without(&text, &["towgs84"]);
    }
    let crs = Crs::from_proj(&text)?;
    crs.with_angles_of(
        geographic
            .unit
            .map_or(1f64.to_radians(), |unit| unit.factor),
    )
}

/// The UTM zone in the name of a system on a modern datum.
fn named_zone(wkt: &str) -> Option<Crs> {
    let text = wkt.to_ascii_uppercase().replace([' ', '_'], "");
    let datums = ["WGS1984", "WGS84", "ETRS", "NAD1983", "NAD83"];
    let (_, zone) = text
        .split_once("UTMZONE")
        .filter(|_| datums.iter().any(|it| text.contains(it)))?;
    let (number, hemisphere) = zone.split_at(zone.find(|c: char| !c.is_ascii_digit())?);
    let base = if hemisphere.starts_with('S') {
        32700
    } else {
        32600
    };
    Crs::from_epsg(
        base + number
            .parse()
            .ok()
            .filter(|zone: &u16| (1..=60).contains(zone))?,
    )
    .ok()
}

/// Lines such as `PROJECTION UTM`, `ZONE 32` and `DATUM WGS84`.
fn from_keywords(text: &str) -> Result<Crs, String> {
    let value = |key: &str| {
        let mut words = text.split_whitespace().skip_while(|word| *word != key);
        words.nth(1).unwrap_or_default()
    };
    let datum = match value("DATUM") {
        "WGS84" | "WGE" | "NAD83" | "NAR_C" | "ETRS89" => "WGS84",
        "NAD27" | "NAS_C" => "NAD27",
        _ => return Err("it is not well-known text, and names no datum that is known".into()),
    };
    let mut crs = match (
        value("PROJECTION"),
        value("ZONE").parse::<i8>(),
        value("UNITS"),
    ) {
        ("GEOGRAPHIC", _, "DD" | "") => Crs::from_proj(&format!("+proj=longlat +datum={datum}"))?,
        ("UTM", Ok(zone), "METERS" | "") => {
            let is_south = zone < 0 || value("YSHIFT").parse() == Ok(1e7);
            let side = if is_south { "+south" } else { "" };
            Crs::from_proj(&format!(
                "+proj=utm +zone={} {side} +datum={datum}",
                zone.unsigned_abs()
            ))?
        }
        _ => {
            return Err("of ArcInfo's projections, only degrees and UTM in metres are read".into());
        }
    };
    crs.heights.unit_m = unit_by_name(value("ZUNITS"));
    Ok(crs)
}
