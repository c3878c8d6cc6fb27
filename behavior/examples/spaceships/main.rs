//! A space game on the behaviour engine alone. A net steers the miner, rules and plans make it
//! mine and trade, and the corsairs' three-gene strategies evolve.
//!
//! `cargo run --example spaceships`

mod space;

use std::error::Error;
use std::ops::Range;

use cgf_behavior::{Agent, Gene, Library, Net, Population, Sample, Source, Value};
use space::{Point, SIGHT, Space, length, scaled};

type Outcome<T> = Result<T, Box<dyn Error>>;

/// Games that neither the net nor evolution ever sees.
const TEST_SEEDS: Range<u64> = 1_000..1_020;
const GAME_S: u64 = 400;
const GENERATIONS: u64 = 8;

fn library(pilot: &Net) -> Outcome<Library> {
    let sources = [
        Source::new("ships.toml", include_str!("ships.toml")),
        Source::new("pilot.toml", &pilot.to_toml("pilot")),
    ];
    Ok(Library::load(space::vocabulary(), &sources)?)
}

/// Examples of good steering: a push away from a rock that is near, and round one that is ahead.
fn lessons() -> Vec<Sample> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut direction = || <Point>::from((random.f64() * std::f64::consts::TAU).sin_cos());
    let lesson = |index| {
        let (way, rock) = (
            direction(),
            scaled(direction(), 2.0 + (SIGHT - 2.0) * f64::from(index) / 4e3),
        );
        let (toward, fear) = (scaled(rock, 1.0), (2.5 - length(rock) / 4.0).max(0.0));
        let ahead = (way[0] * toward[0] + way[1] * toward[1]).max(0.0);
        let aside = [toward[1] * ahead, -toward[0] * ahead];
        let push = [0, 1].map(|it| fear * (aside[it] - toward[it]));
        Sample {
            inputs: [way, rock].concat(),
            outputs: push.to_vec(),
        }
    };
    (0..4_000).map(lesson).collect()
}

/// Plays one game, with a corsair of these genes if there are any.
fn game(library: &Library, genes: Option<&[f64]>, seed: u64) -> Outcome<Space> {
    let mut agents = [Agent::default(), Agent::default()];
    agents[0].start(library, &library.call("miner", &[])?)?;
    if let Some(genes) = genes {
        let parameters = library.behavior("corsair")?.parameters().iter().zip(genes);
        let arguments: Vec<_> = parameters
            .map(|(it, gene)| (it.name(), Value::from(*gene == 1.0)))
            .collect();
        agents[1].start(library, &library.call("corsair", &arguments)?)?;
    }
    let mut space = Space::new(seed);
    space.play(library, &mut agents, GAME_S)?;
    Ok(space)
}

/// The rocks that the miner hits in the test games, and the loads that it trades.
fn hits_and_trades(pilot: &Net) -> Outcome<[u32; 2]> {
    let (library, mut totals) = (library(pilot)?, [0, 0]);
    for seed in TEST_SEEDS {
        let [miner, _] = game(&library, None, seed)?.ships;
        totals = [totals[0] + miner.hits, totals[1] + miner.trades];
    }
    Ok(totals)
}

/// Each corsair's energy at the end of a game.
fn fitness(library: &Library, corsairs: &Population, seed: u64) -> Outcome<Vec<f64>> {
    let members = corsairs.members().iter();
    members
        .map(|genes| Ok(game(library, Some(genes), seed)?.ships[1].energy))
        .collect()
}

fn mean_test_fitness(library: &Library, corsairs: &Population) -> Outcome<f64> {
    let mut scores = Vec::new();
    for seed in TEST_SEEDS {
        scores.extend(fitness(library, corsairs, seed)?);
    }
    Ok(scores.iter().sum::<f64>() / scores.len() as f64)
}

/// Each figure before learning, then after.
struct Results {
    hits_and_trades: [[u32; 2]; 2],
    fitness: [f64; 2],
}

fn learn() -> Outcome<Results> {
    let mut pilot = Net::new(&[4, 24, 2], 1)?;
    let untrained = hits_and_trades(&pilot)?;
    pilot.train(&lessons(), 60, 1)?;

    let library = library(&pilot)?;
    let genes = library.behavior("corsair")?.parameters().iter();
    let mut corsairs = Population::new(
        genes.map(|it| Gene::whole(it.name(), 0, 1)).collect(),
        16,
        1,
    )?;
    let first = mean_test_fitness(&library, &corsairs)?;
    for seed in 0..GENERATIONS {
        corsairs.advance(&fitness(&library, &corsairs, seed)?)?;
    }
    Ok(Results {
        hits_and_trades: [untrained, hits_and_trades(&pilot)?],
        fitness: [first, mean_test_fitness(&library, &corsairs)?],
    })
}

fn main() -> Outcome<()> {
    let Results {
        hits_and_trades,
        fitness: [first, last],
    } = learn()?;
    println!("In {} games that training never saw:", TEST_SEEDS.count());
    for (pilot, [hits, trades]) in ["untrained", "trained"].iter().zip(hits_and_trades) {
        println!("  the {pilot} net hits {hits} rocks and trades {trades} loads");
    }
    println!(
        "  the corsairs' mean energy is {first:.0}, and {last:.0} after {GENERATIONS} generations"
    );
    Ok(())
}

#[test]
fn the_pilot_and_the_corsairs_improve_on_unseen_games() {
    let Results {
        hits_and_trades: [untrained, trained],
        fitness,
    } = learn().unwrap();
    assert!(
        trained[0] < untrained[0] && trained[1] > untrained[1],
        "{untrained:?} {trained:?}"
    );
    assert!(fitness[1] > fitness[0] + 10.0, "{fitness:?}");
}
