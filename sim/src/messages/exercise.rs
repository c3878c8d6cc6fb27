//! The messages that concern several subsystems, or the exercise as a whole.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum ExerciseMessage {
    /// To an entity: it has news of a contact, an order to fire, or new rules of engagement.
    Alert,
    /// To an entity: its damage or its supplies have changed.
    Damaged,
    /// To the initialization manager: sample the true states.
    Truth,
    /// To the initialization manager: it is time for a subsystem's next tick.
    Tick(super::Duty),
}
