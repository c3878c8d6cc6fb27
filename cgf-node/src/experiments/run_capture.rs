//! A capture for each run of a batch.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::Context;
use cgf_wire::capture::Recorder;
use cgf_wire::network::Address;
use tempfile::NamedTempFile;

use super::variation::Change;
use crate::storage::files::{spare_stored, temporary_beside};

/// The most characters of a run's values in its file's name.
const VALUES_CHARS_MAX: usize = 120;

/// The folder of the captures.
pub struct Captures {
    folder: PathBuf,
    addresses: (Address, Address),
}

/// A capture that gets its name when its run has ended.
pub struct RunCapture {
    recorder: Recorder,
    file: NamedTempFile,
    path: PathBuf,
    addresses: (Address, Address),
}

impl Captures {
    /// `addresses` are the source and the destination of every datagram.
    pub fn create(folder: &Path, addresses: (Address, Address)) -> anyhow::Result<Self> {
        std::fs::create_dir_all(folder)
            .with_context(|| format!("cannot make {}", folder.display()))?;
        let folder = folder.to_owned();
        Ok(Self { folder, addresses })
    }

    pub fn start(&self, changes: &[Change], seed: u64) -> anyhow::Result<RunCapture> {
        let path = self.folder.join(file_name(changes, seed));
        let file = spare_stored(&path).and_then(|()| Ok(temporary_beside(&path)?));
        let file = file.with_context(|| format!("cannot write {}", path.display()))?;
        Ok(RunCapture {
            recorder: Recorder::create(file.path())?,
            file,
            path,
            addresses: self.addresses,
        })
    }
}

impl RunCapture {
    pub fn record(&mut self, time: Duration, datagram: &[u8]) -> anyhow::Result<()> {
        let (source, destination) = self.addresses;
        self.recorder.record(time, source, destination, datagram)
    }

    pub fn finish(self) -> anyhow::Result<()> {
        self.recorder.finish()?;
        let renamed = self
            .file
            .persist(&self.path)
            .map_err(|failure| failure.error);
        (renamed.map(drop)).with_context(|| format!("cannot write {}", self.path.display()))
    }
}

/// `KEY=VALUE_seed7.pcap`. If a value cannot stand in a name as it is, a checksum keeps names apart.
fn file_name(changes: &[Change], seed: u64) -> String {
    let values: String = changes
        .iter()
        .map(|(key, value)| format!("{key}={value}_"))
        .collect();
    let is_plain = |it: char| it.is_ascii_alphanumeric() || "=_.,-".contains(it);
    let mut name = values.replace(|it| !is_plain(it), "-");
    name.truncate(VALUES_CHARS_MAX);
    if name != values {
        name += &format!("{:08x}_", crc32fast::hash(values.as_bytes()));
    }
    format!("{name}seed{seed}.pcap")
}
