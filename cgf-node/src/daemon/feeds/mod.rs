//! Live feeds for Tacview and for TAK.
//!
//! Once a period, the node's loop copies the entities and leaves the copy for a feed's own thread.
//! A newer copy replaces one that has not been taken, so nothing queues behind a slow reader.

mod cot;
mod tacview;

use std::time::{Duration, Instant};

use anyhow::Context;
use cgf_pdu::Force;
use cgf_sim::Simulation;
use tokio::sync::watch;

use crate::config::Config;
use crate::system::block_on;

/// The most entities in a feed. Ours come first.
const ENTITIES_MAX: usize = 20_000;

/// The loop's end of one feed.
struct Feed<T> {
    latest: watch::Sender<T>,
    period: Duration,
    due: Instant,
}

impl<T: Default + Send + Sync + 'static> Feed<T> {
    /// Runs a feed's work on a thread of its own, which ends when the feed is dropped.
    fn start<F: Future<Output = anyhow::Result<()>>>(
        name: &'static str,
        period: Duration,
        work: impl FnOnce(watch::Receiver<T>) -> F + Send + 'static,
    ) -> anyhow::Result<Self> {
        let (latest, copies) = watch::channel(T::default());
        let run = move || {
            if let Err(error) = block_on(work(copies)) {
                tracing::error!("the {name} feed has ended: {error:#}");
            }
        };
        let thread = std::thread::Builder::new().name(name.into()).spawn(run);
        thread.with_context(|| format!("cannot start the {name} feed"))?;
        let due = Instant::now();
        Ok(Self {
            latest,
            period,
            due,
        })
    }

    fn tend(&mut self, copy: impl FnOnce() -> T) {
        let now = Instant::now();
        if now >= self.due {
            self.due = (self.due + self.period).max(now);
            self.latest.send_replace(copy());
        }
    }
}

pub struct Feeds {
    tacview: Option<Feed<tacview::Latest>>,
    cot: Option<(Feed<cot::Latest>, Option<Force>)>,
    has_warned: bool,
}

impl Feeds {
    /// Starts the feeds that the configuration sets.
    pub fn open(config: &Config) -> anyhow::Result<Self> {
        Ok(Self {
            tacview: tacview::start(&config.tacview)?,
            cot: cot::start(&config.cot, config.network.exercise)?.map(|it| (it, config.cot.force)),
            has_warned: false,
        })
    }

    /// The real time until a feed is next due.
    pub fn idle_for(&self) -> Duration {
        let dues = [
            self.tacview.as_ref().map(|it| it.due),
            self.cot.as_ref().map(|it| it.0.due),
        ];
        let due = dues.into_iter().flatten().min();
        due.map_or(Duration::MAX, |due| {
            due.saturating_duration_since(Instant::now())
        })
    }

    /// Gives a new copy to each feed that is due.
    pub fn tend(&mut self, simulation: &Simulation) {
        if let Some(feed) = &mut self.tacview {
            // The listener holds one receiver, and each client another.
            let has_clients = feed.latest.receiver_count() > 1;
            feed.tend(|| has_clients.then(|| tacview::copy(simulation)));
        }
        if let Some((feed, force)) = &mut self.cot {
            feed.tend(|| cot::copy(simulation, *force));
        }
        let is_on = self.tacview.is_some() || self.cot.is_some();
        if is_on && !self.has_warned && simulation.entity_count() > ENTITIES_MAX {
            self.has_warned = true;
            tracing::warn!("a feed has only the first {ENTITIES_MAX} entities");
        }
    }
}
