//! What `import-msdl` and `import-c2sim` share: their options, and writing the result.

use std::path::{Path, PathBuf};

use anyhow::{Context, ensure};
use cgf_sim::Behaviors;
use cgf_text::{Document, printable};

use crate::config::Config;
use crate::exercise::{ScenarioSource, settings};
use crate::orbat::{BUILT_IN, Conversion, Element, Orbat, Symbols};
use crate::storage::files::{read_document, read_xml, spare_stored, write_whole};
use crate::storage::overwriting::keep_apart;
use crate::terminal::output::{self, Exit};

#[derive(clap::Args)]
pub struct ImportArgs {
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
    /// The side that is friendly [default: one named like Friendly, Blue or NATO, or else the first]
    #[arg(long, value_name = "SIDE")]
    friendly: Option<String>,
    /// Print the report as JSON
    #[arg(long, requires = "output")]
    json: bool,
}

impl ImportArgs {
    /// `read` is a format's reader. It takes each document with its file's name, and the friendly side.
    pub fn import(
        &self,
        files: &[PathBuf],
        read: impl Fn(&[(String, Element)], Option<&str>) -> anyhow::Result<Orbat>,
    ) -> anyhow::Result<()> {
        if self.print_table {
            return output::print(BUILT_IN.trim_end());
        }
        let symbols = Symbols::read(&match &self.table {
            Some(path) => read_document(path)?,
            None => Document::decode("the table", BUILT_IN.as_bytes())?,
        })?;
        let documents = read_all(files)?;
        let orbat = read(&documents, self.friendly.as_deref())?;
        let missions_path = self
            .output
            .as_ref()
            .map(|it| it.with_extension("tasks.toml"));
        let missions_name = missions_path.as_deref().map(name_of).unwrap_or_default();
        let conversion = Conversion::of(orbat, &symbols, &missions_name)
            .with_context(|| printable(&files[0].display().to_string()))?;
        check(&conversion).context("the result would not run")?;

        let Some((output, missions_path)) = self.output.as_ref().zip(missions_path) else {
            let needs_file =
                "orders become a second file beside the scenario, so name the scenario with -o";
            ensure!(
                conversion.missions.is_none(),
                Exit::Usage(needs_file.into())
            );
            conversion
                .unmapped
                .iter()
                .for_each(|it| tracing::warn!("not imported: {it}"));
            conversion
                .notes
                .iter()
                .for_each(|it| tracing::warn!("{it}"));
            return output::print(conversion.scenario.trim_end());
        };
        let missions = conversion
            .missions
            .as_ref()
            .map(|text| (&missions_path, text));
        let outputs = || missions.into_iter().chain([(output, &conversion.scenario)]);
        for (path, text) in outputs() {
            keep_apart(path, files.iter().chain(&self.table))?;
            self.check_replaceable(path, text)?;
        }
        outputs().try_for_each(|(path, text)| write_whole(path, text.as_bytes()))?;
        match self.json {
            true => output::print_json(&conversion),
            false => output::print(report(&conversion)),
        }
    }

    fn check_replaceable(&self, path: &Path, text: &str) -> anyhow::Result<()> {
        let cannot_write = || format!("cannot write {}", path.display());
        ensure!(
            path.is_file() || !path.exists(),
            "{}: it is not a regular file",
            cannot_write()
        );
        spare_stored(path).with_context(cannot_write)?;
        let differs =
            std::fs::read(path).is_ok_and(|old| !old.is_empty() && old != text.as_bytes());
        ensure!(
            self.force || !differs,
            "{} exists and would be lost; add --force to replace it",
            path.display()
        );
        Ok(())
    }
}

fn name_of(path: &Path) -> String {
    path.file_name().unwrap_or_default().display().to_string()
}

fn read_all(files: &[PathBuf]) -> anyhow::Result<Vec<(String, Element)>> {
    let (mut documents, mut bytes) = (Vec::new(), 0);
    for path in files {
        let document = read_xml(path)?;
        bytes += document.text().len();
        ensure!(
            bytes <= Document::BYTES_MAX,
            "the files together are larger than the limit of 64 MiB"
        );
        documents.push((
            name_of(path),
            Element::parse(document.name(), document.text())?,
        ));
    }
    Ok(documents)
}

/// Starts the scenario, as `check` does.
fn check(conversion: &Conversion) -> anyhow::Result<()> {
    let source = ScenarioSource::built_in("the imported scenario", &conversion.scenario)?;
    let (config, mut scenario) = (Config::default(), source.parse()?);
    let missions = conversion
        .missions
        .iter()
        .map(|it| Document::decode("its tasks", it.as_bytes()));
    scenario.set_behaviors(Behaviors::check(
        &missions.collect::<Result<Vec<_>, _>>()?,
        &scenario,
    )?);
    let terrain = source.terrain(&scenario, Default::default())?;
    let simulation = cgf_sim::Simulation::new(scenario, terrain, settings(&config));
    Ok(simulation
        .map(drop)
        .map_err(|error| source.document().locate(&error))?)
}

fn report(conversion: &Conversion) -> String {
    let Conversion {
        units,
        entities,
        headquarters,
        areas,
        tasks,
        ..
    } = conversion;
    let mut text = format!(
        "units: {units}\nentities: {entities}\nheadquarters: {headquarters}\nareas: {areas}\ntasks: {tasks}"
    );
    for (label, remarks) in [
        ("unmapped", &conversion.unmapped),
        ("notes", &conversion.notes),
    ] {
        if !remarks.is_empty() {
            text += &format!("\n{label}:");
            text.extend(remarks.iter().map(|it| format!("\n  - {it}")));
        }
    }
    text
}
