//! MSDL's four ways to write a place.

use cgf_terrain::{Geodetic, Position};
use cgf_text::words::edits;

use crate::orbat::model::on_earth;
use crate::orbat::xml::{Element, number};

/// The place that a `Location` gives, or why it gives none. `None` if it is empty. Misspelt tags
/// that were read all the same are added to `slips`.
pub fn location(element: &Element, slips: &mut Vec<String>) -> Option<Result<Geodetic, String>> {
    let is_filled = |it: &&Element| it.descendants().any(|inner| !inner.own_text().is_empty());
    // Some servers put the coordinates beside `CoordinateData`, and not in it.
    let is_form = |it: &&Element| ["GDC", "GCC", "MGRS", "UTM"].iter().any(|form| it.is(form));
    match element.descendants().filter(is_form).find(is_filled) {
        Some(form) => Some(read(form, slips)),
        None => {
            let mut others = element
                .children()
                .iter()
                .filter(|it| !it.is("CoordinateChoice"));
            others
                .find(is_filled)
                .map(|_| Err("its location is none of GDC, GCC, MGRS and UTM".into()))
        }
    }
}

fn read(form: &Element, slips: &mut Vec<String>) -> Result<Geodetic, String> {
    let kind = form.name.to_uppercase();
    let mut text = |name: &str| {
        let is_near = |it: &&Element| {
            name.len() > 4
                && it.name.len() < 40
                && edits(&it.name.to_lowercase(), &name.to_lowercase()) <= 2
        };
        let field = form.at(name).or_else(|| {
            let near = form.children().iter().find(is_near)?;
            slips.push(format!("<{}> is read as <{name}>", near.name));
            Some(near)
        });
        field
            .map(Element::own_text)
            .ok_or(format!("its {kind} has no <{name}>"))
    };
    let mut value =
        |name: &str| number(text(name)?).ok_or(format!("its {kind}/{name} is not a number"));
    let written = match &*kind {
        "GDC" => return on_earth(value("Latitude")?, value("Longitude")?),
        "GCC" => {
            let place = Geodetic::from_geocentric([value("X")?, value("Y")?, value("Z")?]);
            let lat_deg = if place.alt_m.abs() < 1e5 {
                place.lat_deg
            } else {
                f64::NAN
            };
            return on_earth(lat_deg, place.lon_deg);
        }
        "UTM" => {
            let (easting_m, northing_m) = (value("UTMEasting")?, value("UTMNorthing")?);
            format!("{} {easting_m} {northing_m}", text("UTMGridZone")?)
        }
        _ => {
            // The numbers may have lost their leading zeros.
            let digits = form.text("MGRSPrecision").parse().unwrap_or(5).min(6);
            let (zone, square) = (text("MGRSGridZone")?, text("MGRSGridSquare")?);
            let (east, north) = (text("MGRSEasting")?, text("MGRSNorthing")?);
            format!("{zone}{square}{east:0>digits$}{north:0>digits$}")
        }
    };
    let place = written
        .parse::<Position>()
        .map_err(|error| error.to_string())?
        .geodetic();
    place.ok_or(format!("its {kind} reference is not one"))
}
