//! `batch`: a scenario over many seeds and values.

use std::collections::HashSet;
use std::fs::{File, TryLockError};
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, bail, ensure};
use cgf_text::printable;
use serde_json::json;

use crate::experiments::comparison::Comparison;
use crate::experiments::laboratory::{COUNTED, Laboratory, Trial, TrialArgs, Variant};
use crate::experiments::report;
use crate::experiments::results::{Results, Run, plain, setup_name};
use crate::experiments::seeds::{RUNS_MAX, Seeds, Shard, parse_seeds};
use crate::storage::files::{folder_of, write_whole};
use crate::storage::overwriting::{keep_apart, keep_distinct};
use crate::terminal::output::{self, Exit};
use crate::terminal::render;

/// The most sets of values. Each is held in memory, ready to run.
const VARIANTS_MAX: usize = 10_000;
/// The measures that every batch has, beside the time and the counts of events.
const SURVIVORS: [(&str, &str); 2] = [
    ("friendly_left", "count(friendly, arena())"),
    ("opposing_left", "count(opposing, arena())"),
];

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    trial: TrialArgs,
    /// How many seeds, or which, as in 101..200
    #[arg(long, value_name = "N|A..B", default_value = "10", value_parser = parse_seeds)]
    seeds: Seeds,
    /// Values for a behaviour's parameter or a scenario's key, as in wander.reach=100,500 or
    /// crowd.T.count=10,20; part them with ; if they hold commas (repeatable)
    #[arg(long, value_name = "KEY=V,V...", value_parser = key_and_values)]
    vary: Vec<(String, Vec<String>)>,
    /// A column for what an expression gives at the end of each run (repeatable)
    #[arg(long, value_name = "NAME=EXPRESSION", value_parser = name_and_code)]
    measure: Vec<(String, String)>,
    /// Run only share I of N
    #[arg(long, value_name = "I/N", default_value = "1/1", value_parser = Shard::parse)]
    shard: Shard,
    /// Write a row for each run; runs that the file already has are not run again
    #[arg(long, short, value_name = "FILE.csv")]
    output: Option<PathBuf>,
    /// Run nothing, and join these files of one batch's shards
    #[arg(long, value_name = "FILE.csv", num_args = 1.., conflicts_with_all = ["scenario", "duration", "until", "seeds", "vary", "measure", "shard", "record"])]
    merge: Vec<PathBuf>,
    /// Also give each set of values' difference from the baseline, seed by seed
    #[arg(long)]
    compare: bool,
    /// A key's value in the baseline [default: the first that --vary gives] (repeatable)
    #[arg(long, value_name = "KEY=V", value_parser = key_and_value)]
    baseline: Vec<(String, String)>,
    /// Write a page with plots of the measures and of their differences
    #[arg(long, value_name = "REPORT.html")]
    report: Option<PathBuf>,
    /// Write a capture of each run in this folder
    #[arg(long, value_name = "DIR")]
    record: Option<PathBuf>,
    /// Print the summary as JSON
    #[arg(long)]
    json: bool,
}

fn key_and_values(text: &str) -> Result<(String, Vec<String>), String> {
    let (key, list) = text.split_once('=').ok_or("expected KEY=VALUE,VALUE...")?;
    let separator = if list.contains(';') { ';' } else { ',' };
    let values: Vec<_> = list.split_terminator(separator).map(plain).collect();
    let distinct: HashSet<_> = values.iter().filter(|it| !it.is_empty()).collect();
    if values.is_empty() || distinct.len() < values.len() || text.contains(char::is_control) {
        return Err(
            "give each value once, and none that is empty or has a control character; end each with `;` if they hold commas".into(),
        );
    }
    Ok((key.trim().to_lowercase(), values))
}

fn key_and_value(text: &str) -> Result<(String, String), String> {
    let (key, value) = text.split_once('=').ok_or("expected KEY=VALUE")?;
    Ok((key.trim().to_lowercase(), plain(value)))
}

