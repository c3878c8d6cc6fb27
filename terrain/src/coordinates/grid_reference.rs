//! Places on the UTM grid: MGRS references, and zones with metres.

use geoconvert::{LatLon, Mgrs, UtmUps};

use super::geodetic::Geodetic;

/// The bands of latitude, each 8 degrees high, from 80 S.
const BANDS: &str = "CDEFGHJKLMNPQRSTUVWX";

fn geodetic(place: LatLon) -> Geodetic {
    Geodetic::new(place.latitude(), place.longitude(), 0.0)
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

/// Reads upper-case text such as `32U PA 82750 43100`. `None` if the text is not of that form.
pub(super) fn mgrs(text: &str) -> Option<Result<Geodetic, String>> {
    // The shape is checked here because `geoconvert` overflows on long runs of digits.
    let name = text.trim_end_matches(|c| is_digit(c) || c == ' ');
    let groups: Vec<_> = text[name.len()..].split_whitespace().collect();
    let name = name.replace(' ', "");
    let letters = name.trim_start_matches(is_digit);
    let is_square = letters.len() == 3 && letters.bytes().all(|it| it.is_ascii_uppercase());
    if !is_square || name.len() > 5 || groups.is_empty() {
        return None;
    }
    let digits = groups.concat();
    Some(if digits.len() > 12 || digits.len() % 2 == 1 {
        Err("an MGRS reference ends in an even number of digits, 12 at most".into())
    } else if groups.len() > 2 || groups[0].len() * groups.len() != digits.len() {
        Err("the easting and the northing of an MGRS reference have as many digits".into())
    } else {
        let reference = Mgrs::parse_str(&(name + &digits)).map_err(|error| error.to_string());
        reference.map(|it| geodetic(it.to_latlon()))
    })
}

/// Reads upper-case text such as `32U 679842 5542761`. `None` if the text is not of that form.
///
/// The letter is a band. `N` and `S` also stand for a hemisphere, where the northing is not in
/// that band.
pub(super) fn utm(text: &str) -> Option<Result<Geodetic, String>> {
    let rest = text.trim_start_matches(is_digit);
    let zone: u8 = text[..text.len() - rest.len()].parse().ok()?;
    let words = rest.split([' ', ',']).filter(|word| !word.is_empty());
    let mut words = words
        .enumerate()
        .filter(|(index, word)| *index == 0 || !is_unit(word));
    let [(_, band), (_, easting), (_, northing)] = [words.next()?, words.next()?, words.next()?];
    let metres = |word: &str, axis| {
        let number = word
            .trim_end_matches(axis)
            .trim_end_matches('M')
            .parse()
            .ok();
        number.filter(|it| (0.0..=1e7).contains(it))
    };
    let (easting_m, northing_m) = (metres(easting, 'E')?, metres(northing, 'N')?);
    let index = BANDS.find(band).filter(|_| band.len() == 1);
    if words.next().is_some()
        || easting_m < 1e5
        || index.is_none() && !["NORTH", "SOUTH"].contains(&band)
    {
        return None;
    }
    if !(1..=60).contains(&zone) {
        return Some(Err("a UTM zone is from 1 to 60".into()));
    }
    let on_side = |is_north| {
        let place = UtmUps::create(zone.into(), is_north, easting_m, northing_m);
        place
            .map(|it| geodetic(it.to_latlon()))
            .map_err(|error| error.to_string())
    };
    let is_in_band = |place: &Geodetic| {
        let south_deg = index.map_or(f64::NAN, |index| 8.0 * index as f64 - 80.0);
        let height_deg = if band == "X" { 12.0 } else { 8.0 };
        (-0.5..=height_deg + 0.5).contains(&(place.lat_deg - south_deg))
    };
    Some(match (on_side(band >= "N"), band) {
        (Ok(place), _) if is_in_band(&place) => Ok(place),
        (_, "S" | "SOUTH") => on_side(false),
        (Ok(_), _) if !band.starts_with('N') => Err(format!("its northing is not in band {band}")),
        (place, _) => place,
    })
}

/// Whether a word is what maps print after the metres.
fn is_unit(word: &str) -> bool {
    ["M", "E", "N", "ME", "MN"].contains(&word)
}
