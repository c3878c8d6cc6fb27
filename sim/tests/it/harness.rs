//! A simulation on a virtual clock, with everything that comes out of it kept.

use std::path::Path;
use std::time::Duration;

use cgf_pdu::{
    Algorithm, EntityId, EntityState, Frames, Header, Kinematics, Marking, Pdu, Timestamp,
};
use cgf_sim::text::Document;
use cgf_sim::{Refusal, Reply, Sample, Scenario, Settings, Simulation};
use cgf_terrain::{CacheBudget, Terrain};
use serde_json::{Value, json};

/// Flat ground whose centre, 5000,5000, is where the equator meets longitude 0. There, geocentric
/// x is up, y is east and z is north, so expected values can be worked out by hand.
pub const EQUATOR: &str = "[terrain]\ncenter = \"0N,0E\"\nsize = 10000\n";
pub const HILLS: &str = "seed = 7\n[terrain]\nkind = \"generated\"\nsize = 6000\n";
pub const EARTH_M: f64 = 6_378_137.0;
pub const AMPLE: CacheBudget = CacheBudget::Bytes(1 << 28);

pub struct Rig {
    pub simulation: Simulation,
    /// With their link times in seconds.
    pub datagrams: Vec<(f64, Vec<u8>)>,
    pub events: Vec<Value>,
    pub samples: Vec<Sample>,
    pub replies: Vec<Reply>,
    tickets: u64,
}

pub fn load(text: &[u8], cache: CacheBudget) -> Result<(Document, Scenario, Terrain), String> {
    let document = Document::decode("s.toml", text).map_err(|error| error.to_string())?;
    let scenario = Scenario::parse(&document).map_err(|error| error.to_string())?;
    let terrain = scenario.terrain(Path::new("."), cache);
    let terrain = terrain.map_err(|error| document.locate(&error).to_string())?;
    Ok((document, scenario, terrain))
}

/// Settings that sample the truth at this period.
pub fn sampling(period_s: f64) -> Settings {
    let mut settings = Settings::default();
    settings.truth_period = Some(Duration::from_secs_f64(period_s));
    settings
}

impl Rig {
    pub fn new(scenario: &str) -> Self {
        Self::with(scenario, Settings::default())
    }

    pub fn with(scenario: &str, settings: Settings) -> Self {
        Self::open(scenario.as_bytes(), settings, AMPLE).unwrap()
    }

    pub fn open(text: &[u8], settings: Settings, cache: CacheBudget) -> Result<Self, String> {
        let (document, scenario, terrain) = load(text, cache)?;
        let simulation = Simulation::new(scenario, terrain, settings);
        Ok(Self {
            simulation: simulation.map_err(|error| document.locate(&error).to_string())?,
            datagrams: Vec::new(),
            events: Vec::new(),
            samples: Vec::new(),
            replies: Vec::new(),
            tickets: 0,
        })
    }

    /// Flat ground with tank `A` at its centre, facing north, and these commands given.
    pub fn tank(commands: &[&str]) -> Self {
        let mut rig = Self::with(EQUATOR, sampling(0.1));
        rig.ask("create A m1a1 5000,5000");
        rig.tell(commands);
        rig
    }

    pub fn now_s(&self) -> f64 {
        self.simulation.link_time().as_secs_f64()
    }

    pub fn run(&mut self, seconds: f64) {
        let end =
            self.simulation.link_time() + Duration::from_micros((seconds * 1e6).round() as u64);
        while !self.simulation.advance(end) {
            self.collect();
        }
        self.collect();
    }

    pub fn collect(&mut self) {
        while let Some((time, datagram)) = self.simulation.poll_datagram() {
            self.datagrams.push((time.as_secs_f64(), datagram.to_vec()));
        }
        self.events
            .extend(std::iter::from_fn(|| self.simulation.poll_event()).map(|e| json!(e)));
        self.samples
            .extend(std::iter::from_fn(|| self.simulation.poll_sample()));
        self.replies
            .extend(std::iter::from_fn(|| self.simulation.poll_reply()));
    }

    /// Sends a command, and gives its ticket.
    pub fn send(&mut self, command: &str) -> u64 {
        self.tickets += 1;
        self.simulation.handle_command(self.tickets, command);
        self.collect();
        self.tickets
    }

    pub fn reply(&self, ticket: u64) -> Option<Result<Value, Refusal>> {
        let reply = self.replies.iter().rfind(|reply| reply.ticket == ticket);
        reply.map(|reply| reply.result.clone())
    }

    #[track_caller]
    pub fn ask(&mut self, command: &str) -> Value {
        let ticket = self.send(command);
        self.reply(ticket).expect("a reply at once").expect(command)
    }

