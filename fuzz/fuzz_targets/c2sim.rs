//! Any text as C2SIM documents, with a NUL between them: `cargo fuzz run -s none c2sim`.
//!
//! Seed it with a small initialization, a NUL and an order.

#![no_main]
// The program has no library, so its readers are compiled in here, with parts that only it uses.
#![allow(dead_code, unused_imports)]

mod conversion;
#[path = "../../cgf-node/src/orbat/mod.rs"]
mod orbat;

fn import(text: &str) -> anyhow::Result<()> {
    let parse = |text| Ok(("fuzz".to_owned(), orbat::Element::parse("fuzz", text)?));
    let documents = text
        .split('\0')
        .map(parse)
        .collect::<anyhow::Result<Vec<_>>>()?;
    conversion::convert(orbat::c2sim::read(&documents, None)?)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    let _ = import(text);
});
