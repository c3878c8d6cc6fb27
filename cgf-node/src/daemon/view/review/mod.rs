//! The plan view on a recording.
//!
//! The recording is played once, and each second of it is written to a tape in a temporary file. So
//! any moment is two reads away, and memory holds only the index.

mod frame;
mod index;
mod routes;
mod tape;

use std::time::Duration;

use tokio::sync::{mpsc, oneshot};

use self::index::Index;
use super::routes::Ground;
use super::server::Server;
use crate::config::ViewSettings;
use crate::recording::Playback;

/// The page's wish to carry on live from a recording time.
pub struct LiveRequest {
    pub time: Duration,
    /// Takes the address of the live node's page.
    pub answer: oneshot::Sender<anyhow::Result<String>>,
}

pub struct Review(Server);

impl Review {
    /// Plays the recording, and then serves it.
    pub fn open(
        settings: &ViewSettings,
        mut playback: Playback,
        requests: mpsc::Sender<LiveRequest>,
    ) -> anyhow::Result<Self> {
        let index = Index::build(&mut playback)?;
        let ground = Ground::of(playback.simulation.terrain());
        let router = move |guard| routes::router(index, requests, ground, guard);
        Ok(Self(Server::start(settings, router)?))
    }

    pub fn address(&self) -> &str {
        &self.0.address
    }

    pub fn close(self) {
        self.0.stop();
    }
}
