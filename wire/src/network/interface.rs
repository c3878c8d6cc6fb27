//! The interface that a setting names, and where to send on it.

use std::net::{Ipv4Addr, SocketAddrV4};

use anyhow::{Context, bail};
use cgf_text::printable;
use pnet::datalink::{self, NetworkInterface};
use pnet::ipnetwork::{IpNetwork, Ipv4Network};

use super::settings::{NetworkSettings, leaves_loopback};

pub struct Interface {
    /// What the operating system says about the interface.
    pub system: NetworkInterface,
    /// The address to use, and its subnet.
    subnet: Option<Ipv4Network>,
}

impl Interface {
    /// Finds an interface by its name or by one of its addresses.
    pub fn find(wanted: &str) -> anyhow::Result<Self> {
        let wanted = wanted.trim();
        let all = datalink::interfaces();
        let found = match wanted.parse::<Ipv4Addr>() {
            Ok(ip) => all.iter().find_map(|system| {
                let owns =
                    |net: &Ipv4Network| net.ip() == ip || system.is_loopback() && net.contains(ip);
                let subnet = Ipv4Network::new(ip, subnets(system).find(owns)?.prefix()).ok();
                Some((system, subnet))
            }),
            Err(_) => (all.iter().find(|system| system.name == wanted))
                .or_else(|| {
                    all.iter()
                        .find(|system| system.name.eq_ignore_ascii_case(wanted))
                })
                .map(|system| (system, subnets(system).next())),
        };
        let Some((system, subnet)) = found else {
            let describe = |system: &NetworkInterface| match subnets(system).next() {
                Some(subnet) => format!("{} ({})", system.name, subnet.ip()),
                None => system.name.clone(),
            };
            let known = all.iter().map(describe).collect::<Vec<_>>().join(", ");
            bail!(
                "there is no interface \"{}\"; this machine has {}",
                printable(wanted),
                printable(&known)
            );
        };
        Ok(Self {
            system: system.clone(),
            subnet,
        })
    }

    /// The name of the first interface that could be on a LAN.
    pub fn likely_lan() -> Option<String> {
        let usable = |system: &NetworkInterface| {
            system.is_up() && !system.is_loopback() && subnets(system).next().is_some()
        };
        datalink::interfaces()
            .into_iter()
            .find(usable)
            .map(|system| system.name)
    }

    pub fn name(&self) -> &str {
        &self.system.name
    }

    pub fn is_loopback(&self) -> bool {
        self.system.is_loopback()
    }

    pub fn subnet(&self) -> anyhow::Result<Ipv4Network> {
        self.subnet
            .with_context(|| format!("interface {} has no IPv4 address; is it up?", self.name()))
    }

    /// Where the settings say to send.
    pub fn destinations(&self, settings: &NetworkSettings) -> anyhow::Result<Vec<SocketAddrV4>> {
        let port = settings.destination_port();
        let mut destinations = Vec::new();
        for target in &settings.address {
            let destination = target.resolve(port)?;
            if let Some(cause) = leaves_loopback(*destination.ip()).filter(|_| self.is_loopback()) {
                bail!("cannot send to {}: {cause}", target.host);
            }
            if !destinations.contains(&destination) {
                destinations.push(destination);
            }
        }
        if destinations.is_empty() {
            let subnet = self.subnet()?;
            if subnet.prefix() > 30 {
                bail!(
                    "interface {} ({subnet}) has no broadcast address; set address to a host or a multicast group",
                    self.name()
                );
            }
            destinations.push(SocketAddrV4::new(subnet.broadcast(), port));
        }
        Ok(destinations)
    }
}

fn subnets(system: &NetworkInterface) -> impl Iterator<Item = Ipv4Network> {
    system.ips.iter().filter_map(|network| match network {
        IpNetwork::V4(network) => Some(*network),
        IpNetwork::V6(_) => None,
    })
}
