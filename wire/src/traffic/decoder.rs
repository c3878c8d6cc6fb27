//! Reading datagrams of whichever protocol they turn out to be.

use cgf_pdu::{Body, Codec, EntityId, Header, Malformed, Pdu, Protocol, Received, any_management};

use super::frame::SimnetFrame;

/// Reads DIS and SIMNET alike, and tells them apart by their first byte.
pub struct Decoder {
    dis: Codec,
    simnet: Codec,
    /// Where SIMNET's flat coordinates lie on the earth.
    pub frame: SimnetFrame,
}

impl Decoder {
    /// A decoder that places SIMNET entities in `frame`.
    pub fn new(frame: SimnetFrame) -> Self {
        Self {
            dis: Codec::new(Protocol::Dis7),
            simnet: Codec::new(Protocol::Simnet),
            frame,
        }
    }

    /// Calls `each` for every PDU of a datagram, and for every fault.
    pub fn decode(&self, datagram: &[u8], mut each: impl FnMut(Result<Received<'_>, Malformed>)) {
        self.codec(datagram)
            .decode(datagram, &self.frame, |received| {
                each(received.and_then(Received::checked));
            });
    }

    /// Appends a changed PDU, in the protocol that `original` came in.
    pub fn encode_like(
        &self,
        original: &Received<'_>,
        header: Header,
        body: &Body<'_>,
        out: &mut Vec<u8>,
    ) -> bool {
        self.codec(original.bytes)
            .encode_body(header, body, &self.frame, out)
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

/// The entity or the aggregate that a PDU describes, or whose action it reports.
pub fn subject(pdu: &Pdu<'_>) -> Option<EntityId> {
    match pdu.body().ok()? {
        Body::EntityState(state) => Some(state.id),
        Body::EntityStateUpdate(update) => Some(update.id),
        Body::Fire(fire) => Some(fire.shooter),
        Body::Detonation(detonation) => Some(detonation.shooter),
        Body::Collision(collision) => Some(collision.issuer),
        Body::CollisionElastic(collision) => Some(collision.issuer),
        Body::Transmitter(transmitter) => Some(transmitter.radio.entity),
        Body::Signal(signal) => Some(signal.radio.entity),
        Body::Receiver(receiver) => Some(receiver.radio.entity),
        Body::AggregateState(aggregate) => Some(aggregate.id),
        Body::EnvironmentalProcess(process) => Some(process.id),
        Body::Emission(emission) => Some(emission.emitter),
        Body::Iff(iff) => Some(iff.emitter),
        Body::LinearObject(object) => Some(object.head.id),
        Body::ArealObject(object) => Some(object.head.id),
        Body::ServiceRequest(service)
        | Body::ResupplyReceived(service)
        | Body::ResupplyCancel(service)
        | Body::RepairResponse(service) => Some(service.receiver),
        Body::ResupplyOffer(service) | Body::RepairComplete(service) => Some(service.supplier),
        any_management!() | Body::Other(_) => None,
    }
}
