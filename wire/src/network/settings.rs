//! The `[network]` table of a configuration.

use std::fmt;
use std::net::{Ipv4Addr, SocketAddrV4};
use std::path::PathBuf;

use cgf_pdu::{EntityId, Protocol};
use cgf_text::KeyError;
use serde::de::{self, DeserializeOwned, IntoDeserializer};
use serde::{Deserialize, Deserializer};

use super::address::{Address, Target};

/// The most destinations that each datagram is sent to.
const ADDRESSES_MAX: usize = 64;

/// Who a node is on the network, and where it sends and listens.
#[derive(Clone, Debug, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct NetworkSettings {
    /// The protocol that is sent.
    pub protocol: Protocol,
    /// What carries the datagrams.
    #[serde(deserialize_with = "any_case")]
    pub transport: Transport,
    /// An interface's name, or one of its addresses.
    pub interface: String,
    /// Where to send; none means the interface's broadcast address.
    #[serde(deserialize_with = "one_or_more")]
    pub address: Vec<Target>,
    /// The port to listen on.
    pub port: u16,
    /// The port to send to, if it is not `port`.
    pub send_port: Option<u16>,
    /// How many routers a datagram may cross, plus one. The system's default for multicast is 1.
    pub ttl: Option<u8>,
    /// How many bytes the system is to hold for us while we are busy.
    #[serde(deserialize_with = "cgf_text::values::size")]
    pub receive_buffer: usize,
    /// The exercise that we take part in.
    pub exercise: u8,
    /// The first number of our entities' ids.
    pub site: u16,
    /// The second number of our entities' ids.
    pub application: u16,
    /// Whether our timestamps claim to be UTC.
    #[serde(deserialize_with = "any_case")]
    pub timestamps: Timestamps,
    /// Whether several PDUs share a datagram.
    pub bundle: bool,
    /// Whether an exercise manager's requests are obeyed.
    pub obey: bool,
    /// A SISO-REF-010 XML file, for the names of all entity types.
    pub enumerations: Option<PathBuf>,
    /// Whether Transmitter and Signal PDUs are sent.
    pub radio: bool,
    /// Whether Aggregate State PDUs are sent.
    pub aggregates: bool,
}

/// What carries the datagrams.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    /// UDP over IPv4.
    Udp,
    /// Raw frames, for SIMNET.
    Ethernet,
}

/// What the timestamps in our PDUs claim to be.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Timestamps {
    /// Times by this node's own clock.
    Relative,
    /// Times in UTC.
    Absolute,
}

impl Default for NetworkSettings {
    fn default() -> Self {
        Self {
            protocol: Protocol::Dis7,
            transport: Transport::Udp,
            interface: "lo".into(),
            address: Vec::new(),
            port: 3000,
            send_port: None,
            ttl: None,
            receive_buffer: 16 << 20,
            exercise: 1,
            site: 1,
            application: 1990,
            timestamps: Timestamps::Relative,
            bundle: false,
            obey: true,
            enumerations: None,
            radio: false,
            aggregates: false,
        }
    }
}

