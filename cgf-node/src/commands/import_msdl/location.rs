//! MSDL's four ways to write a place.

use cgf_terrain::{Geodetic, Position};
use geoconvert::UtmUps;

use super::xml::Element;

/// The place that a `Location` gives, or why it gives none.
pub fn location(element: &Element) -> Result<Geodetic, String> {
    let data = element.at("CoordinateData").unwrap_or(element);
    let number = |path: &str| {
        let number = data
            .text(path)
            .parse()
            .ok()
            .filter(|it: &f64| it.abs() < 1e8);
        number.ok_or(format!("its {path} is not a number"))
    };
    let place = if data.at("GDC").is_some() {
        Geodetic::new(number("GDC/Latitude")?, number("GDC/Longitude")?, 0.0)
    } else if data.at("GCC").is_some() {
        Geodetic::from_geocentric([number("GCC/X")?, number("GCC/Y")?, number("GCC/Z")?])
    } else if let Some(grid) = data.at("MGRS") {
        // The numbers may have lost their leading zeros.
        let digits = grid.text("MGRSPrecision").parse().unwrap_or(5).min(6);
        let [zone, square, east, north] = ["GridZone", "GridSquare", "Easting", "Northing"]
            .map(|it| grid.text(&format!("MGRS{it}")));
        let position =
            format!("{zone}{square}{east:0>digits$}{north:0>digits$}").parse::<Position>();
        position
            .map_err(|error| error.to_string())?
            .geodetic()
            .ok_or("its MGRS reference is not one")?
    } else if data.at("UTM").is_some() {
        let zone = data.text("UTM/UTMGridZone").to_uppercase();
        let (digits, band) = zone.split_at(zone.find(|c: char| !c.is_ascii_digit()).unwrap_or(0));
        let zone = digits
            .parse()
            .ok()
            .filter(|it| (1..=60).contains(it) && ("C"..="X").contains(&band));
        let zone = zone.ok_or("its UTMGridZone is not like 33V")?;
        let utm = UtmUps::create(
            zone,
            band >= "N",
            number("UTM/UTMEasting")?,
            number("UTM/UTMNorthing")?,
        );
        let place = utm.map_err(|error| error.to_string())?.to_latlon();
        Geodetic::new(place.latitude(), place.longitude(), 0.0)
    } else {
        return Err("its location is none of GDC, GCC, MGRS and UTM".into());
    };
    match place.lat_deg.abs() <= 90.0 && place.lon_deg.abs() <= 180.0 && place.alt_m.abs() < 1e5 {
        true => Ok(Geodetic::new(place.lat_deg, place.lon_deg, 0.0)),
        false => Err("its location is not on the earth".into()),
    }
}
