//! The game's world: a mine, a processor, the rocks between them, and ships.

use cgf_behavior::{Agent, Fault, Host, Library, Progress, Status, Value, Vocabulary, Word};
use fastrand::Rng;

pub type Point = [f64; 2];

const MINE: Point = [0.0, 0.0];
const PROCESSOR: Point = [100.0, 0.0];
const ROCKS: usize = 14;
const ROCK_RADIUS: f64 = 3.0;
/// How near a ship must be to dig, trade, graze or steal.
const REACH: f64 = 5.0;
/// Rocks are seen from this far.
pub const SIGHT: f64 = 15.0;

pub fn vocabulary() -> Vocabulary {
    let mut vocabulary = Vocabulary::new([
        Word::question("way() -> position", "The direction of the target."),
        Word::question("rock() -> position", "The nearest rock, from the ship."),
        Word::question("ore() -> number", "The ore on board."),
        Word::question("energy() -> number", "The energy on board."),
        Word::question(
            "corsair_range() -> number",
            "How far the corsair is from the miner.",
        ),
        Word::question("miner_place() -> position", "Where the miner is."),
        Word::action("head_for(target: position)", "Sets the target."),
        Word::action(
            "thrust(direction: position)",
            "Flies that way for a second.",
        ),
        Word::action(
            "throttle(level: number)",
            "Sets the speed, and so the use of energy.",
        ),
        Word::action("dig()", "Takes ore, at the mine."),
        Word::action("trade()", "Turns ore into energy, at the processor."),
        Word::action("graze()", "Takes a little energy, at the mine."),
        Word::action("steal()", "Takes energy from the miner, if it is near."),
    ]);
    vocabulary.define("mine", MINE.into());
    vocabulary.define("processor", PROCESSOR.into());
    vocabulary
}

#[derive(Clone, Default)]
pub struct Ship {
    place: Point,
    target: Point,
    throttle: f64,
    ore: f64,
    in_rock: bool,
    pub energy: f64,
    pub hits: u32,
    pub trades: u32,
}

pub struct Space {
    now_us: u64,
    /// The ship whose agent is stepping.
    me: usize,
    random: Rng,
    rocks: Vec<Point>,
    /// The miner, then the corsair.
    pub ships: [Ship; 2],
}

pub fn length([x, y]: Point) -> f64 {
    x.hypot(y)
}

fn between(from: Point, to: Point) -> Point {
    [to[0] - from[0], to[1] - from[1]]
}

pub fn scaled(vector: Point, to_length: f64) -> Point {
    vector.map(|it| it * to_length / length(vector).max(1e-9))
}

impl Space {
    pub fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let rock = |_| [15.0 + 70.0 * random.f64(), 60.0 * random.f64() - 30.0];
        let rocks = (0..ROCKS).map(rock).collect();
        let ship = |place| Ship {
            place,
            throttle: 1.0,
            energy: 100.0,
            ..Ship::default()
        };
        let ships = [ship(MINE), ship([100.0 * random.f64(), 80.0])];
        Self {
            now_us: 0,
            me: 0,
            random,
            rocks,
            ships,
        }
    }

    /// Plays for so many seconds, or until the miner has no energy.
    pub fn play(
        &mut self,
        library: &Library,
        agents: &mut [Agent],
        seconds: u64,
    ) -> Result<(), Fault> {
        while self.now_us < seconds * 1_000_000 && self.ships[0].energy > 0.0 {
            for (me, agent) in agents.iter_mut().enumerate() {
                self.me = me;
                if let Status::Failed(fault) = agent.step(library, self) {
                    return Err(fault);
                }
            }
            self.now_us += 1_000_000;
        }
        Ok(())
    }

    fn nearest_rock(&self) -> Point {
        let rocks = self
            .rocks
            .iter()
            .map(|rock| between(self.ships[self.me].place, *rock));
        let nearest = rocks.min_by(|a, b| length(*a).total_cmp(&length(*b)));
        let nearest = nearest.expect("there are rocks");
        scaled(nearest, length(nearest).min(SIGHT))
    }

    fn fly(&mut self, direction: Point) {
        let ship = &mut self.ships[self.me];
        let [east, north] = scaled(direction, 1.5 * ship.throttle);
        ship.place = [ship.place[0] + east, ship.place[1] + north];
        ship.energy -= 0.1 * ship.throttle.powi(2);
        let in_rock = length(self.nearest_rock()) < ROCK_RADIUS;
        let ship = &mut self.ships[self.me];
        ship.hits += u32::from(in_rock && !ship.in_rock);
        ship.in_rock = in_rock;
    }
}

impl Host for Space {
    fn now_us(&self) -> u64 {
        self.now_us
    }

    fn me(&self) -> u64 {
        self.me as u64
    }

    fn random(&mut self) -> f64 {
        self.random.f64()
    }

    fn ask(&mut self, word: usize, _: &[Value]) -> Result<Value, Fault> {
        let ship = &self.ships[self.me];
        Ok(match word {
            0 => scaled(between(ship.place, ship.target), 1.0).into(),
            1 => self.nearest_rock().into(),
            2 => ship.ore.into(),
            3 => ship.energy.into(),
            4 => length(between(self.ships[0].place, self.ships[1].place)).into(),
            _ => self.ships[0].place.into(),
        })
    }

    fn act(&mut self, word: usize, arguments: &[Value]) -> Result<Progress, Fault> {
        let miner = self.ships[0].place;
        let ship = &mut self.ships[self.me];
        let is_near = |place| length(between(ship.place, place)) < REACH;
        match word {
            6 => ship.target = arguments[0].position()?,
            7 => self.fly(arguments[0].position()?),
            8 => ship.throttle = arguments[0].number()?,
            9 if is_near(MINE) => ship.ore += 1.0,
            10 if is_near(PROCESSOR) => {
                ship.energy += 20.0 * std::mem::take(&mut ship.ore);
                ship.trades += 1;
            }
            11 if is_near(MINE) => ship.energy += 0.1,
            12 if is_near(miner) => {
                ship.energy += 0.7;
                self.ships[0].energy -= 0.7;
            }
            _ => {}
        }
        Ok(Progress::Done)
    }
}