impl NetworkSettings {
    /// Refuses what no machine could use. `table` is the name that the settings stand under.
    pub fn validate(&self, table: &str) -> Result<(), KeyError> {
        let refuse = |key: &str, cause: &str| Err(KeyError::new(format!("{table}.{key}"), cause));
        for (key, value, highest) in [
            ("port", self.port, u16::MAX),
            ("send_port", self.destination_port(), u16::MAX),
            ("ttl", self.ttl.unwrap_or(1).into(), 255),
            ("exercise", self.exercise.into(), 255),
            ("site", self.site, EntityId::MAX_NUMBER),
            ("application", self.application, EntityId::MAX_NUMBER),
        ] {
            if !(1..=highest).contains(&value) {
                return refuse(key, &format!("{value} is not from 1 to {highest}"));
            }
        }
        if self.receive_buffer > 1 << 29 {
            return refuse("receive_buffer", "this is more than 512MiB");
        }
        if self.interface.trim().is_empty() {
            return refuse(
                "interface",
                "give an interface's name, such as eth0, or its address",
            );
        }
        if self.address.len() > ADDRESSES_MAX {
            let cause = format!("there are more than {ADDRESSES_MAX}; use broadcast or multicast");
            return refuse("address", &cause);
        }
        for (key, is_set) in [("radio", self.radio), ("aggregates", self.aggregates)] {
            if is_set && self.protocol == Protocol::Simnet {
                return refuse(
                    key,
                    "SIMNET has no such PDUs; use protocol = \"dis7\" or \"dis6\"",
                );
            }
        }
        if self.transport == Transport::Ethernet {
            if self.protocol != Protocol::Simnet {
                return refuse(
                    "transport",
                    "only protocol = \"simnet\" travels on raw Ethernet",
                );
            }
            if !self.address.is_empty() {
                return refuse(
                    "address",
                    "raw Ethernet is always broadcast; remove the address",
                );
            }
        }
        let interface = self.interface.trim();
        if interface.eq_ignore_ascii_case("lo")
            || interface.parse().is_ok_and(|ip: Ipv4Addr| ip.is_loopback())
        {
            if self.transport == Transport::Ethernet {
                return refuse("transport", NO_ETHERNET_ON_LOOPBACK);
            }
            if let Some(cause) = self
                .address
                .iter()
                .filter_map(Target::ip)
                .find_map(leaves_loopback)
            {
                return refuse("address", &cause);
            }
        }
        Ok(())
    }

    /// The port that datagrams go to, where an address does not name its own.
    pub fn destination_port(&self) -> u16 {
        self.send_port.unwrap_or(self.port)
    }

    /// A source and a destination to record when there is no socket.
    pub fn nominal_addresses(&self) -> (Address, Address) {
        if self.transport == Transport::Ethernet {
            return (Address::Mac([2, 0, 0, 0, 0, 1]), Address::MAC_BROADCAST);
        }
        let address = |ip, port| Address::Ip(SocketAddrV4::new(ip, port).into());
        let broadcast = Ipv4Addr::new(127, 255, 255, 255);
        (
            address(Ipv4Addr::LOCALHOST, self.port),
            address(broadcast, self.destination_port()),
        )
    }
}

pub(super) const NO_ETHERNET_ON_LOOPBACK: &str =
    "raw Ethernet needs a real interface, not loopback; set interface, or use transport = \"udp\"";

/// Why loopback may not send to `ip`. A multicast group joined on loopback stays on the machine.
pub(super) fn leaves_loopback(ip: Ipv4Addr) -> Option<String> {
    (!ip.is_loopback() && !ip.is_multicast()).then(|| {
        format!("{ip} is not on this machine, but the interface is loopback; set interface to the one on that network")
    })
}

fn any_case<'de, D: Deserializer<'de>, T: DeserializeOwned>(input: D) -> Result<T, D::Error> {
    T::deserialize(
        String::deserialize(input)?
            .trim()
            .to_lowercase()
            .into_deserializer(),
    )
}

/// Reads a list of addresses, or one string with commas between them.
fn one_or_more<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<Target>, D::Error> {
    struct Targets;

    impl<'de> de::Visitor<'de> for Targets {
        type Value = Vec<Target>;

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("an address in quotes, or a list of them")
        }

        fn visit_str<E: de::Error>(self, text: &str) -> Result<Vec<Target>, E> {
            text.split(',')
                .map(|one| one.parse().map_err(E::custom))
                .collect()
        }

        fn visit_seq<A: de::SeqAccess<'de>>(self, mut list: A) -> Result<Vec<Target>, A::Error> {
            let mut targets = Vec::new();
            while let Some(text) = list.next_element::<String>()? {
                targets.push(text.parse().map_err(de::Error::custom)?);
            }
            Ok(targets)
        }
    }

    input.deserialize_any(Targets)
}
