//! A genetic algorithm. The caller scores each generation, so it can do that on many cores.

use fastrand::Rng;
use serde::{Deserialize, Serialize};

use crate::fault::Fault;

/// The format of a saved population.
const VERSION: u32 = 1;
/// The most members in a population, and the most genes in a member.
const COUNT_MAX: usize = 10_000;
/// How many members compete to be a parent.
const TOURNAMENT: usize = 3;
/// The chance that a child's gene mutates.
const MUTATION_CHANCE: f64 = 0.1;
/// The largest mutation of a real-valued gene, as a share of the gene's range.
const MUTATION_REACH: f64 = 0.3;

/// One number that evolves.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Gene {
    /// The caller's name for it.
    name: String,
    /// Its least value.
    min: f64,
    /// Its greatest value.
    max: f64,
    /// Whether it takes only whole numbers.
    whole: bool,
}

impl Gene {
    /// A gene that takes any value from `min` to `max`.
    pub fn real(name: &str, min: f64, max: f64) -> Self {
        Self {
            name: name.to_owned(),
            min,
            max,
            whole: false,
        }
    }

    /// A gene that takes the whole numbers from `min` to `max`.
    pub fn whole(name: &str, min: i32, max: i32) -> Self {
        Self {
            whole: true,
            ..Self::real(name, min.into(), max.into())
        }
    }

    /// Its name.
    pub fn name(&self) -> &str {
        &self.name
    }

    fn draw(&self, random: &mut Rng) -> f64 {
        let span = self.max - self.min;
        match self.whole {
            true => self.min + (random.f64() * (span + 1.0)).floor(),
            false => self.min + random.f64() * span,
        }
        .min(self.max)
    }

    fn mutate(&self, value: f64, random: &mut Rng) -> f64 {
        if self.whole {
            return self.draw(random);
        }
        let change = (random.f64() - random.f64()) * MUTATION_REACH * (self.max - self.min);
        (value + change).clamp(self.min, self.max)
    }
}

/// One generation of candidates. Serialize a population to save it. A loaded population evolves
/// exactly as the saved one would have.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Generation", into = "Generation")]
pub struct Population(Generation);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Generation {
    /// The version of this format.
    version: u32,
    /// How many generations came before this one.
    number: u32,
    /// The state of the random stream.
    seed: u64,
    /// What the members' numbers mean.
    genes: Vec<Gene>,
    /// The members, each with a value for every gene.
    members: Vec<Vec<f64>>,
}

impl Population {
    /// A first generation of `size` random members.
    pub fn new(genes: Vec<Gene>, size: usize, seed: u64) -> Result<Self, Fault> {
        check_counts(genes.len(), size)?;
        let mut random = Rng::with_seed(seed);
        let member = |_| genes.iter().map(|gene| gene.draw(&mut random)).collect();
        let members = (0..size).map(member).collect();
        Self::try_from(Generation {
            version: VERSION,
            number: 0,
            seed: random.get_seed(),
            genes,
            members,
        })
    }

    /// Replaces the first member with a known candidate, such as the parameters in use.
    pub fn include(&mut self, member: &[f64]) -> Result<(), Fault> {
        check_member(&self.0.genes, member)?;
        self.0.members[0] = member.to_vec();
        Ok(())
    }

    /// The members to score. After [`advance`](Self::advance), the first is the fittest of the
    /// generation before.
    pub fn members(&self) -> &[Vec<f64>] {
        &self.0.members
    }

    /// Breeds the next generation, given each member's fitness: higher is better, and NaN is
    /// worst. The fittest tenth survive. The rest are children of tournament winners, by uniform
    /// crossover and mutation.
    pub fn advance(&mut self, fitness: &[f64]) -> Result<(), Fault> {
        let Generation { genes, members, .. } = &self.0;
        let size = members.len();
        if fitness.len() != size {
            let reason = format!("{size} members need as many scores, not {}", fitness.len());
            return Err(Fault::bad_value(reason));
        }
        let score = |index: usize| fitness[index].max(f64::NEG_INFINITY);
        let mut ranked: Vec<_> = (0..size).collect();
        ranked.sort_by(|&a, &b| score(b).total_cmp(&score(a)));

        let mut random = Rng::with_seed(self.0.seed);
        let survivors = ranked[..size.div_ceil(10)].iter();
        let mut next: Vec<_> = survivors.map(|&index| members[index].clone()).collect();
        while next.len() < size {
            let parents = [(); 2].map(|()| {
                let ranks = (0..TOURNAMENT).map(|_| random.u32(..size as u32) as usize);
                &members[ranked[ranks.fold(size, usize::min)]]
            });
            let child = genes.iter().enumerate().map(|(index, gene)| {
                let value = parents[usize::from(random.bool())][index];
                match random.f64() < MUTATION_CHANCE {
                    true => gene.mutate(value, &mut random),
                    false => value,
                }
            });
            next.push(child.collect());
        }
        self.0.members = next;
        self.0.seed = random.get_seed();
        self.0.number = self.0.number.saturating_add(1);
        Ok(())
    }
}

impl TryFrom<Generation> for Population {
    type Error = Fault;

    fn try_from(generation: Generation) -> Result<Self, Fault> {
        if generation.version > VERSION {
            let version = generation.version;
            let reason = format!("the population has format {version}; this build reads {VERSION}");
            return Err(Fault::bad_value(reason));
        }
        check_counts(generation.genes.len(), generation.members.len())?;
        for member in &generation.members {
            check_member(&generation.genes, member)?;
        }
        Ok(Self(generation))
    }
}

impl From<Population> for Generation {
    fn from(population: Population) -> Self {
        population.0
    }
}

fn check_counts(genes: usize, members: usize) -> Result<(), Fault> {
    match (1..=COUNT_MAX).contains(&genes) && (2..=COUNT_MAX).contains(&members) {
        true => Ok(()),
        false => Err(Fault::limit(format_args!(
            "a population has 2 to {COUNT_MAX} members and 1 to {COUNT_MAX} genes"
        ))),
    }
}

fn check_member(genes: &[Gene], member: &[f64]) -> Result<(), Fault> {
    if member.len() != genes.len() {
        return Err(Fault::bad_value("a member needs one value for each gene"));
    }
    for (Gene { name, min, max, .. }, value) in genes.iter().zip(member) {
        if !(min..=max).contains(&value) || !(max - min).is_finite() {
            let reason = format!("gene `{name}` is {value}, which is not between {min} and {max}");
            return Err(Fault::bad_value(reason));
        }
    }
    Ok(())
}
