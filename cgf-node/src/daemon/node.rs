//! The simulation on a real clock and a real network.

use std::time::{Duration, Instant, SystemTime};

use cgf_sim::{FileFailure, FilePart, LinkReport, Relief, Simulation};
use cgf_wire::network::{Address, DATAGRAM_BYTES_MAX, Network};

use super::control::Server;
use super::overload::{Governor, Measure};
use crate::storage::recordings::Recordings;
use crate::system::process;
use crate::system::service::ServiceManager;

/// The most datagrams that are taken in one turn, so that a flood starves nothing else.
const DATAGRAMS_PER_TURN: usize = 256;
/// The longest time that the node sleeps, and the most that a recording lags behind the node.
const FLUSH_PERIOD: Duration = Duration::from_millis(250);

/// Waking costs far more than the work of one entity, so work is done in batches: so many in each period
/// of updates, and no further apart than this. PDUs are stamped with their true times all the same.
const BEATS_PER_PERIOD: u32 = 3;
const BEAT_MAX: Duration = Duration::from_millis(34);

/// The time since 1970.
pub fn wall_time() -> Duration {
    SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default()
}

/// Link time, from the monotonic clock, so that setting the wall clock changes nothing.
#[derive(Clone, Copy)]
pub struct Clock {
    start: Instant,
    /// The time since 1970 at the start.
    pub epoch: Duration,
    /// Link seconds to a real second.
    speed: f64,
    /// The real time since the start, and the link time, when the speed last changed.
    changed: (Duration, Duration),
}

impl Clock {
    pub fn start(speed: f64) -> Self {
        Self {
            start: Instant::now(),
            epoch: wall_time(),
            speed,
            changed: Default::default(),
        }
    }

    pub fn now(&self) -> Duration {
        self.changed.1 + (self.start.elapsed() - self.changed.0).mul_f64(self.speed)
    }
}

pub struct Node {
    pub simulation: Simulation,
    pub network: Network,
    pub recordings: Recordings,
    /// Those of the journal and the checkpoints, which the daemon holds.
    pub persistence_failures: Vec<FileFailure>,
    pub clock: Clock,
    pub service: ServiceManager,
    buffer: Vec<u8>,
    /// The latest sender, and its address as text.
    sender: Option<(Address, String)>,
    flushed: Instant,
    governor: Governor,
}

impl Node {
    pub fn new(
        mut simulation: Simulation,
        network: Network,
        recordings: Recordings,
        clock: Clock,
    ) -> Self {
        simulation.set_epoch(clock.epoch);
        recordings.prepare(&mut simulation);
        Self {
            simulation,
            network,
            recordings,
            persistence_failures: Vec::new(),
            clock,
            service: ServiceManager::find(),
            buffer: vec![0; DATAGRAM_BYTES_MAX],
            sender: None,
            flushed: Instant::now(),
            governor: Governor::default(),
        }
    }

    /// Starts link time again from zero. Call it before the first turn, after any slow work.
    pub fn restart_clock(&mut self) {
        self.clock = Clock::start(self.clock.speed);
        self.simulation.set_epoch(self.clock.epoch);
    }

    /// Runs at another speed from the link time that the simulation has reached. So a node that
    /// could not keep up has nothing to make up when it is slowed down.
    pub fn set_speed(&mut self, speed: f64) {
        self.clock.changed = (self.clock.start.elapsed(), self.simulation.link_time());
        self.clock.speed = speed;
        self.report_link();
    }

