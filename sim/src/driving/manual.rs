//! Driving by a standing speed and a standing turn.

use glam::DVec2;
use serde::{Deserialize, Serialize};

use super::helm::Helm;
use super::shunting::shunt;
use crate::motion::{Activity, State};

/// A heading this near is reached.
const HEADING_TOLERANCE_RAD: f64 = 1e-9;
/// How far a hull on wheels goes to and fro to turn on the spot.
const STROKE_M: f64 = 2.0;
/// With a wider turn than this, as a ship's, that would take hours. It gathers way and comes round.
const SHUNTING_RADIUS_MAX_M: f64 = 30.0;
const STEERAGE_MPS: f64 = 4.0;

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub(super) struct Manual {
    pub(super) speed_mps: f64,
    /// Clockwise. Used when there is no heading to come to.
    pub(super) turn_radps: f64,
    pub(super) heading_rad: Option<f64>,
    /// Where a hull on wheels stood when it began to turn to that.
    pub(super) pivot: Option<DVec2>,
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
                let needs_way = helm.limits.radius_m > 0.0 && self.speed_mps == 0.0;
                if needs_way && helm.limits.radius_m <= SHUNTING_RADIUS_MAX_M {
                    if helm.state.speed_mps == 0.0 {
                        self.pivot.get_or_insert(helm.state.position);
                    }
                    return match self.pivot {
                        Some(pivot) => shunt(helm, pivot, STROKE_M, angle_rad),
                        None => helm.review_in(1.0, helm.ask(0.0, 0.0)),
                    };
                }
                let (turn_radps, seconds) = helm.turn_through(angle_rad);
                let speed_mps = if needs_way {
                    STEERAGE_MPS
                } else {
                    self.speed_mps
                };
                return helm.review_in(seconds, helm.ask(speed_mps, turn_radps));
            }
            (self.heading_rad, self.pivot) = (None, None);
        }
        // A fixed wing cannot stop, and circles instead.
        if !helm.limits.can_stop() && (self.speed_mps, self.turn_radps) == (0.0, 0.0) {
            return helm.ask(0.0, helm.limits.turn_radps);
        }
        helm.ask(self.speed_mps, self.turn_radps)
    }
}
