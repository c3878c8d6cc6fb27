//! `import-msdl`: an order of battle in MSDL (SISO-STD-007) as a scenario.

// Each module uses only those above it.
mod xml;

mod location;
mod orbat;
mod symbols;
mod writer;

mod conversion;

use std::path::PathBuf;

use anyhow::{Context, ensure};
use cgf_text::table::Table;
use cgf_text::{Document, printable};

use crate::config::Config;
use crate::exercise::{ScenarioSource, settings};
use crate::storage::files::{read_document, write_whole};
use crate::terminal::{output, render};
use conversion::Conversion;
use symbols::{BUILT_IN, Symbols};
use xml::Element;

#[derive(clap::Args)]
pub struct Args {
    /// The MSDL file
    #[arg(required_unless_present = "print_table")]
    file: Option<PathBuf>,
    /// The scenario to write [default: standard output]
    #[arg(long, short, value_name = "FILE.toml")]
    output: Option<PathBuf>,
    /// Replace that file if it exists
    #[arg(long, requires = "output")]
    force: bool,
    /// Your own table from symbols to templates and types
    #[arg(long, value_name = "FILE.csv")]
    table: Option<PathBuf>,
    /// Print the built-in table, to start your own from
    #[arg(long, exclusive = true)]
    print_table: bool,
    /// The side that is friendly [default: one named like Friendly or Blue, or else the first]
    #[arg(long, value_name = "SIDE")]
    friendly: Option<String>,
    /// Print the report as JSON
    #[arg(long, requires = "output")]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let Some(path) = &args.file else {
        return output::print(BUILT_IN.trim_end());
    };
    let table = match &args.table {
        Some(path) => Table::parse(&path.display().to_string(), &read_document(path)?)?,
        None => Table::parse("the table", &Document::decode("", BUILT_IN.as_bytes())?)?,
    };
    let name = path.display().to_string();
    let root = Element::parse(&name, read_document(path)?.text())?;
    let items = orbat::read(&root, args.friendly.as_deref()).with_context(|| printable(&name))?;
    let conversion = Conversion::of(
        root.text("ScenarioID/name"),
        &items,
        &Symbols::read(&table)?,
    )?;

    let config = Config::default();
    let source = ScenarioSource::built_in("the imported scenario", &conversion.text)?;
    source
        .start(&config, settings(&config))
        .context("the result would not run")?;
    if items.is_empty() {
        tracing::warn!("{} has no units and no equipment", printable(&name));
    }
    let Some(output) = &args.output else {
        for it in &conversion.unmapped {
            tracing::warn!(
                "{}",
                printable(&format!(
                    "{name}:{}: {} is not imported: {}",
                    it.line, it.name, it.reason
                ))
            );
        }
        return output::print(conversion.text.trim_end());
    };
    let differs = output.is_file()
        && std::fs::read(output)
            .is_ok_and(|old| !old.is_empty() && old != conversion.text.as_bytes());
    ensure!(
        args.force || !differs,
        "{} exists and would be lost; add --force to replace it",
        output.display()
    );
    write_whole(output, conversion.text.as_bytes())?;
    match args.json {
        true => output::print_json(&conversion),
        false => output::print(render(&serde_json::to_value(&conversion)?).trim_end()),
    }
}
