//! A node's configuration.

mod enumerations;
mod feeds;
mod layers;
mod terrain;
mod view;

use cgf_sim::{TrackerSettings, UpdateSettings};
use cgf_text::KeyError;
use cgf_wire::network::NetworkSettings;
use serde::Deserialize;

pub use enumerations::type_names;
pub use feeds::{CotAddress, CotSettings, TacviewSettings};
pub use layers::{ConfigArgs, Validate};
pub use terrain::TerrainSettings;
pub use view::{Listen, ViewSettings};

/// Everything that a configuration file can say.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Config {
    pub network: NetworkSettings,
    pub update: UpdateSettings,
    pub tracker: TrackerSettings,
    pub terrain: TerrainSettings,
    pub view: ViewSettings,
    pub cot: CotSettings,
    pub tacview: TacviewSettings,
}

impl Validate for Config {
    fn validate(&self) -> Result<(), KeyError> {
        self.network.validate("network")?;
        self.update.validate()?;
        self.tracker.validate()?;
        feeds::validate(&self.cot, &self.tacview)?;
        self.terrain.validate()
    }
}
