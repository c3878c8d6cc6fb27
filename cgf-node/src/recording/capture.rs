//! A capture as the input of a node that only listens.

use std::collections::VecDeque;
use std::io::{Read, Seek};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use anyhow::ensure;
use cgf_pdu::{Pdu, Protocol};
use cgf_sim::{Scenario, Settings, Simulation};
use cgf_terrain::{Arena, CacheBudget, Geodetic, Terrain};
use cgf_wire::capture::{Capture, Datagram, Part};
use cgf_wire::traffic::Decoder;

use super::{Fed, Input};

/// The most datagrams that are read ahead to find where the exercise is.
const LOOKAHEAD_MAX: usize = 10_000;
/// The side of the flat arena that stands in for ground that was not named.
const ARENA_M: f64 = 20_000.0;
/// The listener's site and application, which DIS gives to no simulator.
const LISTENER: u16 = 0xFFFE;

pub(super) struct CaptureInput {
    capture: Capture,
    /// The datagrams that have been read, and not yet handed in.
    ahead: VecDeque<Datagram>,
    /// Why the capture could not be read on.
    fault: Option<anyhow::Error>,
}

/// What the first Entity State says of the exercise.
struct Opening {
    protocol: Protocol,
    exercise: u8,
    place: Geodetic,
}

impl CaptureInput {
    /// Opens a capture, and makes its listener. Without `terrain`, the ground is flat and lies around
    /// the first entity. With `finds_exercise`, the exercise is that entity's.
    pub(super) fn open(
        path: &Path,
        terrain: Option<Terrain>,
        mut settings: Settings,
        finds_exercise: bool,
    ) -> anyhow::Result<(Self, Simulation)> {
        let mut input = Self {
            capture: Capture::open(path, Part::default())?,
            ahead: VecDeque::new(),
            fault: None,
        };
        let (decoder, mut opening) = (Decoder::default(), None);
        while opening.is_none() && input.ahead.len() < LOOKAHEAD_MAX && input.read() {
            let payload = &input.ahead[input.ahead.len() - 1].payload;
            let wanted = (!finds_exercise).then_some(settings.link.exercise);
            opening = Opening::of(&decoder, payload, wanted);
        }
        if let Some(fault) = input.fault.take_if(|_| input.ahead.is_empty()) {
            return Err(fault);
        }
        ensure!(!input.ahead.is_empty(), input.capture.why_empty());

        let link = &mut settings.link;
        (link.site, link.application, link.obey) = (LISTENER, LISTENER, false);
        (link.radio, link.aggregates) = (false, false);
        if let Some(opening) = &opening {
            (link.protocol, link.exercise) = (opening.protocol, opening.exercise);
        }
        let (scenario, cache) = (Scenario::default(), CacheBudget::Bytes(16 << 20));
        // SIMNET's coordinates are flat, and say nothing of where the arena is.
        let place = opening.filter(|it| it.protocol != Protocol::Simnet);
        let arena = place.and_then(|it| Arena::from_center(it.place, [ARENA_M; 2]).ok());
        let terrain = match terrain.or(arena.map(|arena| Terrain::flat(arena, 0.0, cache))) {
            Some(terrain) => terrain,
            None => scenario.terrain(Path::new(""), cache)?,
        };
        let mut simulation = Simulation::new(scenario, terrain, settings)?;
        simulation.set_epoch(input.capture.start());
        Ok((input, simulation))
    }

    /// Reads one more datagram ahead, and says whether there was one.
    fn read(&mut self) -> bool {
        match self.capture.read() {
            Ok(datagram) => datagram
                .map(|it| self.ahead.push_back(it.clone()))
                .is_some(),
            Err(fault) => {
                self.fault = Some(fault);
                false
            }
        }
    }

    fn time_of(&self, datagram: &Datagram) -> Duration {
        datagram.time.saturating_sub(self.capture.start())
    }

    /// The reader gives its findings only as warnings, so they are logged to a file and read back.
    fn warnings(&self) -> std::io::Result<String> {
        let (log, mut text) = (Arc::new(tempfile::tempfile()?), String::new());
        let plain = tracing_subscriber::fmt().with_ansi(false).without_time();
        let plain = plain.with_level(false).with_target(false);
        let subscriber = plain.with_writer(Arc::clone(&log)).finish();
        tracing::subscriber::with_default(subscriber, || self.capture.warn());
        (&*log).rewind()?;
        (&*log).read_to_string(&mut text).map(|_| text)
    }
}

impl Input for CaptureInput {
    fn feed(&mut self, simulation: &mut Simulation, until: Duration) -> anyhow::Result<Fed> {
        if self.ahead.is_empty() && !self.read() {
            return self.fault.take().map_or(Ok(Fed::End), Err);
        }
        let due = self.time_of(&self.ahead[0]);
        if !simulation.advance(due.min(until)) {
            return Ok(Fed::Some);
        }
        let Some(datagram) = self.ahead.pop_front_if(|_| due <= until) else {
            return Ok(Fed::Arrived);
        };
        simulation.handle_datagram("the capture", &datagram.payload);
        Ok(Fed::Some)
    }

    fn quiet_until(&self) -> Duration {
        let next = self.ahead.front();
        next.map_or(Duration::ZERO, |datagram| self.time_of(datagram))
    }

    fn gaps(&self) -> Vec<String> {
        let text = self.warnings().unwrap_or_else(|error| {
            self.capture.warn();
            format!("the capture's faults are only in the log: {error}")
        });
        text.lines().map(|line| line.trim().to_owned()).collect()
    }
}

impl Opening {
    fn of(decoder: &Decoder, datagram: &[u8], exercise: Option<u8>) -> Option<Self> {
        let mut opening = None;
        decoder.decode(datagram, |received| {
            if let Ok(received) = received
                && let Pdu::EntityState(state) = received.pdu
                && state.kinematics.check().is_ok()
                && exercise.is_none_or(|it| it == received.header.exercise)
            {
                opening.get_or_insert(Self {
                    protocol: Protocol::of(datagram).unwrap_or_default(),
                    exercise: received.header.exercise,
                    place: Geodetic {
                        alt_m: 0.0,
                        ..Geodetic::from_geocentric(state.kinematics.position_m)
                    },
                });
            }
        });
        opening
    }
}
