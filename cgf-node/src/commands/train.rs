//! `train`: fits a net to the rows of CSV files.

use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use cgf_behavior::{Net, Sample};
use cgf_sim::{Behaviors, Scenario};
use cgf_text::table::{Row, Table, unguarded};
use cgf_text::{Document, parse_duration, printable};
use indicatif::{ProgressBar, ProgressFinish};
use serde_json::json;

use crate::experiments::statistics::significant;
use crate::storage::files::{read_document, write_whole};
use crate::storage::overwriting::check_replaceable;
use crate::terminal::{output, render};

/// One sample in so many is kept out of the training, to judge the net by.
const HELD_OUT: usize = 5;
/// By default, about so many samples are shown to the net in all.
const SHOWINGS: usize = 500_000;

#[derive(clap::Args)]
pub struct Args {
    /// CSV files with a header, such as those of `batch` and `--truth`
    #[arg(required = true)]
    files: Vec<PathBuf>,
    /// The columns that the net takes
    #[arg(
        long,
        value_name = "COLUMN,...",
        value_delimiter = ',',
        required = true
    )]
    inputs: Vec<String>,
    /// The columns that it gives
    #[arg(
        long,
        value_name = "COLUMN,...",
        value_delimiter = ',',
        required = true
    )]
    outputs: Vec<String>,
    /// For recorded runs: give how much each output changes for the same entity in this time
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    ahead: Option<Duration>,
    /// For recorded runs: use only the entities whose names start so
    #[arg(long, value_name = "PREFIX")]
    entities: Option<String>,
    /// The nodes in each hidden layer
    #[arg(
        long,
        value_name = "N,...",
        value_delimiter = ',',
        default_value = "12"
    )]
    hidden: Vec<usize>,
    /// How often to go over the samples [default: as suits their number]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    passes: Option<u32>,
    /// Decides the first weights, and the samples that are held out
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// What behaviours call the net [default: the output file's name]
    #[arg(long)]
    name: Option<String>,
    /// The behaviour file to write
    #[arg(long, short, value_name = "FILE.toml")]
    output: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let layers = [
        &[args.inputs.len()],
        &args.hidden[..],
        &[args.outputs.len()],
    ]
    .concat();
    let mut net = Net::new(&layers, args.seed)?;
    let untrained = file(&args, &net)
        .context("cannot write a net of that name and size; give another --name")?;
    check_replaceable(&args.output, &untrained, 2)?;

    let headings: Vec<_> = args
        .inputs
        .iter()
        .chain(&args.outputs)
        .map(String::as_str)
        .collect();
    let (mut samples, mut rows) = (Vec::new(), 0);
    for path in &args.files {
        let table = Table::parse(
            &path.display().to_string(),
            &read_document(path)?,
            &headings,
        )?;
        rows += table.rows.len();
        samples.extend(samples_of(&table, &args)?);
    }
    ensure!(
        !samples.is_empty(),
        "no row has all those columns filled, and any later row that --ahead needs"
    );
    fastrand::Rng::with_seed(args.seed).shuffle(&mut samples);
    // A handful of rows, such as a truth table, is all needed.
    let held = if samples.len() < 4 * HELD_OUT {
        0
    } else {
        samples.len() / HELD_OUT
    };
    let (unseen, seen) = samples.split_at(held);

    let spinner = ProgressBar::new_spinner()
        .with_message("training")
        .with_finish(ProgressFinish::AndClear);
    spinner.enable_steady_tick(Duration::from_millis(100));
    let passes = args
        .passes
        .map_or((SHOWINGS / seen.len()).clamp(10, 10_000), |it| it as usize);
    let error = net.train(seen, passes, args.seed)?;
    drop(spinner);
    write_whole(&args.output, file(&args, &net)?.as_bytes())?;

    let report = json!({
        "samples": seen.len(), "held_out": held, "unused_rows": rows - samples.len(), "passes": passes,
        "error": significant(error), "held_out_error": net.error(unseen).ok().map(significant),
        "error_of_the_mean": significant(error_of_the_mean(seen, if held > 0 { unseen } else { seen })),
    });
    match args.json {
        true => output::print_json(&report),
        false => output::print(render(&report).trim_end()),
    }
}

