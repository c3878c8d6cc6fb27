//! A journal as the input of the simulation that it starts from.

use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::time::Duration;

use cgf_sim::{Journal, Played, Saved, Simulation};
use cgf_text::format_duration;

use super::{Fed, Input};

pub(super) struct JournalInput {
    journal: Journal<BufReader<File>>,
    is_cut: bool,
}

impl JournalInput {
    pub(super) fn open(path: &Path) -> anyhow::Result<(Self, Saved)> {
        let (journal, saved) = Journal::open(BufReader::new(File::open(path)?))?;
        let is_cut = false;
        Ok((Self { journal, is_cut }, saved))
    }
}

impl Input for JournalInput {
    fn feed(&mut self, simulation: &mut Simulation, until: Duration) -> anyhow::Result<Fed> {
        simulation.hold_at(Some(until));
        if simulation.is_held() {
            return Ok(Fed::Arrived);
        }
        // No link time is out of reach: the hold decides how far a batch goes.
        let played = self.journal.play(simulation, Duration::MAX)?;
        self.is_cut = matches!(played, Played::Cut);
        Ok(match played {
            Played::All | Played::Cut => Fed::End,
            _ => Fed::Some,
        })
    }

    fn gaps(&self) -> Vec<String> {
        let cut = "the journal is cut short: the run went on after its end";
        let parted = self.journal.diverged().map(|time| {
            format!(
                "by {} the replay has parted from the run, so what follows may not be what happened: \
                 only the build that wrote a journal repeats it",
                format_duration(time)
            )
        });
        let cut = self.is_cut.then(|| cut.to_owned());
        cut.into_iter().chain(parted).collect()
    }
}
