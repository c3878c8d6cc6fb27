//! Files that have failed while the node goes on.

use serde::Serialize;

/// A part of the node that depends on a file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(into = "&str")]
#[non_exhaustive]
pub enum FilePart {
    /// A capture, or a file of events or true states.
    Recording,
    /// The journal.
    Journal,
    /// The periodic checkpoint.
    Checkpoint,
    /// The terrain database.
    Terrain,
}

/// A part that has failed.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct FileFailure {
    /// What has failed.
    pub part: FilePart,
    /// The file and the cause.
    pub reason: String,
}

impl FileFailure {
    /// A failure of this part.
    pub fn new(part: FilePart, reason: String) -> Self {
        Self { part, reason }
    }
}

impl FilePart {
    pub(super) const ALL: [Self; 4] = [
        Self::Recording,
        Self::Journal,
        Self::Checkpoint,
        Self::Terrain,
    ];

    /// The code of `doctor`'s finding, and what the failure means for the operator.
    #[rustfmt::skip]
    pub(super) fn finding(self) -> (&'static str, &'static str) {
        match self {
            Self::Recording => ("recording_failed", "that recording has ended, and starts again only with the node"),
            Self::Journal => ("journal_failed", "the journal has ended, so a replay stops there"),
            Self::Checkpoint => ("checkpoint_failed", "the last good checkpoint is kept, and the node tries again each period"),
            Self::Terrain => ("terrain_damaged", "ground that cannot be read is closed; put the file back, and start the node again"),
        }
    }
}

impl From<FilePart> for &str {
    fn from(part: FilePart) -> Self {
        match part {
            FilePart::Recording => "recording",
            FilePart::Journal => "journal",
            FilePart::Checkpoint => "checkpoint",
            FilePart::Terrain => "terrain",
        }
    }
}
