//! The `[cot]` and `[tacview]` tables of a configuration.

use std::fmt;
use std::time::Duration;

use cgf_pdu::Force;
use cgf_text::KeyError;
use cgf_text::values::duration;
use serde::{Deserialize, Deserializer, de::Error};

use super::view::Listen;

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct CotSettings {
    #[serde(deserialize_with = "address")]
    pub address: Option<CotAddress>,
    /// The force whose picture is sent. With none, the truth is.
    pub force: Option<Force>,
    #[serde(with = "duration")]
    pub period: Duration,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct TacviewSettings {
    pub listen: Listen,
    #[serde(with = "duration")]
    pub period: Duration,
}

#[derive(Clone, Debug)]
pub struct CotAddress {
    pub is_tcp: bool,
    pub host_and_port: String,
}

impl Default for CotSettings {
    fn default() -> Self {
        Self {
            address: None,
            force: None,
            period: Duration::from_secs(2),
        }
    }
}

impl Default for TacviewSettings {
    fn default() -> Self {
        Self {
            listen: Listen::Unset,
            period: Duration::from_millis(500),
        }
    }
}

pub(super) fn validate(cot: &CotSettings, tacview: &TacviewSettings) -> Result<(), KeyError> {
    let allowed = Duration::from_millis(100)..=Duration::from_secs(600);
    let periods = [
        ("cot.period", cot.period),
        ("tacview.period", tacview.period),
    ];
    match periods.iter().find(|(_, period)| !allowed.contains(period)) {
        Some((key, _)) => Err(KeyError::new(*key, "a feed's period is from 100ms to 10m")),
        None => Ok(()),
    }
}

impl fmt::Display for CotAddress {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let scheme = if self.is_tcp { "tcp" } else { "udp" };
        write!(f, "{scheme}://{}", self.host_and_port)
    }
}

fn address<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Option<CotAddress>, D::Error> {
    let text = match toml::Value::deserialize(deserializer)? {
        toml::Value::String(text) => text.trim().to_lowercase(),
        other => other.to_string(),
    };
    let (scheme, rest) = text.split_once("://").unwrap_or(("udp", &text));
    let is_host = |host: &str| {
        let is_allowed = |it: char| it.is_ascii_alphanumeric() || ".-_:[]".contains(it);
        !host.is_empty() && host.chars().all(is_allowed)
    };
    let is_valid = (rest.rsplit_once(':'))
        .is_some_and(|(host, port)| is_host(host) && port.parse::<u16>().is_ok_and(|it| it > 0));
    match scheme {
        _ if ["off", "false", ""].contains(&text.as_str()) => Ok(None),
        "udp" | "tcp" if is_valid => Ok(Some(CotAddress {
            is_tcp: scheme == "tcp",
            host_and_port: rest.to_owned(),
        })),
        _ => Err(Error::custom(
            "give udp://HOST:PORT, tcp://HOST:PORT or `off`; TLS is not spoken",
        )),
    }
}
