//! The fields of the radio PDUs.

use cgf_pdu::{ContactReport, RadioId, Receiver, Signal, Transmitter};
use serde_json::{Value, json};

use super::fields::place_if_plausible;

pub fn transmitter(transmitter: &Transmitter<'_>) -> Vec<Value> {
    vec![
        named(transmitter.radio),
        json!({
            "radio_type": transmitter.radio_type,
            "state": transmitter.state.word("transmitting"),
            "frequency": transmitter.frequency_hz,
            "bandwidth": transmitter.bandwidth_hz,
            "power": transmitter.power_dbm,
            "modulation": transmitter.modulation.major,
            "system": transmitter.modulation.system,
            "crypto": transmitter.crypto_system,
        }),
        place_if_plausible(transmitter.antenna_m),
    ]
}

pub fn signal(signal: &Signal<'_>) -> Vec<Value> {
    let report = ContactReport::read(signal).ok().flatten();
    vec![
        named(signal.radio),
        json!({
            "class": signal.class(),
            "encoding": signal.encoding & 0x3FFF,
            "data_link": signal.data_link,
            "sample_rate": signal.sample_rate,
            "samples": signal.samples,
            "bits": signal.length_bits,
        }),
        report.map_or(Value::Null, |(report, contacts)| {
            let ids: Vec<_> = contacts.map(|contact| contact.id).collect();
            json!({ "net": String::from_utf8_lossy(report.net), "contacts": ids })
        }),
    ]
}

pub fn receiver(receiver: &Receiver) -> Vec<Value> {
    vec![
        named(receiver.radio),
        json!({
            "state": receiver.state_word(),
            "power": receiver.power_dbm,
            "transmitter": receiver.transmitter.entity,
            "transmitter_radio": receiver.transmitter.number,
        }),
    ]
}

fn named(radio: RadioId) -> Value {
    json!({ "id": radio.entity, "radio": radio.number })
}
