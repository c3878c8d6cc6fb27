//! The `[terrain]` table of a configuration.

use cgf_text::KeyError;
use serde::Deserialize;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TerrainSettings {
    /// The patch cache's budget in bytes.
    #[serde(deserialize_with = "cgf_text::values::size")]
    pub cache: usize,
    /// Metres added to the heights that we send, to match another simulator's ground.
    pub height_offset: f64,
}

impl Default for TerrainSettings {
    fn default() -> Self {
        Self {
            cache: 1 << 30,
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
