//! `replay`: sends a capture to the network.

mod clones;
mod impairment;
mod options;
mod player;
mod retiming;

use std::path::PathBuf;
use std::time::{Duration, SystemTime};

use anyhow::{bail, ensure};
use cgf_text::parse_duration;
use cgf_wire::capture::Recorder;
use cgf_wire::network::{Network, NetworkSettings, Target};
use serde_json::json;

use crate::config::{Config, ConfigArgs};
use crate::storage::overwriting::keep_apart;
use crate::storage::recordings::create_capture;
use crate::system::{Ending, block_on};
use crate::terminal::Progress;
use crate::terminal::output::{self, Exit};

pub use options::PlayArgs;
pub use player::Player;

#[derive(clap::Args)]
pub struct ReplayArgs {
    /// Send here, in place of network.address
    #[arg(long, value_name = "HOST[:PORT]")]
    to: Option<Target>,
    /// Stop after this long
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// Also write what is sent to a capture
    #[arg(long, value_name = "FILE.pcap")]
    record: Option<PathBuf>,
    /// Print the totals as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    play: PlayArgs,
}

pub fn replay(args: &ReplayArgs) -> anyhow::Result<()> {
    let settings = args.config.load::<Config>()?.network;
    let mut player = Player::open(&args.play, true)?;
    args.play.refuse_to_overwrite(args.record.as_deref())?;
    if let Some(output) = &args.record {
        keep_apart(output, &args.config.config)?;
    }
    let counters = block_on(async {
        let mut network = open_sender(&settings, args.to.as_ref())?;
        let mut recorder = args.record.as_deref().map(create_capture).transpose()?;
        let (mut ending, mut progress) = (Ending::new(args.duration)?, Progress::new());
        let targets: Vec<_> = network
            .destinations()
            .iter()
            .map(ToString::to_string)
            .collect();
        tracing::info!("replaying to {} on {}", targets.join(", "), network.place());
        loop {
            let datagram = tokio::select! {
                biased;
                () = ending.reached() => break,
                datagram = player.next_due() => datagram?,
            };
            let Some(datagram) = datagram else { break };
            network.send(&datagram);
            if let Some(recorder) = &mut recorder {
                let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
                recorder.record(now, network.source(), network.destinations()[0], &datagram)?;
            }
            progress.show(|| player.progress());
        }
        recorder.map_or(Ok(()), Recorder::finish)?;
        Ok(network.counters().clone())
    })?;
    player.warn();
    if let Some(why) = player.why_empty() {
        bail!(why);
    }

    let (totals, impaired) = (player.totals(), player.impaired());
    if args.json {
        output::print_json(&json!({
            "datagrams": totals.datagrams,
            "pdus": totals.pdus,
            "malformed": totals.malformed,
            "impaired": impaired,
            "send_errors": counters.send_errors,
        }))?;
    } else {
        output::print(format_args!(
            "sent {} PDUs in {} datagrams{impaired}",
            totals.pdus, totals.datagrams
        ))?;
    }
    let cause = counters.last_send_error.unwrap_or_default();
    ensure!(
        counters.send_errors == 0,
        "{} datagrams were not sent: {cause}",
        counters.send_errors
    );
    Ok(())
}

/// Opens a network for sending only. It does not bind the shared port, where it would take unicast
/// meant for other programs.
pub fn open_sender(settings: &NetworkSettings, to: Option<&Target>) -> anyhow::Result<Network> {
    let mut settings = settings.clone();
    if let Some(to) = to {
        settings.address = vec![to.clone()];
        settings
            .validate("network")
            .map_err(|error| Exit::Usage(format!("--to: {}", error.cause)))?;
    }
    Network::open(&NetworkSettings {
        port: 0,
        send_port: Some(settings.destination_port()),
        ..settings
    })
}
