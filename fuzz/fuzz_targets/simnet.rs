//! Any bytes as a SIMNET datagram: `cargo fuzz run -s none simnet`.

#![no_main]

#[allow(dead_code)]
#[path = "../../pdu/tests/it/invariants.rs"]
mod invariants;

libfuzzer_sys::fuzz_target!(|datagram: &[u8]| {
    invariants::translates(cgf_pdu::Protocol::Simnet, datagram);
});
