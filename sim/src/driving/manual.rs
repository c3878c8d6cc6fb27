//! Driving by a standing speed and a standing turn.

use serde::{Deserialize, Serialize};

use super::helm::Helm;
use crate::motion::{Activity, State};

/// A heading this near is reached.
const HEADING_TOLERANCE_RAD: f64 = 1e-9;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Manual {
    pub(super) speed_mps: f64,
    /// Clockwise. Used when there is no heading to come to.
    pub(super) turn_radps: f64,
    pub(super) heading_rad: Option<f64>,
}

impl Manual {
    pub(super) fn straight(speed_mps: f64) -> Self {
        Self {
            speed_mps,
            ..Self::default()
        }
    }

    /// The next activity. The heading is forgotten once it is reached.
    pub(super) fn steer(&mut self, helm: &Helm) -> Activity {
        if let Some(heading_rad) = self.heading_rad {
            let wanted = State::at_rest(helm.state.position, heading_rad).direction;
            let angle_rad = helm.state.turn_to_rad(wanted);
            if angle_rad.abs() > HEADING_TOLERANCE_RAD {
                let (turn_radps, seconds) = helm.turn_through(angle_rad);
                return helm.review_in(seconds, helm.ask(self.speed_mps, turn_radps));
            }
            self.heading_rad = None;
        }
        helm.ask(self.speed_mps, self.turn_radps)
    }
}
