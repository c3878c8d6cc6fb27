//! The `[view]` table of a configuration.

use std::net::{Ipv4Addr, SocketAddr};

use serde::{Deserialize, Deserializer, de::Error};

/// Where the page is served.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Listen {
    /// Nothing has been said, which is off for all but `demo`.
    #[default]
    Unset,
    Off,
    At(SocketAddr),
    /// On loopback: the usual port, or any other if that is taken.
    Anywhere,
}

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ViewSettings {
    pub listen: Listen,
    /// The names, beside addresses and `localhost`, that browsers may reach this machine by.
    #[serde(deserialize_with = "names")]
    pub hosts: Vec<String>,
}

impl ViewSettings {
    pub fn is_on(&self) -> bool {
        matches!(self.listen, Listen::At(_) | Listen::Anywhere)
    }

    pub fn turn_on_unless_set(&mut self) {
        if self.listen == Listen::Unset {
            self.listen = Listen::Anywhere;
        }
    }
}

impl<'de> Deserialize<'de> for Listen {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match toml::Value::deserialize(deserializer)? {
            toml::Value::String(text) => text.trim().to_lowercase(),
            other => other.to_string(),
        };
        let port = text.strip_prefix("localhost:").unwrap_or(&text);
        if let Ok(port) = port.parse::<u16>() {
            return Ok(Self::At((Ipv4Addr::LOCALHOST, port).into()));
        }
        match text.as_str() {
            "off" | "false" | "" => Ok(Self::Off),
            address => address.parse().map(Self::At).map_err(|_| {
                Error::custom("give an address and a port like 127.0.0.1:8080, a port, or `off`")
            }),
        }
    }
}

/// A list, or one text with commas, as `--set` gives it.
fn names<'de, D: Deserializer<'de>>(deserializer: D) -> Result<Vec<String>, D::Error> {
    #[derive(Deserialize)]
    #[serde(untagged, expecting = "a host name, or a list of them")]
    enum Names {
        One(String),
        Many(Vec<String>),
    }
    let text = match Names::deserialize(deserializer)? {
        Names::One(text) => text,
        Names::Many(names) => names.join(","),
    };
    let names = text.split(',').map(|name| name.trim().to_lowercase());
    Ok(names.filter(|name| !name.is_empty()).collect())
}
