//! `evolve`: tunes a behaviour's parameters with the genetic algorithm.

use std::collections::HashMap;
use std::path::PathBuf;

use anyhow::{bail, ensure};
use cgf_behavior::{Gene, Parameter, Population};
use cgf_text::printable;
use serde_json::{Map, json};

use crate::experiments::laboratory::{Laboratory, Trial, TrialArgs};
use crate::experiments::seeds::{RUNS_MAX, Seeds, parse_seeds};
use crate::experiments::statistics::{Estimate, significant};
use crate::experiments::variation::defaults_file;
use crate::storage::files::write_whole;
use crate::storage::overwriting::check_replaceable;
use crate::terminal::output::{self, Exit};
use crate::terminal::render;

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    trial: TrialArgs,
    /// The behaviour to tune
    #[arg(long, value_name = "NAME")]
    behavior: String,
    /// Tune only these [default: all its parameters that have a min and a max]
    #[arg(long, value_name = "NAME,...", value_delimiter = ',')]
    parameters: Vec<String>,
    /// What to make as large as possible, worked out at the end of each run
    #[arg(long, value_name = "EXPRESSION", allow_hyphen_values = true)]
    fitness: String,
    /// How many seeds each candidate is tried on, or which, as in 101..108
    #[arg(long, value_name = "N|A..B", default_value = "8", value_parser = parse_seeds)]
    seeds: Seeds,
    /// How many further seeds the result is judged on
    #[arg(long, value_name = "N", default_value_t = 30, value_parser = clap::value_parser!(u64).range(2..=RUNS_MAX))]
    unseen: u64,
    /// How many candidates a generation has
    #[arg(long, value_name = "N", default_value_t = 20, value_parser = clap::value_parser!(u16).range(2..=10_000))]
    population: u16,
    /// How many generations are tried
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(1..))]
    generations: u16,
    /// The seed of the evolution itself
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// The behaviour file to write, with the best values so far as defaults
    #[arg(long, short, value_name = "FILE.toml")]
    output: PathBuf,
    /// Print the result as JSON
    #[arg(long)]
    json: bool,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let runs = u64::from(args.population) * args.seeds.clone().count() as u64;
    let last = args
        .seeds
        .end()
        .checked_add(args.unseen)
        .filter(|_| runs <= RUNS_MAX);
    let last = last.ok_or(Exit::Usage(format!(
        "a generation has at most {RUNS_MAX} runs, of seeds below 2^64"
    )))?;
    let laboratory = Laboratory::open(&args.trial, vec![args.fitness.clone()])?;
    let (genes, start) = genes(&args, &laboratory)?;
    let tuning = Tuning {
        laboratory,
        behavior: args.behavior.trim().to_lowercase(),
        names: genes.iter().map(|gene| gene.name().to_owned()).collect(),
    };
    check_replaceable(&args.output, &tuning.file(&start, &args.fitness), 3)?;
    let best = evolve(&args, &tuning, genes, &start)?;

    let candidates = [&start[..], &best];
    let scores = tuning.try_out(
        &candidates,
        args.seeds.end() + 1..=last,
        "unseen seeds ".into(),
    )?;
    let estimate = |scores: &[Option<f64>]| {
        Estimate::of(&scores.iter().flatten().copied().collect::<Vec<_>>())
    };
    let pairs = scores[0].iter().zip(&scores[1]);
    let gains: Vec<_> = pairs
        .map(|(before, after)| Some((*after)? - (*before)?))
        .collect();
    let named = |values: &[f64]| {
        tuning
            .names
            .iter()
            .cloned()
            .zip(values.iter().map(|it| json!(it)))
            .collect::<Map<_, _>>()
    };
    let gain = estimate(&gains);
    let missing = gains.iter().filter(|gain| gain.is_none()).count();
    if missing > 0 {
        tracing::warn!(
            "the fitness has no value on {missing} unseen seeds, which the gain leaves out"
        );
    }
    if gain.low.is_none_or(|low| low <= 0.0) {
        tracing::warn!(
            "on unseen seeds, the evolved values are not clearly better than the starting ones"
        );
    }
    let report = json!({
        "start": named(&start), "evolved": named(&best),
        "start_fitness": estimate(&scores[0]), "evolved_fitness": estimate(&scores[1]), "gain": gain,
    });
    match args.json {
        true => output::print_json(&report),
        false => output::print(render(&report).trim_end()),
    }
}

