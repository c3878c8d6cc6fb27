//! Running a tool until it is told to stop.

use std::pin::Pin;
use std::time::Duration;

use tokio::signal::unix::{Signal, SignalKind, signal};
use tokio::time::{Sleep, sleep};

/// Runs `work` on a runtime of this thread's own.
pub fn block_on<T>(work: impl Future<Output = anyhow::Result<T>>) -> anyhow::Result<T> {
    tokio::runtime::Builder::new_current_thread()
        .enable_all()
        .build()?
        .block_on(work)
}

/// SIGINT, SIGTERM, or the end of `--duration`.
pub struct Ending {
    interrupt: Signal,
    terminate: Signal,
    duration: Duration,
    deadline: Pin<Box<Sleep>>,
}

impl Ending {
    pub fn new(duration: Option<Duration>) -> anyhow::Result<Self> {
        let duration = duration.unwrap_or(Duration::MAX);
        Ok(Self {
            duration,
            interrupt: signal(SignalKind::interrupt())?,
            terminate: signal(SignalKind::terminate())?,
            deadline: Box::pin(sleep(duration)),
        })
    }

    /// Waits for a signal alone.
    pub async fn signalled(&mut self) {
        tokio::select! {
            _ = self.interrupt.recv() => {}
            _ = self.terminate.recv() => {}
        }
    }

    /// Starts `--duration` again from now.
    pub fn restart(&mut self) {
        self.deadline = Box::pin(sleep(self.duration));
    }

    /// Waits for the end. It can be cancelled safely.
    pub async fn reached(&mut self) {
        tokio::select! {
            _ = self.interrupt.recv() => {}
            _ = self.terminate.recv() => {}
            () = &mut self.deadline => {}
        }
    }
}
