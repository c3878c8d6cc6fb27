//! Any bytes as an MSDL file, and as a CSV file: `cargo fuzz run -s none msdl`.
//!
//! Seed it with small MSDL files and with `cgf-node/src/orbat/symbols.csv`.

#![no_main]
// The program has no library, so its readers are compiled in here, with parts that only it uses.
#![allow(dead_code, unused_imports)]

mod conversion;
#[path = "../../cgf-node/src/orbat/mod.rs"]
mod orbat;

use cgf_text::Document;
use cgf_text::encoding::xml_as_unicode;
use cgf_text::table::Table;

fn import(document: &Document) -> anyhow::Result<()> {
    let root = orbat::Element::parse("fuzz", document.text())?;
    conversion::convert(orbat::msdl::read("fuzz", &root, None)?)
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(document) = Document::decode("fuzz", &xml_as_unicode(bytes)) else {
        return;
    };
    let _ = (import(&document), orbat::Symbols::read(&document));
    if let Ok(table) = Table::parse("fuzz", &document, &["x"]) {
        for row in &table.rows {
            (0..table.header.len()).for_each(|column| drop(table.number(row, column)));
        }
    }
});