    /// Waits until there may be something for [`turn`](Self::turn) to do. It can be cancelled.
    pub async fn wait(&self) {
        // Even with work waiting, other tasks and the sockets' readiness get their turn.
        tokio::task::yield_now().await;
        let due = self.simulation.next_due().unwrap_or(Duration::MAX);
        // A `step` goes on without waiting for the beat.
        if due <= self.simulation.link_time() {
            return;
        }
        let beat = self.simulation.update_period() / BEATS_PER_PERIOD;
        let beat_us = (beat.min(BEAT_MAX.mul_f64(self.clock.speed)).as_micros() as u64).max(1);
        let beats = u64::try_from(due.as_micros()).map(|due_us| due_us.div_ceil(beat_us));
        let wait = beats
            .map_or(due, |beats| {
                Duration::from_micros(beats.saturating_mul(beat_us))
            })
            .saturating_sub(self.clock.now())
            .min(Duration::from_secs(3_600));
        if !wait.is_zero() {
            let wait = wait.div_f64(self.clock.speed).min(FLUSH_PERIOD);
            let _ = tokio::time::timeout(wait, self.network.readable()).await;
        }
    }

    /// Sheds work if the node is far behind a link time, and restores that work once the node has
    /// caught up.
    pub fn govern(&mut self, link_time: Duration) {
        let lag = link_time.saturating_sub(self.simulation.link_time());
        let stage = self.simulation.shedding();
        let (now, lag) = (self.clock.start.elapsed(), lag.div_f64(self.clock.speed));
        match self.governor.judge(now, lag, stage) {
            Some(Measure::Shed(stage)) => self.simulation.handle_relief(Relief::Shed(stage)),
            Some(Measure::Skip) => self.simulation.handle_relief(Relief::Skip(link_time)),
            None => {}
        }
    }

    /// Does one bounded batch of work towards a link time, takes in a batch of datagrams, and says
    /// whether the simulation got there. Events and replies are left for the caller to poll.
    pub fn turn(&mut self, link_time: Duration) -> bool {
        let arrived = self.simulation.advance(link_time);
        self.send();
        for _ in 0..DATAGRAMS_PER_TURN {
            let Some((length, source)) = self.network.receive(&mut self.buffer) else {
                break;
            };
            let datagram = &self.buffer[..length];
            let time = self.clock.epoch + self.simulation.link_time();
            self.recordings
                .datagram(time, source, self.network.local(), datagram);
            self.sender.take_if(|sender| sender.0 != source);
            let (_, name) = self
                .sender
                .get_or_insert_with(|| (source, source.to_string()));
            self.simulation.handle_datagram(name, datagram);
        }
        self.send();
        if self.flushed.elapsed() >= FLUSH_PERIOD {
            self.flushed = Instant::now();
            self.recordings.flush();
        }
        arrived
    }

    /// Sends and records what the simulation has to send, and records its samples.
    pub fn send(&mut self) {
        while let Some((link_time, datagram)) = self.simulation.poll_datagram() {
            let time = self.clock.epoch + link_time;
            self.network.send(datagram);
            for &destination in self.network.destinations() {
                self.recordings
                    .datagram(time, self.network.source(), destination, datagram);
            }
        }
        self.recordings.take_samples(&mut self.simulation);
    }

    /// Records the simulation's events, and passes them to the console's watchers if there is a
    /// console.
    pub fn announce(&mut self, mut server: Option<&mut Server>) {
        while let Some(event) = self.simulation.poll_event() {
            self.recordings.event(&event);
            if let Some(server) = &mut server {
                server.announce(event);
            }
        }
    }

    /// Brings what `status` and `doctor` say about the network and the process up to date.
    pub fn report_link(&mut self) {
        let counters = self.network.counters();
        let mut report = LinkReport::default();
        let damage = self.simulation.terrain().damage_summary();
        let terrain = damage.map(|reason| FileFailure::new(FilePart::Terrain, reason));
        report.failures = self
            .recordings
            .failures()
            .chain(self.persistence_failures.clone())
            .chain(terrain)
            .collect();
        report.description = self.network.to_string();
        report.loopback = self.network.on_loopback();
        report.send_errors = counters.send_errors;
        report.last_send_error.clone_from(&counters.last_send_error);
        report.overflows = self.network.overflows();
        report.lag = self.clock.now().saturating_sub(self.simulation.link_time());
        report.speed = Some(self.clock.speed);
        report.cpu = process::cpu_time();
        report.resident_bytes = (process::status_mib("VmRSS") * 1_048_576.0) as u64;
        self.simulation.handle_link_report(report);
    }
}
