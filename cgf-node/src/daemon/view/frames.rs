//! The browsers that are watching. Each browser asks for a frame once it has drawn the previous
//! frame, so nothing piles up behind a stalled browser.

use std::collections::VecDeque;

use cgf_sim::{Refusal, Viewer, Viewport};
use serde::Deserialize;
use serde_json::{Value, json};
use tokio::sync::{Mutex, watch};

use super::link::Link;
use crate::daemon::control::History;

/// The most viewers that are remembered. A viewer that was forgotten gets a whole frame.
const VIEWERS_MAX: usize = 32;
/// As many as the page keeps, so that a reload loses none.
pub const EVENTS_MAX: usize = 2_000;

#[derive(Deserialize)]
pub struct Wish {
    /// The number of the last frame that the browser has, if any.
    after: Option<u64>,
    /// The number of the last event that the browser has.
    #[serde(default)]
    pub seen: u64,
    pub view: Viewport,
}

#[derive(Default)]
struct Remembered {
    /// Each viewer with the number of its last frame, oldest first.
    viewers: VecDeque<(u64, Viewer)>,
    frames: u64,
}

pub struct Frames {
    remembered: Mutex<Remembered>,
    history: watch::Receiver<History>,
}

impl Frames {
    pub fn new(history: watch::Receiver<History>) -> Self {
        let remembered = Mutex::default();
        Self {
            remembered,
            history,
        }
    }

    /// The changes since the frame that the browser says it has. If the browser has missed a frame
    /// or is not remembered, the frame is `whole`, and replaces everything that the browser has.
    pub async fn next(&self, link: &Link, wish: Wish) -> Result<Value, Refusal> {
        let known = {
            let viewers = &mut self.remembered.lock().await.viewers;
            let place = viewers
                .iter()
                .position(|(frame, _)| Some(*frame) == wish.after);
            place.and_then(|place| viewers.remove(place))
        };
        let whole = known.is_none();
        let mut viewer = known.map(|(_, viewer)| viewer).unwrap_or_default();
        let look = link.look(move |simulation| (simulation.frame(&mut viewer, &wish.view), viewer));
        let (frame, viewer) = look.await?;
        let mut frame = frame?;

        let mut remembered = self.remembered.lock().await;
        remembered.frames += 1;
        let number = remembered.frames;
        if remembered.viewers.len() == VIEWERS_MAX {
            remembered.viewers.pop_front();
        }
        remembered.viewers.push_back((number, viewer));
        (frame["frame"], frame["whole"]) = (number.into(), whole.into());
        let events = self.history.borrow().latest_after(wish.seen, EVENTS_MAX);
        if !events.is_empty() {
            frame["events"] = json!(events);
        }
        Ok(frame)
    }
}
