//! `inspect`: what is in a capture, or on the network.

mod fields;
mod listing;
mod radio;
mod summary;

use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use cgf_text::parse_duration;
use cgf_wire::capture::{Datagram, Recorder};
use cgf_wire::network::{DATAGRAM_BYTES_MAX, Network};
use cgf_wire::traffic::{Decoder, Filter};

use super::traffic_args::{CaptureArgs, FilterArgs, FrameArgs};
use crate::config::{Config, ConfigArgs, type_names};
use crate::storage::overwriting::keep_apart;
use crate::storage::recordings::create_capture;
use crate::system::{Ending, block_on};
use crate::terminal::{Progress, output};
use listing::Listing;
use summary::Summary;

/// How long the network may be silent before the likely causes are given.
const SILENCE: Duration = Duration::from_secs(6);
/// How many datagrams are read between looks at the clock and at signals.
const BATCH: usize = 256;

#[derive(clap::Args)]
pub struct InspectArgs {
    /// A pcap, pcapng, Open-DIS log or raw PDU file, perhaps gzipped; - is standard input
    #[arg(required_unless_present = "live", conflicts_with_all = ["live", "duration", "record"])]
    capture: Option<PathBuf>,
    /// Read the network instead, as the [network] settings say
    #[arg(long, conflicts_with_all = ["from", "until", "capture_port"])]
    live: bool,
    /// Print totals in place of each PDU
    #[arg(long)]
    summary: bool,
    /// Print JSON, one object a line
    #[arg(long)]
    json: bool,
    /// Stop once this many PDUs have been read
    #[arg(long, value_name = "N")]
    count: Option<u64>,
    /// With --live, stop after this long
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// With --live, also write every datagram to a capture
    #[arg(long, value_name = "FILE.pcap")]
    record: Option<PathBuf>,
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    part: CaptureArgs,
    #[command(flatten)]
    filter: FilterArgs,
    #[command(flatten)]
    frame: FrameArgs,
}

struct Inspector {
    decoder: Decoder,
    filter: Filter,
    summary: Summary,
    /// `None` when only totals are wanted.
    listing: Option<Listing>,
    /// How many PDUs are wanted.
    count: u64,
}

pub fn inspect(args: &InspectArgs) -> anyhow::Result<()> {
    let names = type_names(&args.config.load::<Config>()?.network)?;
    let mut inspector = Inspector {
        decoder: Decoder::new(args.frame.frame()?),
        filter: args.filter.filter()?,
        summary: Summary::default(),
        listing: (!args.summary).then(|| Listing::new(args.json, names)),
        count: args.count.unwrap_or(u64::MAX),
    };
    match &args.capture {
        Some(path) => inspector.read_capture(path, &args.part)?,
        None => block_on(inspector.read_network(args))?,
    }
    inspector.flush()?;
    match (args.summary, args.json) {
        (true, true) => output::print_json(&inspector.summary.to_json()),
        (true, false) => output::print(&inspector.summary),
        (false, _) => Ok(()),
    }
}

impl Inspector {
    fn read_capture(&mut self, path: &Path, part: &CaptureArgs) -> anyhow::Result<()> {
        let mut capture = part.open(path)?;
        let mut progress = self.listing.is_none().then(Progress::new);
        while self.wants_more()
            && let Some(datagram) = capture.read()?
        {
            let datagram = datagram.clone();
            self.take(&datagram, capture.start())?;
            if let Some(progress) = &mut progress {
                progress.show(|| format!("{} PDUs", self.summary.pdus));
            }
        }
        drop(progress);
        self.flush()?;
        capture.warn();
        if self.summary.pdus == 0 {
            tracing::warn!("{}", capture.why_empty());
        }
        Ok(())
    }

    async fn read_network(&mut self, args: &InspectArgs) -> anyhow::Result<()> {
        let settings = args.config.load::<Config>()?.network;
        if let Some(output) = &args.record {
            keep_apart(output, args.config.config.iter().chain(&args.frame.terrain))?;
        }
        let mut network = Network::open(&settings)?;
        let mut recorder = args.record.as_deref().map(create_capture).transpose()?;
        let mut ending = Ending::new(args.duration)?;
        tracing::info!("listening at {} on {}", network.local(), network.place());

        let now = || SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let (start, mut buffer, mut explained) = (now(), vec![0; DATAGRAM_BYTES_MAX], false);
        let silence = tokio::time::Instant::now() + SILENCE;
        while self.wants_more() {
            tokio::select! {
                () = ending.reached() => break,
                () = tokio::time::sleep_until(silence), if !explained => {
                    explained = true;
                    self.explain_silence(&network);
                }
                () = network.readable() => tokio::task::yield_now().await,
            }
            for _ in 0..BATCH {
                let Some((length, source)) =
                    network.receive(&mut buffer).filter(|_| self.wants_more())
                else {
                    break;
                };
                let (time, payload) = (now(), buffer[..length].to_vec());
                if let Some(recorder) = &mut recorder {
                    recorder.record(time, source, network.local(), &payload)?;
                }
                self.take(
                    &Datagram {
                        time,
                        source: Some(source),
                        payload,
                        ..Datagram::default()
                    },
                    start,
                )?;
            }
            self.flush()?;
        }
        if !explained {
            self.explain_silence(&network);
        }
        if let overflows @ 1.. = network.overflows() {
            tracing::warn!(
                "{overflows} datagrams came faster than they could be read, and were lost"
            );
        }
        recorder.map_or(Ok(()), Recorder::finish)
    }

    fn explain_silence(&self, network: &Network) {
        let cause = match network.counters().received {
            _ if self.summary.pdus > 0 => return,
            1.. => "datagrams arrive, but they are malformed or the filters take them out".into(),
            0 if network.on_loopback() => format!("this is listening on {}", network.place()),
            0 => "check network.port, the firewall, and that network.address names the multicast group if the others use one".into(),
        };
        tracing::warn!("no PDUs at {}: {cause}", network.local());
    }

    fn wants_more(&self) -> bool {
        self.summary.pdus < self.count
    }

    /// Counts and lists one datagram. `start` is the time that the listing counts from.
    fn take(&mut self, datagram: &Datagram, start: Duration) -> anyhow::Result<()> {
        let (mut listed, mut any) = (Ok(()), false);
        self.decoder.decode(&datagram.payload, |received| {
            if received.is_ok_and(|received| !self.filter.admits(&received)) {
                return;
            }
            any = true;
            self.summary.add(datagram, &received, &self.decoder.frame);
            if let (Some(listing), Ok(())) = (&mut self.listing, &listed) {
                listed = listing.add(datagram, start, &received, &self.decoder.frame);
            }
        });
        self.summary.datagrams += u64::from(any);
        listed.map_err(output::stdout_error)
    }

    fn flush(&mut self) -> anyhow::Result<()> {
        self.listing
            .as_mut()
            .map_or(Ok(()), Listing::flush)
            .map_err(output::stdout_error)
    }
}
