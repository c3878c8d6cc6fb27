//! One datagram, as it is read from a capture.

use std::time::Duration;

use crate::network::Address;

/// One DIS or SIMNET datagram of a capture.
#[derive(Clone, Debug, Default)]
pub struct Datagram {
    /// When the datagram was captured, by the file's own clock.
    pub time: Duration,
    /// The sender, if the file gives it.
    pub source: Option<Address>,
    /// The destination port, if the datagram came by UDP.
    pub port: Option<u16>,
    /// Whether the capture's snap length cut the datagram short.
    pub cut: bool,
    /// The PDUs, without the link, IP and UDP headers.
    pub payload: Vec<u8>,
}
