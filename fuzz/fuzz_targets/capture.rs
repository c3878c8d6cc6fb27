//! Any bytes as a capture, and as an address or a size: `cargo fuzz run -s none capture`.
//!
//! Seed it with small pcap, pcapng and `.dislog` files.

#![no_main]
// The program has no library, so its readers are compiled in here, with parts that only it uses.
#![allow(dead_code, unused_imports)]

#[path = "../../cgf-node/src/capture/container.rs"]
mod container;
#[path = "../../cgf-node/src/capture/datagram.rs"]
mod datagram;
#[path = "../../cgf-node/src/capture/dislog.rs"]
mod dislog;
#[path = "../../cgf-node/src/capture/fragments.rs"]
mod fragments;
#[path = "../../cgf-node/src/capture/layers.rs"]
mod layers;
#[path = "../../cgf-node/src/network/mod.rs"]
mod network;
#[path = "../../cgf-node/src/size.rs"]
mod size;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    if let Ok(text) = str::from_utf8(bytes) {
        let _ = (text.parse::<network::Target>(), size::parse(text));
    }
    let input = Box::new(std::io::Cursor::new(bytes.to_vec()));
    let Ok(mut container) = container::Container::open(input) else {
        return;
    };
    let (mut record, mut datagram) = Default::default();
    let mut layers = layers::Layers::default();
    while let Ok(true) = container.read(&mut record) {
        if let Some(link) = record.link {
            layers.unwrap(link, &record.bytes, &mut datagram);
        }
    }
});
