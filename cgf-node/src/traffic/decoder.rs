//! Reading datagrams of whichever protocol they turn out to be.

use cgf_pdu::{Codec, EntityId, Header, Malformed, Pdu, Protocol, Received};

use super::frame::SimnetFrame;

pub struct Decoder {
    dis: Codec,
    simnet: Codec,
    pub frame: SimnetFrame,
}

impl Decoder {
    pub fn new(frame: SimnetFrame) -> Self {
        Self {
            dis: Codec::new(Protocol::Dis7),
            simnet: Codec::new(Protocol::Simnet),
            frame,
        }
    }

    pub fn decode(&self, datagram: &[u8], each: impl FnMut(Result<Received<'_>, Malformed>)) {
        self.codec(datagram).decode(datagram, &self.frame, each);
    }

    /// Appends a changed PDU, in the protocol that `original` came in.
    pub fn encode_like(
        &self,
        original: &Received<'_>,
        header: Header,
        pdu: &Pdu<'_>,
        out: &mut Vec<u8>,
    ) -> bool {
        self.codec(original.bytes)
            .encode(header, pdu, &self.frame, out)
    }

    fn codec(&self, bytes: &[u8]) -> &Codec {
        if Protocol::of(bytes) == Some(Protocol::Simnet) {
            &self.simnet
        } else {
            &self.dis
        }
    }
}

impl Default for Decoder {
    fn default() -> Self {
        Self::new(SimnetFrame::default())
    }
}

/// The entity that a PDU describes, or whose action it reports.
pub fn subject(pdu: &Pdu<'_>) -> Option<EntityId> {
    match pdu {
        Pdu::EntityState(state) => Some(state.id),
        Pdu::EntityStateUpdate(update) => Some(update.id),
        Pdu::Fire(fire) => Some(fire.shooter),
        Pdu::Detonation(detonation) => Some(detonation.shooter),
        Pdu::Collision(collision) => Some(collision.issuer),
        _ => None,
    }
}
