//! Other simulators' radios. This is for people: nothing in the simulation depends on it.

use cgf_executive::Time;
use cgf_pdu::{RadioId, RadioState, Receiver, Transmitter};

use crate::link::recent::Recent;

/// A radio that stands still may report only once a minute.
const TIMEOUT_S: f64 = 144.0;

/// What has been heard of one radio.
#[derive(Debug, Default)]
pub(crate) struct RemoteRadio {
    /// The sender's address, as `peers` names it.
    pub(crate) source: String,
    pub(crate) transmitter: Option<Tuning>,
    pub(crate) receiver: Option<Receiver>,
    /// How many Signal PDUs it has sent.
    pub(crate) signals: u64,
}

/// The part of a Transmitter PDU that is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Tuning {
    pub(crate) state: RadioState,
    pub(crate) frequency_hz: u64,
    pub(crate) power_dbm: f32,
}

pub(crate) type RemoteRadios = Recent<RadioId, RemoteRadio>;

impl RemoteRadios {
    /// The row of a radio that has just been heard of, unless the table is full.
    pub(in crate::link) fn radio(
        &mut self,
        id: RadioId,
        source: &str,
        now: Time,
    ) -> Option<&mut RemoteRadio> {
        let radio = self.hear(id, now, TIMEOUT_S)?;
        source.clone_into(&mut radio.source);
        Some(radio)
    }
}

impl RemoteRadio {
    pub(in crate::link) fn tune(&mut self, pdu: &Transmitter) {
        self.transmitter = Some(Tuning {
            state: pdu.state,
            frequency_hz: pdu.frequency_hz,
            power_dbm: pdu.power_dbm,
        });
    }
}
