//! The `[terrain]` table of a configuration.

use cgf_sim::text::KeyError;
use serde::{Deserialize, Deserializer, de};

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainSettings {
    /// The patch cache's budget in bytes.
    #[serde(deserialize_with = "size")]
    pub cache: usize,
    /// Metres added to the heights that we send, to match another simulator's ground.
    pub height_offset: f64,
}

impl Default for TerrainSettings {
    fn default() -> Self {
        Self {
            cache: 256 << 20,
            height_offset: 0.0,
        }
    }
}

impl TerrainSettings {
    pub fn validate(&self) -> Result<(), KeyError> {
        if (-10_000.0..=10_000.0).contains(&self.height_offset) {
            return Ok(());
        }
        let cause = "this is not between -10000 and 10000 m";
        Err(KeyError::new("terrain.height_offset", cause))
    }
}

fn size<'de, D: Deserializer<'de>>(input: D) -> Result<usize, D::Error> {
    const UNITS: [(&str, f64); 7] = [
        ("kib", 1024.0),
        ("mib", 1_048_576.0),
        ("gib", 1_073_741_824.0),
        ("kb", 1e3),
        ("mb", 1e6),
        ("gb", 1e9),
        ("b", 1.0),
    ];
    let text = String::deserialize(input)?.to_lowercase();
    let bytes = UNITS.iter().find_map(|(unit, factor)| {
        let number: f64 = text.trim().strip_suffix(unit)?.trim().parse().ok()?;
        Some(number * factor)
    });
    match bytes {
        Some(bytes) if (1024.0..=1024.0 * UNITS[2].1).contains(&bytes) => Ok(bytes as usize),
        _ => Err(de::Error::custom(
            "expected a size from 1KiB to 1024GiB, like 256MiB",
        )),
    }
}
