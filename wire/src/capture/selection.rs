//! Telling simulation traffic from whatever else was captured.

use std::collections::HashSet;

use cgf_pdu::{Frame, Frames, Malformed, PduType, Protocol};

use super::datagram::Datagram;
use crate::traffic::Decoder;

/// The port that is registered for DIS.
const DIS_PORT: u16 = 3000;

pub struct Selection {
    /// Everything to these ports is taken, so that malformed datagrams are seen too.
    ports: HashSet<u16>,
    /// Whether a port is added when PDUs are seen on it.
    learns: bool,
    decoder: Decoder,
}

impl Selection {
    /// Takes the given ports, or with none, finds them by content.
    pub fn new(ports: &[u16]) -> Self {
        let learns = ports.is_empty();
        let ports = ports
            .iter()
            .copied()
            .chain(learns.then_some(DIS_PORT))
            .collect();
        Self {
            ports,
            learns,
            decoder: Decoder::default(),
        }
    }

    pub fn takes(&mut self, datagram: &Datagram) -> bool {
        let Some(port) = datagram.port else {
            return true;
        };
        self.ports.contains(&port)
            || self.learns && self.is_simulation(datagram) && self.ports.insert(port)
    }

    /// Shortens a datagram that the snap length cut to the PDUs that are whole.
    pub fn keep_whole_pdus(&self, payload: &mut Vec<u8>) {
        let mut end = 0;
        self.decoder.decode(payload, |received| {
            if let Ok(received) = received {
                end =
                    payload.element_offset(&received.bytes[0]).unwrap_or(0) + received.bytes.len();
            }
        });
        payload.truncate(end);
    }

    /// A strict test, because one mistake would count a whole port's traffic as malformed.
    fn is_simulation(&self, datagram: &Datagram) -> bool {
        let payload = &datagram.payload;
        if Protocol::of(payload) == Some(Protocol::Simnet) {
            let (mut known, mut faults) = (false, false);
            self.decoder.decode(payload, |received| match received {
                Ok(received) => known |= received.pdu.pdu_type() != PduType(0),
                Err(_) => faults = true,
            });
            return known && !faults;
        }
        let mut frames = Frames::new(payload);
        match frames.next() {
            Some(Ok(first)) => {
                is_typical(&first) && (datagram.cut || frames.all(|frame| frame.is_ok()))
            }
            Some(Err(Malformed::LengthBeyondDatagram { .. })) => {
                datagram.cut && payload[2..4] == [1, 1]
            }
            _ => false,
        }
    }
}

/// Whether the type and the family are both standard, or both experimental.
fn is_typical(frame: &Frame<'_>) -> bool {
    let agree = matches!(
        (frame.pdu_type.0, frame.bytes[3]),
        (1..=72, 1..=13) | (129.., 129..)
    );
    agree && frame.decode().is_ok() && (!frame.zero_length || frame.bytes[2..4] == [1, 1])
}
