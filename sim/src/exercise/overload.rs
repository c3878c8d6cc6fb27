//! What a node gives up when it cannot keep up with its clock.

use std::time::Duration;

use cgf_executive::Time;
use serde::{Deserialize, Serialize};

use super::state::Exercise;
use crate::events::EventData;
use crate::text::values::rounded;

/// A measure against overload. The program, which has the clock, decides on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OverloadAction {
    /// Publish less: at stage 1 each entity once a second at most, at stage 2 only its heartbeats.
    /// Stage 0 is normal. No trajectory changes.
    Shed(u8),
    /// Jump to this link time while exercise time stands still, and send nothing for the time between.
    Skip(Duration),
}

impl OverloadAction {
    /// The highest stage of [`Shed`](Self::Shed).
    pub const STAGE_MAX: u8 = 2;

    pub(crate) fn apply(self, exercise: &mut Exercise) {
        let Exercise { world, updates, .. } = exercise;

        match self {
            Self::Shed(stage) => {
                let stage = stage.min(Self::STAGE_MAX);
                updates.shedding = stage;
                world.announce(match stage {
                    0 => EventData::Recovered { stage },
                    _ => EventData::Overloaded { stage },
                });
            }
            Self::Skip(link_time) => {
                let to = (Time::ZERO + link_time).max(world.link_now());
                let seconds = rounded(to.seconds_since(world.link_now()), 3);
                updates.skip_to(world, to);
                world.announce(EventData::Skipped { seconds });
            }
        }
    }
}
