//! The messages that terrain reasoning handles.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(crate) enum TacticsMessage {
    /// To the planner: do a slice of the first survey.
    Survey,
}
