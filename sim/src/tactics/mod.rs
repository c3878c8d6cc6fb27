//! Terrain reasoning: where to stand to see an enemy and be hard to hit, and where to hide.
//!
//! A commander's behaviour asks for a survey, which gives each of its crews a post. The behaviours
//! then drive the crews there. A survey sees only the ground and what the commander knows.

// Each module uses only those above it.
mod exposure;
mod request;

mod queue;
mod rating;
mod targets;

mod choice;

mod survey;

mod state;

pub(crate) use exposure::Silhouette;
pub use exposure::{Exposure, exposure};
pub(crate) use request::{Crew, Post, Ranges, SurveyRequest, Wish};
pub(crate) use state::Tactics;
pub(crate) use targets::{TARGETS_MAX, fan, on_ground, spread_over};
