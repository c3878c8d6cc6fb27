//! What the subcommands share: an open database, and the values that are typed about it.

use std::ops::Deref;
use std::path::Path;

use anyhow::ensure;
use cgf_terrain::{CacheBudget, Geodetic, Position, Terrain};
use serde_json::{Value, json};

use crate::terminal::output;

/// An open terrain file. When it is dropped, it warns of any damaged patches that were read.
pub struct Database(Terrain);

impl Database {
    pub fn open(path: &Path) -> anyhow::Result<Self> {
        Ok(Self(Terrain::open(path, CacheBudget::default())?))
    }

    /// The x and y of a position, which must be in the arena.
    pub fn locate(&self, position: &Position) -> anyhow::Result<[f64; 2]> {
        let (at, [width_m, height_m]) = (self.arena().resolve(position)?, self.arena().size_m());
        if let Some(doubt) = self.arena().doubt(position) {
            tracing::warn!("{doubt}");
        }
        let nearest = self.arena().clamp(at);
        // A corner that is written in degrees can miss by its rounding.
        ensure!(
            libm::hypot(at[0] - nearest[0], at[1] - nearest[1]) < 0.1,
            "{position} is outside the arena, which runs from 0,0 ({:.5}) to {width_m},{height_m} ({:.5})",
            Position::Geographic(self.place([0.0; 2])),
            Position::Geographic(self.place([width_m, height_m])),
        );
        Ok(nearest)
    }

    /// The point this far above the ground.
    pub fn raised(&self, at @ [x, y]: [f64; 2], height_m: f64) -> [f64; 3] {
        [x, y, self.ground(at).z_m + height_m]
    }

    /// The latitude and longitude of a point.
    pub fn place(&self, [x, y]: [f64; 2]) -> Geodetic {
        self.arena().to_geodetic([x, y, 0.0])
    }

    /// A point of the ground, in both kinds of coordinates.
    pub fn describe(&self, at @ [x, y]: [f64; 2]) -> Value {
        let (place, ground) = (self.place(at), self.ground(at));
        json!({"x": x, "y": y, "z": ground.z_m, "lat": place.lat_deg, "lon": place.lon_deg, "alt": ground.alt_m()})
    }
}

impl Deref for Database {
    type Target = Terrain;

    fn deref(&self) -> &Terrain {
        &self.0
    }
}

impl Drop for Database {
    fn drop(&mut self) {
        self.take_damage()
            .iter()
            .for_each(|damage| tracing::warn!("{damage}"));
    }
}

/// Prints a result in the form that was asked for.
pub fn print(as_json: bool, value: &Value, text: String) -> anyhow::Result<()> {
    if as_json {
        output::print_json(value)
    } else {
        output::print(text)
    }
}

/// Reads a length in metres, or in kilometres if it ends in `km`.
pub fn parse_metres(text: &str) -> Result<f64, &'static str> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit_m) = text
        .strip_suffix("km")
        .map_or((text.trim_end_matches('m'), 1.0), |number| (number, 1000.0));
    let metres = number.trim().parse().map(|number: f64| number * unit_m);
    metres
        .ok()
        .filter(|metres| (0.0..=1e6).contains(metres))
        .ok_or("a length is from 0 to 1000000 metres")
}
