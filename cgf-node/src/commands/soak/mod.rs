//! `soak`: plays a capture into a node, or through a relay, and judges the result.

mod judge;
mod ledger;
mod matching;
mod memory;
mod quantiles;
mod relay;
mod report;
mod subject;

use std::time::Duration;

use anyhow::ensure;
use cgf_text::parse_duration;
use cgf_wire::traffic::Decoder;

use super::replay::{PlayArgs, Player};
use crate::config::{Config, ConfigArgs};
use crate::storage::overwriting::keep_apart;
use crate::system::{Ending, block_on};
use crate::terminal::output::{self, Exit};
use judge::{NodeArgs, soak_node};
use relay::{RelayArgs, RelayTest};

#[derive(clap::Args)]
pub struct SoakArgs {
    /// Stop playing after this long, in real time
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// Print the verdict as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    config: ConfigArgs,
    #[command(flatten)]
    play: PlayArgs,
    #[command(flatten)]
    node: NodeArgs,
    #[command(flatten)]
    relay: RelayArgs,
}

pub fn soak(args: &SoakArgs) -> anyhow::Result<()> {
    let (config, listen): (Config, _) = (args.config.load()?, args.relay.listen);
    for path in args.node.recordings.paths() {
        ensure!(
            listen.is_none(),
            Exit::Usage("with --to there is no node to record".into())
        );
        args.play.refuse_to_overwrite(Some(path))?;
        keep_apart(path, &args.config.config)?;
    }
    let mut player = Player::open(&args.play, listen.is_some())?;
    let mut report = block_on(async {
        let ending = Ending::new(args.duration)?;
        let Some(listen) = listen else {
            return soak_node(&args.node, &args.play, config, &mut player, ending).await;
        };
        let decoder = Decoder::new(args.play.frame.frame()?);
        let test = RelayTest::open(&args.relay, listen, &config.network, decoder)?;
        test.run(&args.relay, &mut player, ending).await
    })?;
    player.warn();

    let totals = player.totals();
    (report.datagrams_sent, report.pdus_sent) = (totals.datagrams, totals.pdus);
    if totals.pdus == 0 {
        report.failures = vec![player.why_empty().unwrap_or("no PDUs were sent".into())];
    }
    report.rss_peak_mib = crate::system::process::status_mib("VmHWM");
    report.passed = report.failures.is_empty();
    let printed = if args.json {
        output::print_json(&report)
    } else {
        output::print(&report)
    };
    // The verdict stands even if nobody read it.
    ensure!(
        report.passed,
        "the soak failed: {}",
        report.failures.join("; and ")
    );
    printed
}
