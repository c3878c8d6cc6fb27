//! A thread with its own copy of the ground, so that drawing costs the node neither time nor cache.

use std::sync::mpsc;

use cgf_terrain::{CacheBudget, Terrain};
use tokio::sync::oneshot;

const CACHE: CacheBudget = CacheBudget::Bytes(64 << 20);

type Job = Box<dyn FnOnce(&Terrain) + Send>;

/// A handle on the drawing thread. The thread ends when the last handle is dropped.
#[derive(Clone)]
pub struct Painter(mpsc::Sender<Job>);

impl Painter {
    pub fn start(terrain: &Terrain) -> Self {
        let (terrain, (sender, jobs)) = (terrain.twin(CACHE), mpsc::channel::<Job>());
        let thread = std::thread::Builder::new().name("painter".into());
        let started = thread.spawn(move || {
            // On Linux this lowers the priority of this thread only, so drawing gives way when
            // cores are short.
            let _ = rustix::process::nice(3);
            jobs.into_iter().for_each(|job| job(&terrain));
        });
        if let Err(error) = started {
            tracing::warn!("nothing can be drawn: {error}");
        }
        Self(sender)
    }

    pub fn give(&self, job: impl FnOnce(&Terrain) + Send + 'static) {
        let _ = self.0.send(Box::new(job));
    }

    /// Runs a job and returns its result. The job is skipped if nobody is waiting for it when its
    /// turn comes.
    pub async fn ask<T: Send + 'static>(
        &self,
        job: impl FnOnce(&Terrain) -> T + Send + 'static,
    ) -> Option<T> {
        let (answer, result) = oneshot::channel();
        self.give(move |terrain| {
            if !answer.is_closed() {
                let _ = answer.send(job(terrain));
            }
        });
        result.await.ok()
    }
}
