//! A host with a log, flags that tests raise, and orders that take as long as they are told.

use cgf_behavior::{
    Agent, Blackboard, Event, Fault, Host, Library, Message, Note, Progress, SavedAgent, Source,
    Status, Value, Vocabulary, Word,
};

pub const FLAGS: Event = Event::new(0, "a flag changes");

pub fn vocabulary() -> Vocabulary {
    Vocabulary::new([
        Word::action("say(what: text)", "Logs."),
        Word::action(
            "flaky(what: text, failures: number)",
            "Logs, and fails the first times.",
        ),
        Word::order("work(what: text, time: duration)", "Logs, and takes time."),
        Word::question("flag(name: text) -> boolean", "Is it raised?").changed_by(&[FLAGS]),
        Word::question("said(what: text) -> boolean", "Is it in the log?"),
        Word::action("paint(color: red|green, at?: position)", "Logs the colour."),
    ])
}

pub fn load(file: &str) -> Library {
    let library = Library::load(vocabulary(), &[Source::new("test.toml", file)]);
    library.unwrap_or_else(|error| panic!("{error:#}"))
}

#[derive(Clone, Default)]
pub struct World {
    pub now_us: u64,
    pub me: u64,
    pub seed: u64,
    pub log: Vec<String>,
    pub flags: Vec<String>,
    /// Each running order's number and end.
    pub orders: Vec<(u64, u64)>,
    pub issued: u64,
    pub post: Vec<(u64, Message)>,
    pub blackboard: Blackboard,
    pub tracing: bool,
    pub notes: Vec<Note>,
    pub breakpoint: Option<&'static str>,
}

impl Host for World {
    fn now_us(&self) -> u64 {
        self.now_us
    }

    fn me(&self) -> u64 {
        self.me
    }

    fn random(&mut self) -> f64 {
        self.seed += 1;
        fastrand::Rng::with_seed(self.seed).f64()
    }

    fn ask(&mut self, word: usize, arguments: &[Value]) -> Result<Value, Fault> {
        let (list, text) = (
            if word == 3 { &self.flags } else { &self.log },
            arguments[0].text()?,
        );
        Ok(list.iter().any(|it| it == text).into())
    }

    fn act(&mut self, word: usize, arguments: &[Value]) -> Result<Progress, Fault> {
        let what = arguments[0].text()?;
        self.log.push(what.to_owned());
        let times = self.log.iter().filter(|it| *it == what).count() as f64;
        match word {
            1 if times <= arguments[1].number()? => Err(Fault::new("jammed", "it jammed")),
            2 => {
                self.issued += 1;
                let end_us = self
                    .now_us
                    .saturating_add((arguments[1].number()? * 1e6) as u64);
                self.orders.push((self.issued, end_us));
                Ok(Progress::Running(self.issued))
            }
            _ => Ok(Progress::Done),
        }
    }

    fn cancel(&mut self, order: u64) {
        self.orders.retain(|it| it.0 != order);
    }

    fn suspend(&mut self, order: u64, _: usize, arguments: &mut [Value]) {
        let (_, end_us) = self
            .orders
            .iter()
            .find(|it| it.0 == order)
            .expect("it is running");
        arguments[1] = ((end_us - self.now_us) as f64 / 1e6).into();
        self.cancel(order);
    }

    fn send(&mut self, receiver: u64, message: Message) -> Result<(), Fault> {
        self.post.push((receiver, message));
        Ok(())
    }

    fn blackboard(&mut self, _: &str) -> Option<&mut Blackboard> {
        Some(&mut self.blackboard)
    }

    fn tracing(&self) -> bool {
        self.tracing
    }

    fn note(&mut self, note: Note) {
        self.notes.push(note);
    }

    fn breaks_at(&mut self, _: &str, state: &str) -> bool {
        self.breakpoint == Some(state)
    }
}

/// One agent in a world. It is stepped only when it asked to be.
pub struct Run {
    pub library: Library,
    pub agent: Agent,
    pub world: World,
    pub status: Status,
    pub steps: usize,
    /// Whether the agent is saved and restored after every step, which must change nothing.
    pub restoring: bool,
}

impl Run {
    /// An agent that is about to begin `main`.
    pub fn of(library: Library) -> Self {
        let mut run = Self {
            library,
            agent: Agent::default(),
            world: World::default(),
            status: Status::Idle,
            steps: 0,
            restoring: true,
        };
        run.start("main");
        run
    }

    /// An agent that has taken its first step of `main`.
    pub fn new(file: &str) -> Self {
        let mut run = Self::of(load(file));
        run.step();
        run
    }

    pub fn start(&mut self, behavior: &str) {
        let call = self.library.call(behavior, &[]).unwrap();
        self.agent.start(&self.library, &call).unwrap();
    }

    pub fn step(&mut self) -> &mut Self {
        self.status = self.agent.step(&self.library, &mut self.world);
        self.steps += 1;
        if self.restoring {
            let json = serde_json::to_string(&self.agent.save(&self.library)).unwrap();
            let saved: SavedAgent = serde_json::from_str(&json).unwrap();
            self.agent = saved.restore(&self.library).unwrap();
        }
        self
    }

    pub fn until(&mut self, seconds: f64) -> &mut Self {
        let end_us = (seconds * 1e6).round() as u64;
        while let Status::Waiting { until_us } = self.status {
            let times = self.world.orders.iter().map(|it| it.1).chain(until_us);
            let Some(next_us) = times.min().filter(|it| *it <= end_us) else {
                break;
            };
            self.world.now_us = next_us;
            for (order, _) in self.world.orders.extract_if(.., |it| it.1 == next_us) {
                assert!(self.agent.order_ended(&self.library, order, Ok(())));
            }
            self.step();
        }
        self.world.now_us = end_us;
        self
    }

    pub fn flag(&mut self, name: &str, raised: bool) -> &mut Self {
        self.world.flags.retain(|it| it != name);
        self.world.flags.extend(raised.then(|| name.to_owned()));
        if self.agent.awaits(FLAGS) {
            self.step()
        } else {
            self
        }
    }

    pub fn reload(&mut self, file: &str) -> &mut Self {
        let new = load(file);
        self.agent.reload(&self.library, &new, &mut self.world);
        self.library = new;
        self.step()
    }

    pub fn log(&self) -> String {
        self.world.log.join(" ")
    }

    pub fn fault(&self) -> &Fault {
        match &self.status {
            Status::Failed(fault) => fault,
            other => panic!("the agent has not failed: {other:?}"),
        }
    }
}
