//! How the server's thread reaches the node's loop. Each connection has one call under way at most.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

use cgf_sim::{Code, Refusal, Reply, Simulation};
use tokio::sync::{Mutex, mpsc, oneshot};
use tokio::time::Instant;

use crate::daemon::node::wall_time;
use crate::system::process::thread_cpu_time;

/// The page's tickets start here, far above the control socket's and below the scenario's.
pub const FIRST_TICKET: u64 = 1 << 62;
/// After a look, the node is left alone for this many times as long as the look took. So all
/// viewers together take a twentieth of the node's time at most.
const REST: u32 = 19;
const METRICS_PERIOD: Duration = Duration::from_millis(50);

pub enum Call {
    Command {
        ticket: u64,
        line: String,
        /// The time since 1970 after which the command is stale, and is not carried out.
        deadline: Option<Duration>,
        answer: oneshot::Sender<Result<Reply, Refusal>>,
    },
    /// Asks only whether the node's loop is turning.
    Pulse(oneshot::Sender<()>),
    /// The browser no longer waits for the reply.
    Hangup {
        ticket: u64,
    },
    Look(Look),
    /// Asks for the counters, with a fresh report on the network.
    Metrics(oneshot::Sender<String>),
}

pub type Look = Box<dyn FnOnce(&Simulation) + Send>;

pub struct Link {
    calls: mpsc::UnboundedSender<Call>,
    tickets: AtomicU64,
    /// When the next look may begin. The lock is held from the start of a look to its end.
    turn: Arc<Mutex<Instant>>,
    metrics_turn: Mutex<Instant>,
}

pub fn ending() -> Refusal {
    Refusal::of(Code::ShuttingDown, "the node is ending")
}

impl Link {
    pub fn new(calls: mpsc::UnboundedSender<Call>) -> Self {
        Self {
            calls,
            tickets: AtomicU64::new(FIRST_TICKET),
            turn: Arc::new(Mutex::new(Instant::now())),
            metrics_turn: Mutex::new(Instant::now()),
        }
    }

    /// Gives a console command.
    pub async fn command(
        &self,
        line: String,
        deadline: Option<Duration>,
    ) -> Result<Reply, Refusal> {
        struct Waiting<'a>(&'a Link, u64);
        impl Drop for Waiting<'_> {
            fn drop(&mut self) {
                let _ = self.0.calls.send(Call::Hangup { ticket: self.1 });
            }
        }
        let ticket = self.tickets.fetch_add(1, Ordering::Relaxed);
        let (answer, reply) = oneshot::channel();
        let call = Call::Command {
            ticket,
            line,
            deadline,
            answer,
        };
        self.calls.send(call).map_err(|_| ending())?;
        let _waiting = Waiting(self, ticket);
        reply.await.map_err(|_| ending())?
    }

    /// Waits for a turn of the node's loop, and gives the time since 1970 that deadlines are judged by.
    pub async fn pulse(&self) -> Result<Duration, Refusal> {
        let (answer, turned) = oneshot::channel();
        self.calls.send(Call::Pulse(answer)).map_err(|_| ending())?;
        turned.await.map(|()| wall_time()).map_err(|_| ending())
    }

    /// The counters as text. Anyone may ask for them, so they come only at a limited rate.
    pub async fn metrics(&self) -> Result<String, Refusal> {
        let mut turn = self.metrics_turn.lock().await;
        tokio::time::sleep_until(*turn).await;
        *turn = Instant::now() + METRICS_PERIOD;
        let (answer, text) = oneshot::channel();
        self.calls
            .send(Call::Metrics(answer))
            .map_err(|_| ending())?;
        text.await.map_err(|_| ending())
    }

    /// Reads the simulation on the node's thread, once the rest after the previous look is over.
    pub async fn look<T: Send + 'static>(
        &self,
        read: impl FnOnce(&Simulation) -> T + Send + 'static,
    ) -> Result<T, Refusal> {
        let mut turn = Arc::clone(&self.turn).lock_owned().await;
        tokio::time::sleep_until(*turn).await;
        let (answer, result) = oneshot::channel();
        let look = move |simulation: &Simulation| {
            let before = thread_cpu_time();
            let seen = read(simulation);
            *turn = Instant::now() + (thread_cpu_time() - before) * REST;
            let _ = answer.send(seen);
        };
        self.calls
            .send(Call::Look(Box::new(look)))
            .map_err(|_| ending())?;
        result.await.map_err(|_| ending())
    }
}
