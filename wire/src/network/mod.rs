//! The network manager: one place on one LAN, by UDP or by raw Ethernet.

mod address;
mod interface;
mod linux;
mod llc;
mod settings;
mod udp;

use std::fmt;
use std::io::{self, ErrorKind};

use anyhow::Context;
use serde::Serialize;
use tokio::io::Interest;
use tokio::net::UdpSocket;

pub use address::{Address, Target};
pub(crate) use llc::simnet_payload;
pub use settings::{NetworkSettings, Timestamps, Transport};

use interface::Interface;
use linux::Ethernet;
use udp::Udp;

/// A buffer of this size holds any datagram.
pub const DATAGRAM_BYTES_MAX: usize = 65_536;

/// What has passed through a [`Network`].
#[derive(Clone, Debug, Default, Serialize)]
pub struct Counters {
    /// Datagrams that the system accepted, once for each destination.
    pub sent: u64,
    /// Datagrams from others.
    pub received: u64,
    /// Our own datagrams that came back, and were dropped.
    pub echoes: u64,
    /// Datagrams that the system refused.
    pub send_errors: u64,
    /// Why the system last refused a datagram.
    pub last_send_error: Option<String>,
    /// Whether the latest datagram was refused.
    pub failing: bool,
}

enum Link {
    Udp(Udp),
    Ethernet(Ethernet),
}

/// The open sockets. Nothing that happens to the link after they are open is fatal.
pub struct Network {
    link: Link,
    /// The receiving socket again, for the runtime to watch. Only its readiness is used, so it
    /// need not really be UDP.
    watched: UdpSocket,
    interface: Interface,
    /// Where our datagrams come from.
    source: Address,
    /// Where we listen.
    local: Address,
    /// Where each datagram goes; never empty.
    destinations: Vec<Address>,
    /// The protocol and the exercise, for the description.
    content: String,
    counters: Counters,
    /// When a failure to send was last logged.
    warned: Option<std::time::Instant>,
    /// Whether a warning has been logged and its recovery has not.
    recovery_unreported: bool,
}

impl Network {
    /// Opens the sockets. It must be called inside a current-thread runtime.
    pub fn open(settings: &NetworkSettings) -> anyhow::Result<Self> {
        let interface = Interface::find(&settings.interface)?;
        let (link, receiver, source, local, destinations) = match settings.transport {
            Transport::Udp => {
                let targets = interface.destinations(settings)?;
                let udp = Udp::open(&interface, settings, &targets)?;
                let (receiver, source) = (udp.watch()?, udp.source());
                let local = Address::Ip((source.ip(), udp.port()?).into());
                let targets = targets.into_iter().map(|target| Address::Ip(target.into()));
                (
                    Link::Udp(udp),
                    receiver,
                    Address::Ip(source),
                    local,
                    targets.collect(),
                )
            }
            Transport::Ethernet => {
                let ethernet = Ethernet::open(&interface, settings.receive_buffer)?;
                let (receiver, source) = (ethernet.watch()?, Address::Mac(ethernet.source()));
                (
                    Link::Ethernet(ethernet),
                    receiver,
                    source,
                    source,
                    vec![Address::MAC_BROADCAST],
                )
            }
        };
        Ok(Self {
            link,
            watched: UdpSocket::from_std(receiver.into()).context("cannot watch the socket")?,
            interface,
            source,
            local,
            destinations,
            content: format!("{}, exercise {},", settings.protocol, settings.exercise),
            counters: Counters::default(),
            warned: None,
            recovery_unreported: false,
        })
    }

    /// Waits until [`receive`](Self::receive) may have something. It can be cancelled safely.
    pub async fn readable(&self) {
        if matches!(&self.link, Link::Udp(udp) if udp.has_read_ahead()) {
            return;
        }
        // This fails only while the runtime shuts down, when nothing more will arrive.
        if self.watched.readable().await.is_err() {
            std::future::pending().await
        }
    }

