//! 100,000 agents, each three frames deep with five live conditions, take one step each.

use std::hint::black_box;

use cgf_behavior::{
    Agent, Fault, Host, Library, Progress, Source, Status, Value, Vocabulary, Word,
};
use rustix::time::{ClockId, clock_gettime};

const AGENTS: usize = 100_000;
const ROUNDS: usize = 21;

const FILE: &str = r#"
[machine.mission]
params = { reserve = 10 }
state.go.do = "patrol(800)"
state.go.next = [
  { when = "fuel() < reserve", to = "end" },
  { when = "under_fire() and fuel() > 2 * reserve", do = "wait(5s)", interrupt = true },
]

[machine.patrol]
params = { reach = "number" }
state.leg.do = "drive()"
state.leg.next = [
  { when = "range(1) < reach / 2 or under_fire()", to = "end" },
  { when = "after(1h)", to = "end" },
]

[machine.drive]
locals = { caution = 50 }
state.on.next = { when = "range(2) < caution and not under_fire()", to = "end" }
"#;

struct World {
    now_us: u64,
    me: usize,
    /// Each agent's fuel, and its range to the threat.
    facts: Vec<[f64; 2]>,
}

impl Host for World {
    fn now_us(&self) -> u64 {
        self.now_us
    }

    fn me(&self) -> u64 {
        self.me as u64
    }

    fn random(&mut self) -> f64 {
        0.5
    }

    fn ask(&mut self, word: usize, arguments: &[Value]) -> Result<Value, Fault> {
        let [fuel, range] = self.facts[self.me];
        Ok(match word {
            0 => fuel.into(),
            1 => (range * arguments[0].number()?).into(),
            _ => (range < 1.0).into(),
        })
    }

    fn act(&mut self, _: usize, _: &[Value]) -> Result<Progress, Fault> {
        Ok(Progress::Done)
    }
}

/// The median CPU time of a round, in milliseconds.
fn median_ms(mut round: impl FnMut()) -> f64 {
    let cpu_ms = || {
        let time = clock_gettime(ClockId::ThreadCPUTime);
        time.tv_sec as f64 * 1e3 + time.tv_nsec as f64 / 1e6
    };
    let mut times = [(); ROUNDS].map(|()| {
        let start_ms = cpu_ms();
        round();
        cpu_ms() - start_ms
    });
    times.sort_by(f64::total_cmp);
    times[ROUNDS / 2]
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let vocabulary = Vocabulary::new([
        Word::question("fuel() -> number", ""),
        Word::question("range(sensor: number) -> number", ""),
        Word::question("under_fire() -> boolean", ""),
    ]);
    let library = Library::load(vocabulary, &[Source::new("bench", FILE)])?;
    let facts = (0..AGENTS)
        .map(|it| [100.0 + it as f64, 1_000.0 + it as f64])
        .collect();
    let mut world = World {
        now_us: 0,
        me: 0,
        facts,
    };
    let mut agents = vec![Agent::default(); AGENTS];
    let call = library.call("mission", &[])?;
    for agent in &mut agents {
        agent.start(&library, &call)?;
        agent.step(&library, &mut world);
        assert_eq!(agent.stacks(&library)[0].frames.len(), 3);
    }

    let stepped_ms = median_ms(|| {
        world.now_us += 1_000_000;
        for (me, agent) in agents.iter_mut().enumerate() {
            world.me = me;
            assert!(matches!(
                agent.step(&library, &mut world),
                Status::Waiting { .. }
            ));
        }
    });
    let asked_ms = median_ms(|| {
        for me in 0..AGENTS {
            world.me = me;
            let host: &mut dyn Host = black_box(&mut world);
            for word in [0, 2, 1, 2, 1] {
                drop(black_box(host.ask(word, &[1.0.into()])));
            }
        }
    });
    println!("{AGENTS} agents, one step each: {stepped_ms:.1} ms of CPU (target: under 50)");
    println!("baseline, the host's answers alone: {asked_ms:.1} ms");
    Ok(())
}
