//! Any text as a position: `cargo fuzz run -s none position`.
//!
//! Seed it with the forms that `docs/console.md` lists.

#![no_main]

use cgf_terrain::Position;

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(position) = text.parse::<Position>() {
        assert_eq!(position.to_string().parse(), Ok(position));
    }
    let _ = Position::leading(text.split_whitespace());
});