fn name_and_code(text: &str) -> Result<(String, String), String> {
    let is_name = |it: &str| !it.is_empty() && it.chars().all(|c| c.is_alphanumeric() || c == '_');
    match text.split_once('=') {
        Some((name, code)) if is_name(name.trim()) && !code.starts_with('=') => {
            Ok((name.trim().to_lowercase(), code.to_owned()))
        }
        _ => Err("expected NAME=EXPRESSION, with a name of letters, digits and _".into()),
    }
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let is_compared = args.compare || !args.baseline.is_empty();
    if args.merge.is_empty() {
        check_baseline(&args, is_compared)?;
    }
    if let Some(report) = &args.report {
        keep_apart(report, args.merge.iter().chain(&args.trial.scenario))?;
        keep_distinct([report].into_iter().chain(&args.output))?;
        let folder = folder_of(report).metadata();
        folder.with_context(|| format!("cannot write {}", report.display()))?;
    }
    let results = match &args.merge[..] {
        [] => run_missing(&args)?,
        [first, others @ ..] => merge(first, others, args.output.as_deref())?,
    };
    // The first value of a key counts, so the user's choices go first.
    let first_values = (args.vary.iter()).map(|(key, values)| (key.clone(), values[0].clone()));
    let wanted: Vec<_> = args.baseline.iter().cloned().chain(first_values).collect();
    let comparison = match Comparison::of(&results, &wanted) {
        Err(error) if is_compared => return Err(error),
        comparison => comparison.ok(),
    };
    let mut summary = results.summary();
    // Events that never happened, and forces that are not there, would only fill the screen.
    let happened = summary.iter().filter(|row| row.estimate.mean != Some(0.0));
    let mut shown: HashSet<_> = happened.map(|row| row.measure).collect();
    shown.extend(args.measure.iter().map(|(name, _)| name.as_str()));
    if let Some(path) = &args.report {
        let title = args.trial.scenario.as_ref().or(args.merge.first());
        let title = title.and_then(|it| it.file_name()).unwrap_or_default();
        let page = report::write(
            &title.to_string_lossy(),
            &results,
            comparison.as_ref(),
            &shown,
        );
        write_whole(path, page.as_bytes())?;
    }
    let comparison = comparison.filter(|_| is_compared);
    let compared = comparison.map(|it| (results.values(it.baseline), it.differences()));
    if args.json {
        return output::print_json(&match compared {
            Some((baseline, differences)) => {
                json!({"summary": summary, "baseline": baseline, "differences": differences})
            }
            None => json!(summary),
        });
    }
    summary.retain(|row| shown.contains(row.measure));
    let mut text = render(&json!(summary));
    if let Some((baseline, mut differences)) = compared {
        differences.retain(|row| shown.contains(row.measure));
        let (baseline, differences) = (render(&baseline.into()), render(&json!(differences)));
        text += &format!("\nDifferences, seed by seed, from the baseline\n{baseline}{differences}");
    }
    output::print(text.trim_end())
}

/// Refuses a comparison that cannot be made, before anything is run.
fn check_baseline(args: &Args, is_compared: bool) -> anyhow::Result<()> {
    ensure!(
        !is_compared || args.vary.iter().any(|(_, values)| values.len() > 1),
        Exit::Usage("a comparison needs two or more values in --vary".into())
    );
    for (key, value) in &args.baseline {
        let mut keys = args.vary.iter();
        let cause = printable(&format!("--baseline: --vary does not give {key}={value}"));
        let is_given = keys.any(|(varied, values)| varied == key && values.contains(value));
        ensure!(is_given, Exit::Usage(cause));
    }
    Ok(())
}

fn merge(first: &Path, others: &[PathBuf], output: Option<&Path>) -> anyhow::Result<Results> {
    let mut results = Results::read(first)?;
    results.sort();
    for path in others {
        let merged = results.merge(Results::read(path)?);
        merged.with_context(|| format!("cannot join {} to {}", path.display(), first.display()))?;
    }
    if let Some(path) = output {
        ResultsFile::open(path, &mut results)?.finish(&results)?;
    }
    Ok(results)
}

