//! Where a datagram comes from or goes to.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4, ToSocketAddrs};
use std::str::FromStr;

use anyhow::Context;
use cgf_text::printable;
use pnet::util::MacAddr;

/// One end of a datagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Address {
    /// Over UDP.
    Ip(SocketAddr),
    /// Over raw Ethernet.
    Mac([u8; 6]),
}

impl Address {
    /// The Ethernet address that reaches every machine on the LAN.
    pub const MAC_BROADCAST: Self = Self::Mac([0xFF; 6]);
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Self::Ip(address) => address.fmt(f),
            Self::Mac(address) => f.pad(&MacAddr::from(address).to_string()),
        }
    }
}

/// A destination as it is written: an IPv4 address or a host's name, perhaps with a port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Target {
    /// An IPv4 address or a name.
    pub host: String,
    /// The port, if the destination names its own.
    pub port: Option<u16>,
}

impl Target {
    /// The address, if it was written as numbers.
    pub fn ip(&self) -> Option<Ipv4Addr> {
        self.host.parse().ok()
    }

    /// Looks a name up.
    pub fn resolve(&self, default_port: u16) -> anyhow::Result<SocketAddrV4> {
        let failure = || format!("cannot find an IPv4 address for {}", self.host);
        let found = (self.host.as_str(), self.port.unwrap_or(default_port)).to_socket_addrs();
        let ipv4 = found
            .with_context(failure)?
            .find_map(|address| match address {
                SocketAddr::V4(address) => Some(address),
                SocketAddr::V6(_) => None,
            });
        ipv4.with_context(failure)
    }
}

impl From<SocketAddr> for Target {
    fn from(address: SocketAddr) -> Self {
        Self {
            host: address.ip().to_string(),
            port: Some(address.port()),
        }
    }
}

impl FromStr for Target {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let refuse = |cause: &str| format!("\"{}\" {cause}", printable(text));
        let text = text.trim();
        if text.matches(':').count() > 1 {
            return Err(refuse("looks like IPv6, and only IPv4 is sent"));
        }
        let (host, port) = match text.split_once(':') {
            Some((host, port)) => match port.parse() {
                Ok(port @ 1..) => (host, Some(port)),
                _ => return Err(refuse("has a port that is not from 1 to 65535")),
            },
            None => (text, None),
        };
        let target = Self {
            host: host.to_owned(),
            port,
        };
        let is_name = host.len() <= 253
            && host.contains(|c: char| c.is_ascii_alphabetic())
            && host
                .chars()
                .all(|c| c.is_ascii_alphanumeric() || ".-_".contains(c));
        match target.ip() {
            Some(Ipv4Addr::UNSPECIFIED) => Err(refuse("is not a place to send to")),
            None if !is_name => Err(refuse("is neither an IPv4 address nor a host's name")),
            _ => Ok(target),
        }
    }
}
