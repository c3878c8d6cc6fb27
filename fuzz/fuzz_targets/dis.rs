//! Any bytes as a DIS datagram: `cargo fuzz run -s none dis`.

#![no_main]

#[path = "../../pdu/tests/it/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|datagram: &[u8]| {
    invariants::reencodes(datagram);
    invariants::translates(cgf_pdu::Protocol::Dis7, datagram);
});
