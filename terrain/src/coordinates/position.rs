//! Positions as people write them.

use std::fmt;
use std::str::FromStr;

use geoconvert::LatLon;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::degrees;
use super::geodetic::Geodetic;
use super::grid_reference::{mgrs, utm};

/// The largest arena coordinate that can be written.
const MAX_COORDINATE_M: f64 = 1e6;
/// The most words of one position: a letter and three numbers for each angle, and a comma.
const MAX_WORDS: usize = 9;
const FORMS: &str = "write metres (1200,800), degrees (50.01N,11.55E or 50°00'36\"N 11°33'E), \
    MGRS (32UPA8275043100) or UTM (32U 682750 5543100)";

/// A position as people write it: metres (`1200,800`), degrees (`50.01N,11.55E`, `-33.9°,151.2°`,
/// `50°00'36"N 11°33'E`), MGRS (`32UPA8275043100`) or UTM (`32U 682750 5543100`).
///
/// An MGRS reference stands for the middle of its square.
#[derive(Debug, Clone, Copy, PartialEq)]
#[non_exhaustive]
pub enum Position {
    /// Metres east and north of the arena's south-west corner.
    Local([f64; 2]),
    /// A latitude and longitude; the height is zero.
    Geographic(Geodetic),
}

/// Why a word is not a position.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{text:?} is not a position: {cause}")]
pub struct PositionError {
    /// The start of the text that was refused.
    text: String,
    /// What is wrong with it.
    cause: String,
}

impl Position {
    /// The latitude and longitude, unless the position is in arena metres.
    pub fn geodetic(&self) -> Option<Geodetic> {
        match *self {
            Self::Local(_) => None,
            Self::Geographic(place) => Some(place),
        }
    }

    /// The place that is meant where there is no arena. Two plain numbers are then a latitude and
    /// a longitude.
    #[doc(hidden)]
    pub fn on_earth(&self) -> Result<Geodetic, String> {
        match *self {
            Self::Geographic(place) => Ok(place),
            Self::Local([lat_deg, lon_deg]) => degrees::checked(lat_deg, lon_deg).map_err(|_| {
                format!("{self} is in metres; give a latitude and longitude, like 50.01N,11.55E, or MGRS or UTM")
            }),
        }
    }

    /// The position that some words start with, and how many words it takes: the first word if
    /// that is a position, and otherwise as many as can be.
    #[doc(hidden)]
    pub fn leading<'a>(words: impl Iterator<Item = &'a str>) -> Option<(Self, usize)> {
        let words: Vec<_> = words.take(MAX_WORDS).collect();
        let mut counts = std::iter::once(1).chain((2..=words.len()).rev());
        counts.find_map(|count| Some((words.get(..count)?.join(" ").parse().ok()?, count)))
    }
}

impl Geodetic {
    /// The MGRS reference of the 1 m square that holds this place; `None` if it is no place on
    /// earth.
    pub fn mgrs(&self) -> Option<String> {
        // `geoconvert` panics on a latitude within rounding of the equator, so move it by 0.1 mm.
        let lat_deg = if self.lat_deg.abs() < 1e-9 {
            1e-9
        } else {
            self.lat_deg
        };
        let lon_deg = (self.lon_deg + 180.0).rem_euclid(360.0) - 180.0;
        Some(
            LatLon::create(lat_deg, lon_deg)
                .ok()?
                .to_mgrs(5)
                .to_string(),
        )
    }
}

impl FromStr for Position {
    type Err = PositionError;

    fn from_str(text: &str) -> Result<Self, PositionError> {
        let spaced = text
            .replace(char::is_whitespace, " ")
            .replace(['−', '–'], "-");
        let upper = spaced.trim().to_ascii_uppercase();
        let inner = upper.strip_prefix('(').and_then(|it| it.strip_suffix(')'));
        let plain = inner.unwrap_or(&upper).trim();
        let on_earth = || {
            let place = degrees::parse(plain)
                .or_else(|| mgrs(plain))
                .or_else(|| utm(plain));
            Some(place?.map(Self::Geographic))
        };
        let position = metres(plain).or_else(on_earth);
        position
            .unwrap_or_else(|| Err(FORMS.into()))
            .map_err(|cause| PositionError {
                text: text.chars().take(60).collect(),
                cause,
            })
    }
}

/// Reads two plain numbers around a comma. `None` if the text is not of that form.
fn metres(text: &str) -> Option<Result<Position, String>> {
    let number = |text: &str| text.trim().parse().ok().filter(|it: &f64| it.is_finite());
    let (x, y) = text.split_once(',')?;
    let (x, y) = (number(x)?, number(y)?);
    Some(match x.abs().max(y.abs()) <= MAX_COORDINATE_M {
        true => Ok(Position::Local([x, y])),
        false => Err("metres count from the arena's south-west corner, up to 1000000".into()),
    })
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (first, second, letters) = match *self {
            Self::Local([x, y]) => (x, y, ["", ""]),
            Self::Geographic(Geodetic {
                lat_deg, lon_deg, ..
            }) => (
                lat_deg.abs(),
                lon_deg.abs(),
                [
                    if lat_deg < 0.0 { "S" } else { "N" },
                    if lon_deg < 0.0 { "W" } else { "E" },
                ],
            ),
        };
        let [a, b] = letters;
        match f.precision() {
            Some(digits) => write!(f, "{first:.digits$}{a},{second:.digits$}{b}"),
            None => write!(f, "{first}{a},{second}{b}"),
        }
    }
}

impl Serialize for Position {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Position {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        String::deserialize(deserializer)?
            .parse()
            .map_err(serde::de::Error::custom)
    }
}
