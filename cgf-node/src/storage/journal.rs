//! The file of `run --journal`. It grows in place, so that a crash loses only its end.

use std::fs::File;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::Context;
use cgf_sim::{FileFailure, FilePart, Simulation};

use super::files::keep_as_old;

/// With no input, the journal is told this often how far time has got.
const TICK: Duration = Duration::from_millis(250);

pub struct JournalFile {
    path: PathBuf,
    /// The open file, or the error that ended the journal.
    file: anyhow::Result<File>,
    written: Instant,
}

impl JournalFile {
    /// Starts a journal. An earlier one, which a crash may have left, is kept as `FILE.old`.
    pub fn create(path: &Path, simulation: &mut Simulation) -> anyhow::Result<Self> {
        let mut create = || {
            keep_as_old(path)?;
            let mut file = File::create(path)?;
            simulation.start_journal();
            file.write_all(&simulation.poll_journal()).map(|()| file)
        };
        let file = create().with_context(|| format!("cannot write {}", path.display()))?;
        Ok(Self {
            path: path.to_owned(),
            file: Ok(file),
            written: Instant::now(),
        })
    }

    /// Writes the latest inputs. If that fails, the journal ends and the node goes on.
    pub fn tend(&mut self, simulation: &mut Simulation) {
        let is_due = simulation.journal_backlog() > 0 || self.written.elapsed() >= TICK;
        let (true, Ok(file)) = (is_due, &mut self.file) else {
            return;
        };
        self.written = Instant::now();
        if let Err(error) = file.write_all(&simulation.poll_journal()) {
            let error = anyhow::anyhow!("cannot write {}: {error}", self.path.display());
            tracing::error!("{error}; the journal ends here");
            simulation.stop_journal();
            self.file = Err(error);
        }
    }

    pub fn failure(&self) -> Option<FileFailure> {
        let error = self.file.as_ref().err()?;
        Some(FileFailure::new(FilePart::Journal, error.to_string()))
    }

    /// Ends the journal. Returns an error if the journal is incomplete.
    pub fn finish(mut self, simulation: &mut Simulation) -> anyhow::Result<()> {
        self.tend(simulation);
        self.file.map(drop)
    }
}
