//! Finding SIMNET data in an Ethernet frame, which may have an LLC/SNAP header.

use cgf_pdu::simnet::{ETHER_TYPE, SNAP_HEADER};

/// A type field up to this value is the length of an IEEE 802.3 frame.
pub const LENGTH_MAX: u16 = 1500;

/// The SIMNET data in what follows a frame's type field: Ethernet II, or LLC/SNAP.
pub fn simnet_payload(ether_type: u16, payload: &[u8]) -> Option<&[u8]> {
    match ether_type {
        ETHER_TYPE => Some(payload),
        length @ ..=LENGTH_MAX => payload
            .get(..length.into())
            .unwrap_or(payload)
            .strip_prefix(&SNAP_HEADER),
        _ => None,
    }
}
