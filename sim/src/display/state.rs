//! What the display manager remembers.

use std::collections::VecDeque;

use glam::DVec2;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::camera::Camera;
use crate::events::Event;
use crate::motion::Bounds;

/// A shot is drawn for this long, in exercise time, unless so many have been fired since.
const SHOT_S: f64 = 4.0;
const SHOTS_MAX: usize = 256;

#[derive(Clone, Debug)]
struct Shot {
    time_s: f64,
    from: DVec2,
    to: DVec2,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Display {
    pub(crate) camera: Camera,
    /// Oldest first.
    #[serde(skip)]
    shots: VecDeque<Shot>,
}

impl Display {
    pub(crate) fn notice(&mut self, event: &Event) {
        let point = |key: &str| {
            let at = event.details.get(key)?;
            Some(DVec2::new(at[0].as_f64()?, at[1].as_f64()?))
        };
        if event.event == "fired"
            && let (Some(from), Some(to)) = (point("from"), point("to"))
        {
            if self.shots.len() == SHOTS_MAX {
                self.shots.pop_front();
            }
            let time_s = event.time;
            self.shots.push_back(Shot { time_s, from, to });
        }
    }

    /// The recent shots that may cross the bounds, each as `[time, x, y, x, y]`.
    pub(crate) fn shots(&self, now_s: f64, bounds: &Bounds) -> Value {
        self.shots
            .iter()
            .filter(|shot| (0.0..SHOT_S).contains(&(now_s - shot.time_s)))
            .filter(|shot| Bounds::around(shot.from, shot.to, 0.0).overlaps(bounds))
            .map(|Shot { time_s, from, to }| json!([time_s, from.x, from.y, to.x, to.y]))
            .collect()
    }
}
