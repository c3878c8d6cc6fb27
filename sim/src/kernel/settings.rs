//! The settings that the simulation runs by.

use std::time::Duration;

use cgf_executive::Time;
use cgf_pdu::{EntityId, Protocol};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::text::KeyError;
use crate::text::values::{duration, number_or_text, within};
use crate::text::words::keyword;

/// Everything that the simulation is told apart from its scenario.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Settings {
    /// Who we are on the network.
    pub link: LinkSettings,
    /// When our entities are published.
    pub update: UpdateSettings,
    /// How long remote entities are remembered.
    pub tracker: TrackerSettings,
    /// Metres added to the heights that are sent.
    pub height_offset_m: f64,
    /// How often, in exercise time, true states are sampled, if at all.
    pub truth_period: Option<Duration>,
    /// The seed, in place of the scenario's.
    pub seed: Option<u64>,
    /// Whether the exercise starts paused.
    pub paused: bool,
}

/// Who we are on the network, and how we speak.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[non_exhaustive]
pub struct LinkSettings {
    /// What is sent.
    pub protocol: Protocol,
    /// PDUs of other exercises are counted and ignored.
    pub exercise: u8,
    /// The first number of our entities' ids.
    pub site: u16,
    /// The second.
    pub application: u16,
    /// Whether our timestamps claim to be UTC.
    pub absolute_timestamps: bool,
    /// Whether several PDUs share a datagram.
    pub bundle: bool,
    /// Whether an exercise manager's requests are obeyed.
    pub obey: bool,
    /// Whether Transmitter and Signal PDUs are sent.
    #[serde(default)]
    pub radio: bool,
    /// Whether Aggregate State PDUs are sent.
    #[serde(default)]
    pub aggregates: bool,
    /// Whether the node also runs what the scenario gives to other applications.
    #[serde(default)]
    pub whole_scenario: bool,
    /// `[I, N]`: the scenario is dealt out to N nodes whatever its `application` keys say, and this
    /// node is the Ith, from 1.
    #[serde(default)]
    pub share: Option<[u16; 2]>,
    /// The time since 1970 at which link time is zero. Timestamps count from it.
    pub(crate) epoch: Duration,
}

impl Default for LinkSettings {
    fn default() -> Self {
        Self {
            protocol: Protocol::Dis7,
            exercise: 1,
            site: 1,
            application: 1990,
            absolute_timestamps: false,
            bundle: false,
            obey: true,
            radio: false,
            aggregates: false,
            whole_scenario: false,
            share: None,
            epoch: Duration::ZERO,
        }
    }
}

impl LinkSettings {
    /// The node's own address.
    pub(crate) fn node(&self) -> EntityId {
        EntityId::new(self.site, self.application, 0)
    }

    /// Microseconds since 1970 at a link time.
    pub(crate) fn unix_micros(&self, time: Time) -> i64 {
        (time + self.epoch).micros() as i64
    }
}

/// The `[update]` table: when our entities are published.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct UpdateSettings {
    /// How often true states are compared with what other nodes extrapolate.
    #[serde(with = "duration")]
    pub(crate) period: Duration,
    /// The longest silence about an entity.
    #[serde(with = "duration")]
    pub(crate) heartbeat: Duration,
    /// The error in position, in metres, that is published.
    pub(crate) position_threshold: f64,
    /// The error in orientation, in degrees, that is published.
    pub(crate) orientation_threshold: f64,
    /// The dead-reckoning algorithm that moving entities ask for.
    pub(crate) algorithm: AlgorithmChoice,
}

impl Default for UpdateSettings {
    fn default() -> Self {
        Self {
            period: Duration::from_millis(100),
            heartbeat: Duration::from_secs(5),
            position_threshold: 1.0,
            orientation_threshold: 3.0,
            algorithm: AlgorithmChoice::Auto,
        }
    }
}

impl UpdateSettings {
    /// Refuses values outside their limits.
    pub fn validate(&self) -> Result<(), KeyError> {
        let (period, heartbeat) = (self.period.as_secs_f64(), self.heartbeat.as_secs_f64());
        let (position, orientation) = (self.position_threshold, self.orientation_threshold);
        in_range("update.period", period, 0.001, 60.0, "s")?;
        in_range("update.heartbeat", heartbeat, 0.01, 600.0, "s")?;
        in_range("update.position_threshold", position, 0.001, 1e4, "m")?;
        in_range(
            "update.orientation_threshold",
            orientation,
            0.01,
            180.0,
            "degrees",
        )
    }
}

/// Which dead-reckoning algorithm is sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum AlgorithmChoice {
    /// The simplest one that describes the motion.
    Auto,
    /// Velocity only.
    Fpw,
    /// Velocity and rotation.
    Rpw,
    /// Velocity, rotation and acceleration.
    Rvw,
}

impl AlgorithmChoice {
    const NAMES: [(&str, Self); 4] = [
        ("auto", Self::Auto),
        ("2", Self::Fpw),
        ("3", Self::Rpw),
        ("4", Self::Rvw),
    ];
}

impl Serialize for AlgorithmChoice {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(Self::NAMES[*self as usize].0)
    }
}

impl<'de> Deserialize<'de> for AlgorithmChoice {
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        keyword("algorithm", &number_or_text(input)?, &Self::NAMES).map_err(de::Error::custom)
    }
}

/// The `[tracker]` table: how long remote entities are remembered.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TrackerSettings {
    /// How often silent tracks are dropped.
    #[serde(with = "duration")]
    pub period: Duration,
    /// The silence after which a moving entity is dropped.
    #[serde(with = "duration")]
    pub timeout: Duration,
    /// The silence after which a still entity is dropped.
    #[serde(with = "duration")]
    pub stationary_timeout: Duration,
}

impl Default for TrackerSettings {
    fn default() -> Self {
        Self {
            period: Duration::from_secs(1),
            timeout: Duration::from_secs(12),
            stationary_timeout: Duration::from_secs(144),
        }
    }
}

impl TrackerSettings {
    /// Refuses values outside their limits.
    pub fn validate(&self) -> Result<(), KeyError> {
        let (period, timeout) = (self.period.as_secs_f64(), self.timeout.as_secs_f64());
        let stationary = self.stationary_timeout.as_secs_f64();
        in_range("tracker.period", period, 0.01, 60.0, "s")?;
        in_range("tracker.timeout", timeout, 0.1, 86_400.0, "s")?;
        in_range("tracker.stationary_timeout", stationary, 0.1, 86_400.0, "s")
    }
}

fn in_range(key: &str, value: f64, low: f64, high: f64, unit: &str) -> Result<(), KeyError> {
    match within(value, low..=high, unit) {
        Ok(_) => Ok(()),
        Err(cause) => Err(KeyError::new(key, cause)),
    }
}
