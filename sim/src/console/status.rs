//! What `status` says.

use serde::Serialize;

use super::health::FileFailure;
use super::state::Console;
use crate::exercise::Exercise;
use crate::text::values::rounded;

/// The time and the counters.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Status {
    /// Exercise seconds.
    pub time: f64,
    /// The date and time of day in the simulated world, if the scenario or a Start has given one.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub date: Option<String>,
    /// Whether exercise time stands still.
    pub paused: bool,
    /// The entities that this node simulates.
    pub local_entities: usize,
    /// The entities that this node tracks.
    pub remote_entities: usize,
    /// Well-formed PDUs received, of any exercise.
    pub pdus_in: u64,
    /// PDUs sent.
    pub pdus_out: u64,
    /// PDUs that could not be read.
    pub malformed: u64,
    /// Datagrams that the system had no room for, and states that the tracker had none for.
    pub dropped: u64,
    /// PDUs of other exercises.
    pub other_exercise: u64,
    /// States that cannot be true, such as those with NaN in them.
    pub implausible: u64,
    /// States that came twice, or after a newer one.
    pub stale: u64,
    /// Tracks started. An entity that is dropped and comes back counts again.
    pub tracks_started: u64,
    /// The median distance from a moving entity's fix to the position that its previous fix predicted.
    pub dr_error_median_m: Option<f64>,
    /// Messages for entities that had been removed.
    pub undeliverable: u64,
    /// The stage of [`OverloadAction::Shed`](crate::OverloadAction::Shed).
    pub overload: u8,
    /// Seconds of link time that were skipped.
    pub skipped: f64,
    /// The files that have failed, if any have.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub failures: Vec<FileFailure>,
}

impl Console {
    pub(crate) fn status(&self, exercise: &Exercise) -> Status {
        Status {
            failures: self.report.failures.clone(),
            ..Status::of(exercise, self.report.overflows)
        }
    }
}

impl Status {
    pub(super) fn of(exercise: &Exercise, overflows: u64) -> Self {
        let (world, counts) = (&exercise.world, &exercise.inbox.counts);
        Self {
            time: world.now().seconds(),
            date: exercise.date().map(|date| date.to_string()),
            paused: world.executive.is_paused(),
            local_entities: world.roster.len(),
            remote_entities: world.tracker.len(),
            pdus_in: counts.pdus,
            pdus_out: exercise.outbox.pdus,
            malformed: counts.malformed,
            dropped: counts.dropped + overflows,
            other_exercise: counts.other_exercise,
            implausible: counts.implausible,
            stale: counts.stale,
            tracks_started: world.tracker.started(),
            dr_error_median_m: world
                .tracker
                .median_error_m()
                .map(|error| rounded(error, 4)),
            undeliverable: world.executive.undeliverable(),
            overload: exercise.updates.shedding,
            skipped: rounded(exercise.updates.skipped_s, 3),
            failures: Vec::new(),
        }
    }
}
