//! Any bytes as a capture, and as an address or a size: `cargo fuzz run -s none capture`.
//!
//! Seed it with small pcap and pcapng files, and with logs of Open-DIS, text and binary, and of KDIS.

#![no_main]

use std::io::Cursor;
use std::path::Path;

use cgf_text::values::parse_size;
use cgf_wire::capture::{Capture, Part};
use cgf_wire::network::Target;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        let _ = (text.parse::<Target>(), parse_size(text));
    }
    let input = Box::new(Cursor::new(bytes.to_vec()));
    if let Ok(mut capture) = Capture::from_reader(input, Path::new("fuzz"), Part::default()) {
        while let Ok(Some(_)) = capture.read() {}
    }
});