    #[track_caller]
    pub fn tell(&mut self, commands: &[&str]) {
        for command in commands {
            self.ask(command);
        }
    }

    #[track_caller]
    pub fn refusal(&mut self, command: &str) -> Refusal {
        let ticket = self.send(command);
        self.reply(ticket)
            .expect("a reply at once")
            .expect_err(command)
    }

    /// Asserts numeric fields of `show`, each within `tolerance`.
    #[track_caller]
    pub fn expect(&mut self, entity: &str, fields: &[(&str, f64)], tolerance: f64) {
        let shown = self.ask(&format!("show {entity}"));
        for (field, wanted) in fields {
            let found = shown[field].as_f64().unwrap();
            assert!(
                (found - wanted).abs() <= tolerance,
                "{field} should be {wanted}: {shown}"
            );
        }
    }

    pub fn events_of(&self, kind: &str) -> Vec<&Value> {
        self.events
            .iter()
            .filter(|event| event["event"] == kind)
            .collect()
    }

    /// The one event that ended an order.
    #[track_caller]
    pub fn end_of(&self, order: u64) -> &Value {
        let ends: Vec<_> = self
            .events
            .iter()
            .filter(|event| event["order"] == order)
            .collect();
        assert_eq!(ends.len(), 1, "order {order} in {:?}", self.events);
        ends[0]
    }

    /// Every DIS PDU that was sent, with its link time.
    pub fn pdus(&self) -> impl Iterator<Item = (f64, Pdu<'_>)> {
        self.datagrams.iter().flat_map(|(time, bytes)| {
            Frames::new(bytes).map(|frame| (*time, frame.unwrap().decode().unwrap()))
        })
    }

    pub fn states(&self) -> Vec<(f64, EntityState<'_>)> {
        let states = self.pdus().filter_map(|(time, pdu)| match pdu {
            Pdu::EntityState(state) => Some((time, state)),
            _ => None,
        });
        states.collect()
    }

    /// Delivers a PDU that its sender stamped at so many seconds past the hour.
    pub fn hear(&mut self, stamp_s: f64, pdu: Pdu) {
        self.hear_bytes(&encode(stamp_s, pdu));
    }

    pub fn hear_bytes(&mut self, datagram: &[u8]) {
        self.simulation.handle_datagram("127.0.0.2:3000", datagram);
        self.collect();
    }
}

pub fn encode(stamp_s: f64, pdu: Pdu) -> Vec<u8> {
    let stamp = Timestamp::from_micros((stamp_s * 1e6) as i64, false);
    let mut datagram = Vec::new();
    pdu.encode(Header::new(7, 1, stamp), &mut datagram);
    datagram
}

/// Remote tank `R`, so many metres east of the centre of [`EQUATOR`], facing and driving east.
pub fn remote(east_m: f64, speed_mps: f32) -> EntityState<'static> {
    use std::f32::consts::FRAC_PI_2;
    EntityState {
        id: EntityId::new(2, 3, 4),
        entity_type: "1.1.222.1.2.1.0".parse().unwrap(),
        marking: Marking::new("R"),
        kinematics: Kinematics {
            position_m: [EARTH_M, east_m, 0.0],
            velocity_mps: [0.0, speed_mps, 0.0],
            angles_rad: [FRAC_PI_2, 0.0, -FRAC_PI_2],
            algorithm: Algorithm::FPW,
            ..Kinematics::default()
        },
        ..EntityState::default()
    }
}

pub fn crowd(prefix: &str, count: usize, area: &str) -> String {
    format!(
        "[[crowd]]\nprefix = \"{prefix}\"\ntype = \"t72\"\ncount = {count}\narea = {area}\nbehavior = \"wander\"\n"
    )
}

pub fn obstacle([west, south]: [f64; 2], [east, north]: [f64; 2]) -> String {
    let corners =
        format!("\"{west},{south}\", \"{east},{south}\", \"{east},{north}\", \"{west},{north}\"");
    format!("[[obstacle]]\npolygon = [{corners}]\n")
}

/// A scenario that is sampled every second, with these commands given.
pub fn rig(ground: &str, commands: &[&str]) -> Rig {
    let mut rig = Rig::with(ground, sampling(1.0));
    rig.tell(commands);
    rig
}

/// Runs until an order ends, for half an hour at most.
#[track_caller]
pub fn finish(rig: &mut Rig, order: u64) -> Value {
    for _ in 0..180 {
        if rig.events.iter().all(|it| it["order"] != order) {
            rig.run(10.0);
        }
    }
    rig.end_of(order).clone()
}