/// The parameters to tune, and the values that they start from.
fn genes(args: &Args, laboratory: &Laboratory) -> anyhow::Result<(Vec<Gene>, Vec<f64>)> {
    let (_, behaviors) = laboratory.original.with(&[])?;
    let behavior = behaviors.library().behavior(args.behavior.trim())?;
    let tunable = |it: &Parameter| {
        let ([min, max], start) = (it.range()?, it.default()?.number().ok()?);
        Some((Gene::real(it.name(), min, max), start))
    };
    let mut genes: Vec<_> = behavior.parameters().iter().filter_map(tunable).collect();
    let is = |name: &str, gene: &Gene| name.trim().eq_ignore_ascii_case(gene.name());
    let name = behavior.name();
    if let Some(other) = args
        .parameters
        .iter()
        .find(|it| genes.iter().all(|gene| !is(it, &gene.0)))
    {
        bail!(
            "`{name}` has no parameter `{}` with a `min`, a `max` and a number as its default",
            printable(other)
        );
    }
    genes.retain(|gene| {
        args.parameters.is_empty() || args.parameters.iter().any(|it| is(it, &gene.0))
    });
    ensure!(
        !genes.is_empty(),
        "`{name}` has no parameter with a `min`, a `max` and a number as its default"
    );
    Ok(genes.into_iter().unzip())
}

/// Returns the fittest values. They are written after each generation, so a signal loses little
/// work.
fn evolve(
    args: &Args,
    tuning: &Tuning,
    genes: Vec<Gene>,
    start: &[f64],
) -> anyhow::Result<Vec<f64>> {
    let mut population = Population::new(genes, args.population.into(), args.seed)?;
    population.include(start)?;
    // Every candidate runs with the same seeds, so a candidate that comes up again has the same
    // fitness.
    let mut known = HashMap::new();
    let key = |member: &[f64]| member.iter().map(|it| it.to_bits()).collect::<Vec<_>>();
    for generation in 1..=args.generations {
        let members = population.members().iter().map(Vec::as_slice);
        let new: Vec<_> = members.filter(|it| !known.contains_key(&key(it))).collect();
        let title = format!("generation {generation}/{} ", args.generations);
        for (member, scores) in new
            .iter()
            .zip(tuning.try_out(&new, args.seeds.clone(), title)?)
        {
            let sum: Option<f64> = scores.iter().copied().sum();
            known.insert(
                key(member),
                sum.map_or(f64::NEG_INFINITY, |sum| sum / scores.len() as f64),
            );
        }
        let fitness: Vec<_> = population
            .members()
            .iter()
            .map(|it| known[&key(it)])
            .collect();
        let best = fitness.iter().copied().fold(f64::NEG_INFINITY, f64::max);
        ensure!(
            best.is_finite(),
            "no candidate's fitness could be worked out on every seed; is an entity that it names gone?"
        );
        ensure!(
            generation > 1 || fitness.iter().any(|it| *it != best),
            "every candidate has the fitness {best}: does the scenario run `{}`, and leave these parameters to their defaults?",
            tuning.behavior
        );
        population.advance(&fitness)?;
        tracing::info!(
            "generation {generation}: the best fitness is {}",
            significant(best)
        );
        write_whole(
            &args.output,
            tuning
                .file(&population.members()[0], &args.fitness)
                .as_bytes(),
        )?;
    }
    Ok(population.members()[0].clone())
}

struct Tuning {
    laboratory: Laboratory,
    behavior: String,
    /// Of the parameters, in the order of a candidate's values.
    names: Vec<String>,
}

impl Tuning {
    /// Each candidate's fitness on each seed.
    fn try_out(
        &self,
        candidates: &[&[f64]],
        seeds: Seeds,
        title: String,
    ) -> anyhow::Result<Vec<Vec<Option<f64>>>> {
        let change = |(name, value): (&String, &f64)| {
            (format!("{}.{name}", self.behavior), format!("{value:?}"))
        };
        let variant = |values: &&[f64]| {
            self.laboratory
                .variant(self.names.iter().zip(*values).map(change).collect())
        };
        let variants = candidates
            .iter()
            .map(variant)
            .collect::<Result<Vec<_>, _>>()?;
        let trials: Vec<_> = variants
            .iter()
            .flat_map(|variant| seeds.clone().map(move |seed| Trial { variant, seed }))
            .collect();
        let mut scores = vec![None; trials.len()];
        self.laboratory.run(&trials, title, |index, outcome| {
            scores[index] = outcome.measures[0];
            Ok(())
        })?;
        Ok(scores.chunks(seeds.count()).map(<[_]>::to_vec).collect())
    }

    fn file(&self, values: &[f64], fitness: &str) -> String {
        let each = self.names.iter().zip(values);
        let defaults =
            defaults_file(each.map(|(name, value)| (&*self.behavior, &**name, (*value).into())));
        format!(
            "# Written by `cgf-node evolve`, for the fitness {}\n{defaults}",
            printable(fitness)
        )
    }
}
