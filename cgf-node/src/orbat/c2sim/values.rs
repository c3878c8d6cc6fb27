//! C2SIM's places, dates and durations.

use std::time::{Duration, SystemTime};

use cgf_terrain::Geodetic;

use crate::orbat::model::on_earth;
use crate::orbat::xml::{Element, number};

/// Ten years, as for any duration.
const DURATION_MAX_S: f64 = 87_600.0 * 3_600.0;

/// The places in the `Location` children of an element.
pub fn locations(element: &Element) -> Result<Vec<Geodetic>, String> {
    let place = |location: &Element| {
        let angle = |name| {
            let field = location.find(name).ok_or(format!(
                "its location has no <{name}>; only geodetic coordinates are read"
            ))?;
            number(field.own_text()).ok_or(format!("its {name} is not a number"))
        };
        on_earth(angle("Latitude")?, angle("Longitude")?)
    };
    element
        .all("Location")
        .filter(|it| !it.children().is_empty())
        .map(place)
        .collect()
}

/// `None` for what is no date, such as the `0000-00-00` of many files.
pub fn date_time(text: &str) -> Option<SystemTime> {
    humantime::parse_rfc3339_weak(text).ok()
}

/// The duration of ISO 8601 in an element, such as `P00Y00M00DT00H05M00S`. `None` if it has none.
pub fn duration(element: Option<&Element>) -> Result<Option<Duration>, String> {
    let text = element.map_or("", |it| it.find_text("IsoTimeDuration"));
    if text.is_empty() {
        return Ok(None);
    }
    let read = || {
        let upper = text.to_ascii_uppercase();
        let rest = upper.strip_prefix('P')?;
        let (date, time) = rest.split_once('T').unwrap_or((rest, ""));
        let days = sum(date, &[('Y', 365.0), ('M', 30.0), ('W', 7.0), ('D', 1.0)])?;
        let seconds = days * 86_400.0 + sum(time, &[('H', 3_600.0), ('M', 60.0), ('S', 1.0)])?;
        Duration::try_from_secs_f64(seconds)
            .ok()
            .filter(|_| seconds <= DURATION_MAX_S)
    };
    read().map(Some).ok_or(format!(
        "`{text:.40}` is not a duration of up to ten years, like P00Y00M00DT00H05M00S"
    ))
}

/// Adds up numbers, each times the factor of the letter after it.
fn sum(mut text: &str, units: &[(char, f64)]) -> Option<f64> {
    let mut total = 0.0;
    for (letter, factor) in units {
        if let Some((count, rest)) = text.split_once(*letter) {
            (total, text) = (total + number(count)? * factor, rest);
        }
    }
    text.is_empty().then_some(total)
}