    /// The length and source of the next datagram from someone else, if one is waiting.
    pub fn receive(&mut self, buffer: &mut [u8]) -> Option<(usize, Address)> {
        loop {
            let arrival = match &mut self.link {
                Link::Udp(udp) => udp.receive(buffer),
                Link::Ethernet(ethernet) => ethernet.receive(buffer),
            };
            match arrival {
                // On Ethernet nothing comes back, and other programs here share our address.
                Ok((_, source @ Address::Ip(_))) if source == self.source => {
                    self.counters.echoes += 1
                }
                Ok(arrival) => {
                    self.counters.received += 1;
                    return Some(arrival);
                }
                Err(error) if error.kind() == ErrorKind::WouldBlock => {
                    let _ = self
                        .watched
                        .try_io(Interest::READABLE, || Err::<(), _>(error));
                    return None;
                }
                // Such an error, from a link going down, is reported once and then cleared.
                Err(error) => {
                    tracing::debug!("cannot receive on {}: {error}", self.interface.name());
                    return None;
                }
            }
        }
    }

    /// Sends a datagram to every destination. A failure is counted and logged.
    pub fn send(&mut self, datagram: &[u8]) {
        let mut failure = None;
        for &destination in &self.destinations {
            let result = match (&mut self.link, destination) {
                (Link::Udp(udp), Address::Ip(to)) => udp.send(datagram, to, !self.counters.failing),
                (Link::Ethernet(ethernet), Address::Mac(to)) => ethernet.send(datagram, to),
                _ => unreachable!("the destinations were made for this link"),
            };
            match result {
                Ok(()) => self.counters.sent += 1,
                Err(error) => {
                    self.counters.send_errors += 1;
                    failure = Some((destination, error));
                }
            }
        }
        self.note(failure);
    }

    fn note(&mut self, failure: Option<(Address, io::Error)>) {
        self.counters.failing = failure.is_some();
        let name = self.interface.name();
        if let Some((destination, error)) = failure {
            let message = format!("cannot send to {destination} on {name}: {error}");
            if self
                .warned
                .is_none_or(|time| time.elapsed().as_secs() >= 10)
            {
                tracing::warn!("{message}");
                self.warned = Some(std::time::Instant::now());
                self.recovery_unreported = true;
            }
            self.counters.last_send_error = Some(message);
        } else if std::mem::take(&mut self.recovery_unreported) {
            tracing::info!("sending on {name} works again");
        }
    }

    /// What has been sent and received so far.
    pub fn counters(&self) -> &Counters {
        &self.counters
    }

    /// How many datagrams the system threw away because we did not read them in time. This
    /// makes a system call, so do not ask after every datagram.
    pub fn overflows(&self) -> u64 {
        match &self.link {
            Link::Udp(udp) => udp.overflows(),
            Link::Ethernet(ethernet) => ethernet.overflows(),
        }
    }

    /// Where our datagrams come from.
    pub fn source(&self) -> Address {
        self.source
    }

    /// Where we listen: the destination to record for what is received.
    pub fn local(&self) -> Address {
        self.local
    }

    /// Where each datagram goes; never empty.
    pub fn destinations(&self) -> &[Address] {
        &self.destinations
    }

    /// Whether nothing can leave this machine.
    pub fn on_loopback(&self) -> bool {
        self.interface.is_loopback()
    }

    /// The interface's name, and on loopback how to join a LAN.
    pub fn place(&self) -> String {
        let name = self.interface.name();
        if !self.on_loopback() {
            return name.to_owned();
        }
        let example = Interface::likely_lan().unwrap_or_else(|| "NAME".into());
        format!("{name} (this machine only; to join a LAN, add --set network.interface={example})")
    }
}

/// One line that says what is sent, and where.
impl fmt::Display for Network {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let targets: Vec<_> = self.destinations.iter().map(Address::to_string).collect();
        write!(f, "sending {} to {}", self.content, targets.join(", "))?;
        if let Address::Ip(local) = self.local {
            write!(f, " and listening on port {}", local.port())?;
        }
        write!(f, " on {}", self.place())
    }
}
