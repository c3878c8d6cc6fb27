//! The journal's format: a starting state, then every input with its time.
//!
//! After `CGFJRNL\n` and the format's version come records. Each is a length, that length with
//! every bit flipped, a CRC-32, and then so many bytes: an [`Entry`] in MessagePack with named
//! fields, followed by its datagram or checkpoint. Numbers are 32 bits long and little-endian.

use std::io::{self, Read};

use cgf_behavior::Source;
use cgf_executive::Time;
use serde::{Deserialize, Serialize};

use super::{GRAMMAR_VERSION, Hashes, RestoreError, upgrade};
use crate::exercise::OverloadAction;
use crate::kernel::Portion;
use crate::text::printable;

const MAGIC: &[u8; 8] = b"CGFJRNL\n";
const VERSION: u32 = 2;
const FRAME_BYTES: usize = 12;
/// Well above the nesting of any entry.
const DEPTH_MAX: usize = 16;

/// Why a journal cannot be played, or not to its end.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum JournalError {
    /// It does not start as one.
    #[error("this is not a journal")]
    NotAJournal,
    /// It was written by a later build.
    #[error("the journal is of format {0}, and this build reads format {VERSION}")]
    Version(u32),
    /// A record, at this offset, is not as it was written.
    #[error("the journal is damaged at byte {0}: {1}")]
    Damaged(u64, String),
    /// A state in it cannot be gone on with.
    #[error(transparent)]
    Restore(#[from] RestoreError),
    /// It cannot be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// Its commands are in this later version of the console's language.
    #[error(
        "the journal's commands are of version {0} of the language, and this build reads version {GRAMMAR_VERSION}"
    )]
    Grammar(u32),
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    /// The link time that had been reached.
    pub(crate) at: Time,
    pub(crate) input: Input,
}

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(crate) enum Input {
    /// With a checkpoint: the state that the journal starts from.
    Start {
        /// The version of the language of its commands.
        grammar: u32,
    },
    /// The time since 1970 at which link time is zero.
    Epoch(std::time::Duration),
    /// Only time has passed. The count of events shows whether a replay has kept to the run.
    Tick {
        events: u64,
    },
    /// The state at this moment, which a replay compares with its own.
    Hashes {
        portion: Portion,
        sections: Hashes,
    },
    /// A `step` has got to this exercise time, or with none, is over.
    Stepped {
        to: Option<Time>,
    },
    /// With its bytes.
    Datagram {
        source: String,
    },
    Command {
        ticket: u64,
        line: String,
    },
    Hangup {
        ticket: u64,
    },
    Reload {
        sources: Vec<Source>,
    },
    /// With a checkpoint.
    Restore,
    Overload(OverloadAction),
    Shutdown,
}

/// The bytes of a journal that have yet to be written out.
pub(crate) struct Writer(pub(crate) Vec<u8>);

impl Writer {
    /// A journal that starts at a link time, from a checkpoint.
    pub(crate) fn start(at: Time, checkpoint: &[u8]) -> Self {
        let mut writer = Self([&MAGIC[..], &VERSION.to_le_bytes()].concat());
        let input = Input::Start {
            grammar: GRAMMAR_VERSION,
        };
        writer.append(&Entry { at, input }, checkpoint);
        writer
    }

    pub(crate) fn append(&mut self, entry: &Entry, payload: &[u8]) {
        let start = self.0.len() + FRAME_BYTES;
        self.0.resize(start, 0);
        rmp_serde::encode::write_named(&mut self.0, entry).expect("memory takes plain data");
        self.0.extend_from_slice(payload);
        let length = (self.0.len() - start) as u32;
        let frame = [length, !length, crc32fast::hash(&self.0[start..])].map(u32::to_le_bytes);
        self.0[start - FRAME_BYTES..start].copy_from_slice(frame.as_flattened());
    }
}

pub(crate) struct Reader<R> {
    input: R,
    /// Where the next record starts.
    offset: u64,
    version: u32,
}

impl<R: Read> Reader<R> {
    pub(crate) fn open(input: R) -> Result<Self, JournalError> {
        let mut reader = Self {
            input,
            offset: 12,
            version: VERSION,
        };
        let header = reader.up_to(12)?;
        let version = header.strip_prefix(MAGIC).and_then(|it| it.first_chunk());
        match version.map(|bytes| u32::from_le_bytes(*bytes)) {
            None => Err(JournalError::NotAJournal),
            Some(version) if version > VERSION => Err(JournalError::Version(version)),
            Some(version) => Ok(Self { version, ..reader }),
        }
    }

    /// The next entry and its payload, or nothing if no whole record is left.
    pub(crate) fn next(&mut self) -> Result<Option<(Entry, Vec<u8>)>, JournalError> {
        let frame = self.up_to(FRAME_BYTES as u32)?;
        let &[length, flipped, checksum] = frame.as_chunks().0 else {
            return Ok(None);
        };
        let [length, flipped, checksum] = [length, flipped, checksum].map(u32::from_le_bytes);
        if length != !flipped {
            return self.cut_or_damaged(&frame, "a record's length is wrong");
        }
        let mut record = self.up_to(length)?;
        if record.len() < length as usize {
            return Ok(None);
        }
        if checksum != crc32fast::hash(&record) {
            return self.cut_or_damaged(&record, "a record's checksum is wrong");
        }
        let mut payload = &record[..];
        let mut reader = rmp_serde::Deserializer::new(&mut payload);
        reader.set_max_depth(DEPTH_MAX);
        let unreadable = |error: rmp_serde::decode::Error| error.to_string();
        let entry = match self.version {
            VERSION => Entry::deserialize(&mut reader).map_err(unreadable),
            _ => Deserialize::deserialize(&mut reader)
                .map_err(unreadable)
                .and_then(upgrade::entry),
        };
        let entry = entry.map_err(|cause| self.damaged(&cause))?;
        if let Input::Start { grammar } = entry.input
            && grammar > GRAMMAR_VERSION
        {
            return Err(JournalError::Grammar(grammar));
        }
        record.drain(..record.len() - payload.len());
        self.offset += FRAME_BYTES as u64 + u64::from(length);
        Ok(Some((entry, record)))
    }

    pub(crate) fn damaged(&self, cause: &str) -> JournalError {
        JournalError::Damaged(self.offset, printable(cause))
    }

    /// A power cut can leave a file that ends in zeros, in place of what was last written.
    fn cut_or_damaged<T>(&mut self, read: &[u8], cause: &str) -> Result<Option<T>, JournalError> {
        let mut zeros = read.last() == Some(&0);
        while zeros {
            let more = self.up_to(1 << 16)?;
            if more.is_empty() {
                return Ok(None);
            }
            zeros = more.iter().all(|byte| *byte == 0);
        }
        Err(self.damaged(cause))
    }

    /// So many bytes, or all that are left. No more room is taken than the file can fill.
    fn up_to(&mut self, count: u32) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(count.min(1 << 16) as usize);
        let mut limited = self.input.by_ref().take(count.into());
        limited.read_to_end(&mut bytes)?;
        Ok(bytes)
    }
}
