//! What a capture is read into.

use std::time::Duration;

use crate::network::Address;

/// One DIS or SIMNET datagram of a capture.
#[derive(Clone, Debug, Default)]
pub struct Datagram {
    /// When it was captured, by the file's own clock.
    pub time: Duration,
    /// Who sent it, if the file says.
    pub source: Option<Address>,
    /// The UDP port that it was sent to, if it came by UDP.
    pub port: Option<u16>,
    /// Whether the capture's snap length took the end off it.
    pub cut: bool,
    /// The PDUs, without the link, IP and UDP headers.
    pub payload: Vec<u8>,
}