/// The net as a behaviour file, which a node is sure to load.
fn file(args: &Args, net: &Net) -> anyhow::Result<String> {
    let stem = || {
        args.output
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .replace('-', "_")
    };
    let name = args.name.clone().unwrap_or_else(stem);
    let change = args
        .ahead
        .map(|it| format!("the change in {} s of ", it.as_secs_f64()));
    let (inputs, outputs) = (args.inputs.join(", "), args.outputs.join(", "));
    let about = format!(
        "{name}({inputs}) gives {}{outputs}",
        change.unwrap_or_default()
    );
    let text = format!(
        "# Written by `cgf-node train`: {}.\n{}",
        printable(&about),
        net.to_toml(&name)
    );
    let document = Document::decode(&args.output.display().to_string(), text.as_bytes())?;
    Behaviors::check(&[document], &Scenario::default())?;
    Ok(text)
}

/// Makes a sample from each row that has every value that a sample needs.
fn samples_of(table: &Table, args: &Args) -> anyhow::Result<Vec<Sample>> {
    let columns = |names: &[String]| {
        names
            .iter()
            .map(|it| table.column(it))
            .collect::<Result<Vec<_>, _>>()
    };
    let (inputs, outputs) = (columns(&args.inputs)?, columns(&args.outputs)?);
    let numbers = |row: &Row, columns: &[usize]| -> anyhow::Result<Option<Vec<f64>>> {
        columns
            .iter()
            .map(|&column| table.number(row, column))
            .collect()
    };
    let mut rows: Vec<_> = table.rows.iter().collect();
    if let Some(prefix) = &args.entities {
        let (name, prefix) = (table.column("name")?, prefix.to_lowercase());
        rows.retain(|row| {
            unguarded(row.text(name))
                .to_lowercase()
                .starts_with(&prefix)
        });
    }
    let later = args
        .ahead
        .map(|span| later_rows(table, &rows, span))
        .transpose()?;
    let mut samples = Vec::new();
    for (index, row) in rows.iter().enumerate() {
        let mut wanted = numbers(row, &outputs)?;
        if let Some(later) = &later {
            let then = later[index]
                .map(|row| numbers(row, &outputs))
                .transpose()?
                .flatten();
            wanted = then
                .zip(wanted)
                .map(|(then, now)| then.iter().zip(now).map(|(a, b)| a - b).collect());
        }
        let both = numbers(row, &inputs)?.zip(wanted);
        samples.extend(both.map(|(inputs, outputs)| Sample { inputs, outputs }));
    }
    Ok(samples)
}

/// For each row of a recorded run, finds the row of the same entity a given time later.
fn later_rows<'a>(
    table: &Table,
    rows: &[&'a Row],
    span: Duration,
) -> anyhow::Result<Vec<Option<&'a Row>>> {
    let (name, time) = (table.column("name")?, table.column("time")?);
    let mut moments = Vec::new();
    for row in rows {
        let seconds = table.number(row, time)?;
        moments.push(seconds.map(|it| (row.text(name), (it * 1e6).round() as i128)));
    }
    let by_moment: HashMap<_, _> = moments.iter().zip(rows).collect();
    let later = |&(name, micros): &(&'a str, i128)| {
        let moment = Some((name, micros.saturating_add(span.as_micros() as i128)));
        by_moment.get(&moment).map(|row| **row)
    };
    Ok(moments
        .iter()
        .map(|it| it.as_ref().and_then(later))
        .collect())
}

/// The error of always giving the mean of the `seen` outputs: what a net has to beat.
fn error_of_the_mean(seen: &[Sample], judged: &[Sample]) -> f64 {
    let width = seen[0].outputs.len();
    let squares = (0..width).map(|at| {
        let mean = seen.iter().map(|it| it.outputs[at]).sum::<f64>() / seen.len() as f64;
        judged
            .iter()
            .map(|it| (it.outputs[at] - mean).powi(2))
            .sum::<f64>()
    });
    (squares.sum::<f64>() / (judged.len() * width) as f64).sqrt()
}