/// Makes the runs that the output file lacks, and returns the old and the new results together.
fn run_missing(args: &Args) -> anyhow::Result<Results> {
    let survivors = SURVIVORS.map(|(name, code)| (name.to_owned(), code.to_owned()));
    let (names, codes): (Vec<_>, _) = survivors.iter().chain(&args.measure).cloned().unzip();
    let counted = COUNTED.map(|kind| kind.name());
    let standard = ["time"].into_iter().chain(counted).map(str::to_owned);
    let measures: Vec<_> = standard.chain(names).collect();
    let keys: Vec<_> = args.vary.iter().map(|(key, _)| key.clone()).collect();
    let mut headings = HashSet::from(["seed", "setup"]);
    if let Some(twice) = keys.iter().chain(&measures).find(|it| !headings.insert(it)) {
        bail!(Exit::Usage(format!("there would be two columns `{twice}`")));
    }
    let mut laboratory = Laboratory::open(&args.trial, codes)?;
    let variants = variants(args, &laboratory)?;
    (args.record.iter()).try_for_each(|folder| laboratory.record_in(folder))?;
    let setup = Some(setup_name(laboratory.fingerprint()?));
    let mut results = Results {
        keys,
        measures,
        setup,
        runs: Vec::new(),
    };
    let file = args
        .output
        .as_deref()
        .map(|path| ResultsFile::open(path, &mut results));
    let mut file = file.transpose()?;

    let values = |variant: &Variant| {
        variant
            .changes
            .iter()
            .map(|(_, value)| value.clone())
            .collect::<Vec<_>>()
    };
    let done: HashSet<_> = results
        .runs
        .iter()
        .map(|run| (&run.values, run.seed))
        .collect();
    // The runs go seed by seed, so that an unfinished batch has some runs of every variant.
    let all = args
        .seeds
        .clone()
        .flat_map(|seed| variants.iter().map(move |variant| Trial { variant, seed }));
    // The shards take turns at each variant, as some may be much slower than others.
    let turn =
        |run: usize| run / variants.len() + run % variants.len() * args.seeds.clone().count();
    let ours = all
        .enumerate()
        .filter(|(run, _)| args.shard.holds(turn(*run)))
        .map(|(_, trial)| trial);
    let trials: Vec<_> = ours
        .filter(|trial| !done.contains(&(&values(trial.variant), trial.seed)))
        .collect();
    if !done.is_empty() {
        tracing::info!(
            "{} runs are done already, and {} are left",
            done.len(),
            trials.len()
        );
    }
    laboratory.run(&trials, String::new(), |index, outcome| {
        let standard = [outcome.time].into_iter().chain(outcome.counts).map(Some);
        let Trial { variant, seed } = trials[index];
        let run = Run {
            values: values(variant),
            seed,
            measures: standard.chain(outcome.measures).collect(),
        };
        file.as_mut()
            .map(|file| file.append(&results.line(&run)))
            .transpose()?;
        results.runs.push(run);
        Ok(())
    })?;
    results.sort();
    file.map(|file| file.finish(&results)).transpose()?;
    Ok(results)
}

/// The scenario with each combination of the values.
fn variants(args: &Args, laboratory: &Laboratory) -> anyhow::Result<Vec<Variant>> {
    let count = args.vary.iter().fold(1_usize, |count, (_, values)| {
        count.saturating_mul(values.len())
    });
    ensure!(
        count <= VARIANTS_MAX && count * args.seeds.clone().count() <= RUNS_MAX as usize,
        Exit::Usage(format!(
            "a batch has at most {VARIANTS_MAX} sets of values and {RUNS_MAX} runs"
        ))
    );
    let mut sets = vec![Vec::new()];
    for (key, values) in &args.vary {
        let extend = |set: Vec<_>| {
            values
                .iter()
                .map(move |value| [set.clone(), vec![(key.clone(), value.clone())]].concat())
        };
        sets = sets.into_iter().flat_map(extend).collect();
    }
    sets.into_iter()
        .map(|changes| laboratory.variant(changes))
        .collect()
}

/// The file that rows are added to as runs end, locked against a second batch.
struct ResultsFile<'a> {
    path: &'a Path,
    file: File,
}

impl<'a> ResultsFile<'a> {
    /// Adds the file's runs to `results`, and rewrites the file without any partial row.
    fn open(path: &'a Path, results: &mut Results) -> anyhow::Result<Self> {
        let earlier = Self::lock(path)?;
        if earlier.file.metadata()?.len() > 0 {
            let merged = Results::read(path).and_then(|found| results.merge(found));
            merged.with_context(|| {
                format!(
                    "cannot add to {}; remove it, or name another file",
                    path.display()
                )
            })?;
        }
        earlier.finish(results)?;
        Self::lock(path)
    }

    fn lock(path: &'a Path) -> anyhow::Result<Self> {
        let lock = || {
            ensure!(path.is_file() || !path.exists(), "it is not a regular file");
            let file = File::options().append(true).create(true).open(path)?;
            // Some network file systems have no locks, and must still be usable.
            ensure!(
                !matches!(file.try_lock(), Err(TryLockError::WouldBlock)),
                "another batch is writing it"
            );
            Ok(Self { path, file })
        };
        lock().with_context(|| format!("cannot write {}", path.display()))
    }

    fn append(&mut self, line: &str) -> anyhow::Result<()> {
        let written = self.file.write_all(line.as_bytes());
        written.with_context(|| format!("cannot write {}", self.path.display()))
    }

    fn finish(self, results: &Results) -> anyhow::Result<()> {
        write_whole(self.path, results.text().as_bytes())
    }
}
