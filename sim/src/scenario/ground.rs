//! A scenario's `[terrain]` table.

use std::path::{Path, PathBuf};

use cgf_terrain::{Arena, CacheBudget, Geodetic, Position, Terrain};
use serde::{Deserialize, Serialize};

use crate::driving::TrafficSide;
use crate::text::KeyError;
use crate::text::values::within;
use crate::text::words::keyword;

const ORIGIN: Geodetic = Geodetic::new(50.0, 11.5, 0.0);
const SIZE_M: f64 = 20_000.0;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct TerrainChoice {
    file: Option<PathBuf>,
    kind: Option<String>,
    origin: Option<Position>,
    center: Option<Position>,
    size: Option<f64>,
    height: Option<f64>,
    #[serde(default)]
    pub(crate) traffic_side: TrafficSide,
}

#[derive(Clone, Copy)]
enum Kind {
    Flat,
    Generated,
    Sea,
}

fn fault(key: &str, cause: impl std::fmt::Display) -> KeyError {
    KeyError::new(format!("terrain.{key}"), cause)
}

impl TerrainChoice {
    /// A file is looked for from `folder`.
    pub(crate) fn open(
        &self,
        folder: &Path,
        seed: u64,
        cache: CacheBudget,
    ) -> Result<Terrain, KeyError> {
        if let Some(file) = &self.file {
            let others = [
                ("kind", self.kind.is_some()),
                ("origin", self.origin.is_some()),
                ("center", self.center.is_some()),
                ("size", self.size.is_some()),
                ("height", self.height.is_some()),
            ];
            if let Some((key, _)) = others.iter().find(|other| other.1) {
                return Err(fault(
                    key,
                    "a terrain file decides this; give one or the other",
                ));
            }
            return Terrain::open(&folder.join(file), cache).map_err(|error| fault("file", error));
        }
        let kinds = [
            ("flat", Kind::Flat),
            ("generated", Kind::Generated),
            ("sea", Kind::Sea),
        ];
        let kind = keyword("kind", self.kind.as_deref().unwrap_or("flat"), &kinds);
        match (kind.map_err(|cause| fault("kind", cause))?, self.height) {
            (Kind::Generated | Kind::Sea, Some(_)) => {
                Err(fault("height", "only flat ground has one height"))
            }
            (Kind::Sea, None) => Ok(Terrain::sea(self.arena()?, cache)),
            (Kind::Generated, None) => Ok(Terrain::generated(self.arena()?, seed, cache)),
            (Kind::Flat, height) => {
                let height_m = within(height.unwrap_or(0.0), -11_000.0..=9_000.0, "m");
                let height_m = height_m.map_err(|cause| fault("height", cause))?;
                Ok(Terrain::flat(self.arena()?, height_m, cache))
            }
        }
    }

    fn arena(&self) -> Result<Arena, KeyError> {
        let size_m = within(self.size.unwrap_or(SIZE_M), 10.0..=Arena::MAX_SIZE_M, "m");
        let size_m = [size_m.map_err(|cause| fault("size", cause))?; 2];
        let place =
            |key, position: &Position| position.on_earth().map_err(|cause| fault(key, cause));
        let (key, arena) = match (&self.origin, &self.center) {
            (Some(_), Some(_)) => {
                return Err(fault("center", "give `origin` or `center`, not both"));
            }
            (None, Some(center)) => (
                "center",
                Arena::from_center(place("center", center)?, size_m),
            ),
            (Some(origin), None) => (
                "origin",
                Arena::from_origin(place("origin", origin)?, size_m),
            ),
            (None, None) => ("size", Arena::from_origin(ORIGIN, size_m)),
        };
        arena.map_err(|error| fault(key, error))
    }
}
