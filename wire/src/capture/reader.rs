//! A capture as a stream of DIS and SIMNET datagrams.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use cgf_text::printable;

use super::container::{Container, Record};
use super::datagram::Datagram;
use super::layers::Layers;
use super::selection::Selection;

/// Which part of a capture is read. Times count from the first PDU.
#[derive(Clone, Debug, Default)]
pub struct Part {
    /// Datagrams before this time are skipped.
    pub from: Duration,
    /// The capture ends at this time.
    pub until: Option<Duration>,
    /// The UDP ports to take. With none, the ports are found by their content.
    pub ports: Vec<u16>,
}

/// A capture file that is being read.
pub struct Capture {
    path: PathBuf,
    part: Part,
    /// The file's reader, or `None` once the capture has ended.
    container: Option<Container>,
    layers: Layers,
    selection: Selection,
    record: Record,
    datagram: Datagram,
    /// The time of the first simulation datagram.
    start: Option<Duration>,
    /// Records read, of any traffic.
    records: u64,
    /// Simulation datagrams that the snap length cut.
    snapped: u64,
    /// Whether the file stops within a record.
    ends_early: bool,
}

fn cannot_read(path: &Path) -> String {
    format!("cannot read {}", path.display())
}

impl Capture {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, part: Part) -> anyhow::Result<Self> {
        let input: Box<dyn Read + Send> = if path == "-" {
            Box::new(io::stdin())
        } else {
            Box::new(File::open(path).with_context(|| cannot_read(path))?)
        };
        Self::from_reader(input, path, part)
    }

    /// Reads a capture from any source. `path` is what messages call it.
    pub fn from_reader(
        input: Box<dyn Read + Send>,
        path: &Path,
        part: Part,
    ) -> anyhow::Result<Self> {
        Ok(Self {
            container: Some(Container::open(input).with_context(|| cannot_read(path))?),
            path: path.into(),
            layers: Layers::default(),
            selection: Selection::new(&part.ports),
            part,
            record: Record::default(),
            datagram: Datagram::default(),
            start: None,
            records: 0,
            snapped: 0,
            ends_early: false,
        })
    }

    /// The next simulation datagram in the chosen part.
    pub fn read(&mut self) -> anyhow::Result<Option<&Datagram>> {
        while self.read_record()? {
            let (record, datagram) = (&mut self.record, &mut self.datagram);
            datagram.time = record.time;
            match record.link {
                None => std::mem::swap(&mut datagram.payload, &mut record.bytes),
                Some(link) if self.layers.unwrap(link, &record.bytes, datagram).is_some() => {}
                Some(_) => continue,
            }
            if !self.selection.takes(datagram) {
                continue;
            }
            let elapsed = datagram
                .time
                .saturating_sub(*self.start.get_or_insert(datagram.time));
            if self.part.until.is_some_and(|until| elapsed >= until) {
                self.container = None;
            } else if elapsed >= self.part.from {
                if datagram.cut {
                    self.snapped += 1;
                    self.selection.keep_whole_pdus(&mut datagram.payload);
                }
                if !(datagram.cut && datagram.payload.is_empty()) {
                    return Ok(Some(&self.datagram));
                }
            }
        }
        Ok(None)
    }

    /// The time of the first simulation datagram, once one has been read.
    pub fn start(&self) -> Duration {
        self.start.unwrap_or_default()
    }

    /// Warns of whatever could not be used so far.
    pub fn warn(&self) {
        let (path, incomplete) = (self.path.display(), self.layers.fragments.incomplete());
        if self.ends_early {
            tracing::warn!(
                "{path} is cut off in record {}; the whole ones were used",
                self.records + 1
            );
        }
        if self.snapped > 0 {
            tracing::warn!(
                "{path}: the snap length cut {} datagrams short, and only their whole PDUs were used; capture with -s 0",
                self.snapped
            );
        }
        if incomplete > 0 {
            tracing::warn!(
                "{path}: {incomplete} UDP datagrams lack some of their IP fragments, and were skipped"
            );
        }
        if let Some(link) = self.layers.unknown_link {
            tracing::warn!(
                "{path}: packets of link type {link:?} cannot be read, and were skipped"
            );
        }
    }

    /// A message that says why the capture gave no PDUs.
    pub fn why_empty(&self) -> String {
        let cause = match self.start {
            None => format!("none of its {} records is DIS or SIMNET", self.records),
            Some(_) => "none is whole, within the time window and past the filters".into(),
        };
        format!("no PDUs in {}: {cause}", self.path.display())
    }

    fn read_record(&mut self) -> anyhow::Result<bool> {
        let Some(container) = &mut self.container else {
            return Ok(false);
        };
        match container.read(&mut self.record) {
            Ok(found) => {
                self.records += u64::from(found);
                Ok(found)
            }
            Err(error)
                if self
                    .container
                    .take()
                    .is_some_and(|rest| rest.stopped_at_cut(&error)) =>
            {
                self.ends_early = true;
                Ok(false)
            }
            Err(error) => Err(anyhow!(
                "cannot read {}: record {} is damaged: {}",
                self.path.display(),
                self.records + 1,
                printable(&error.root_cause().to_string())
            )),
        }
    }
}
