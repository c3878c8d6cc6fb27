//! Any bytes as an MSDL file, and as a CSV file: `cargo fuzz run -s none msdl`.
//!
//! Seed it with small MSDL files and with `cgf-node/src/commands/import_msdl/symbols.csv`.

#![no_main]
// The program has no library, so its readers are compiled in here, with parts that only it uses.
#![allow(dead_code)]

#[path = "../../cgf-node/src/commands/import_msdl/conversion.rs"]
mod conversion;
#[path = "../../cgf-node/src/commands/import_msdl/location.rs"]
mod location;
#[path = "../../cgf-node/src/commands/import_msdl/orbat.rs"]
mod orbat;
#[path = "../../cgf-node/src/commands/import_msdl/symbols.rs"]
mod symbols;
#[path = "../../cgf-node/src/commands/import_msdl/writer.rs"]
mod writer;
#[path = "../../cgf-node/src/commands/import_msdl/xml.rs"]
mod xml;

use cgf_sim::Scenario;
use cgf_text::Document;
use cgf_text::table::Table;

use symbols::Symbols;

fn import(document: &Document) -> anyhow::Result<()> {
    let built_in = Document::decode("table", symbols::BUILT_IN.as_bytes())?;
    let symbols = Symbols::read(&Table::parse("table", &built_in)?)?;
    let root = xml::Element::parse("fuzz", document.text())?;
    let items = orbat::read(&root, None)?;
    let conversion = conversion::Conversion::of(root.text("ScenarioID/name"), &items, &symbols)?;
    Scenario::parse(&Document::decode("result", conversion.text.as_bytes())?).unwrap();
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Ok(document) = Document::decode("fuzz", bytes) else {
        return;
    };
    let _ = import(&document);
    if let Ok(table) = Table::parse("fuzz", &document) {
        let _ = Symbols::read(&table);
        for row in &table.rows {
            (0..table.header.len()).for_each(|column| drop(table.number(row, column)));
        }
    }
});
