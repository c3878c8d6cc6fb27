//! Reading a capture or a journal back, for `debrief`, `review` and `export`.
//!
//! Both are played through a simulation. A journal repeats its run. A capture is fed to a node that
//! has no entities of its own, which tracks and reports as it would have done on the network.

// Each module uses only those above it.
mod capture;
mod journal;
mod playback;

mod ledger;

pub use ledger::{Burst, Engagement, Entity, Entry, Kill, Ledger, Outcome, Shot};
pub use playback::{Cue, Playback, RecordingArgs};

use std::time::Duration;

use cgf_sim::Simulation;

/// What one batch of a recording's input led to.
enum Fed {
    /// Some work was done.
    Some,
    /// The simulation is at the exercise time that was asked for.
    Arrived,
    /// The recording is over.
    End,
}

/// A capture or a journal, as the input of a simulation.
trait Input {
    /// Does one batch of work towards an exercise time.
    fn feed(&mut self, simulation: &mut Simulation, until: Duration) -> anyhow::Result<Fed>;

    /// An exercise time before which an empty exercise stays empty.
    fn quiet_until(&self) -> Duration {
        Duration::ZERO
    }

    /// What the recording lacks, as far as it has been read.
    fn gaps(&self) -> Vec<String>;
}
