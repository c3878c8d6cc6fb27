//! A capture as a stream of DIS and SIMNET datagrams.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use cgf_text::{parse_duration, printable};

use super::container::{Container, Record};
use super::datagram::Datagram;
use super::layers::Layers;
use super::selection::Selection;
use crate::output::Exit;

/// Which part of a capture is read.
#[derive(Clone, Debug, Default, clap::Args)]
#[command(next_help_heading = "Part of the capture")]
pub struct CaptureArgs {
    /// Skip this much, counted from the first PDU
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    from: Option<Duration>,
    /// Stop here, counted from the first PDU
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    until: Option<Duration>,
    /// Take only what was sent to these UDP ports [default: find them by content]
    #[arg(long, value_name = "PORT", value_delimiter = ',')]
    capture_port: Vec<u16>,
}

pub struct Capture {
    path: PathBuf,
    args: CaptureArgs,
    /// `None` once it has ended.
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

impl Capture {
    /// Opens a file, or standard input for `-`.
    pub fn open(path: &Path, args: &CaptureArgs) -> anyhow::Result<Self> {
        if args
            .until
            .is_some_and(|until| until <= args.from.unwrap_or_default())
        {
            return Err(Exit::Usage("--until must be later than --from".into()).into());
        }
        let open = || {
            let input: Box<dyn Read + Send> = if path == "-" {
                Box::new(io::stdin())
            } else {
                Box::new(File::open(path)?)
            };
            Container::open(input)
        };
        Ok(Self {
            container: Some(open().with_context(|| format!("cannot read {}", path.display()))?),
            path: path.into(),
            args: args.clone(),
            layers: Layers::default(),
            selection: Selection::new(&args.capture_port),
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
            if self.args.until.is_some_and(|until| elapsed >= until) {
                self.container = None;
            } else if elapsed >= self.args.from.unwrap_or_default() {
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

    /// Why nothing came of it.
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
