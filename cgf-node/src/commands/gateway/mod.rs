//! `gateway`: filters and translates between two networks.

mod direction;
mod loops;
mod model;
mod settings;

use std::time::{Duration, Instant};

use anyhow::Context;
use cgf_text::parse_duration;
use cgf_wire::network::{DATAGRAM_BYTES_MAX, Network};
use serde_json::json;
use tokio::time::MissedTickBehavior;

use crate::config::ConfigArgs;
use crate::system::{Ending, block_on};
use crate::terminal::output::{self, Exit};
use direction::Direction;
use loops::Loops;

pub use settings::GatewayConfig;

/// How often the far side's dead reckoning is compared with the senders'.
const TICK: Duration = Duration::from_millis(100);
/// How many datagrams are taken from one side before the other has its turn.
const BATCH: usize = 64;

#[derive(clap::Args)]
pub struct GatewayArgs {
    #[command(flatten)]
    config: ConfigArgs,
    /// Stop after this long
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    duration: Option<Duration>,
    /// Print the totals at the end as JSON
    #[arg(long)]
    json: bool,
}

pub fn gateway(args: &GatewayArgs) -> anyhow::Result<()> {
    if args.config.config.is_none() && args.config.settings.is_empty() {
        return Err(Exit::Usage(
            "a gateway needs --config FILE, with its two networks as [a] and [b]".into(),
        )
        .into());
    }
    let mut config: GatewayConfig = args.config.load()?;
    let typed = args
        .config
        .settings
        .iter()
        .any(|(key, _)| key == "simnet.terrain")
        || std::env::var_os("CGF_SIMNET__TERRAIN").is_some();
    if let (Some(terrain), Some(file), false) =
        (&mut config.simnet.terrain, &args.config.config, typed)
    {
        *terrain = file.with_file_name(&terrain);
    }
    let mut directions = [Direction::new(&config, 0)?, Direction::new(&config, 1)?];
    let [a, b] = block_on(async {
        let ending = Ending::new(args.duration)?;
        let mut sides = [
            Network::open(&config.a).context("[a]")?,
            Network::open(&config.b).context("[b]")?,
        ];
        tracing::info!("[a] {}", sides[0]);
        tracing::info!("[b] {}", sides[1]);
        relay(&mut sides, &mut directions, ending).await;
        Ok(sides.map(|side| json!({ "send_errors": side.counters().send_errors, "dropped": side.overflows() })))
    })?;
    let [a_to_b, b_to_a] = directions.map(|direction| direction.counts());
    if args.json {
        return output::print_json(&json!({ "a_to_b": a_to_b, "b_to_a": b_to_a, "a": a, "b": b }));
    }
    output::print(format_args!("a to b: {a_to_b}\nb to a: {b_to_a}"))
}

async fn relay(sides: &mut [Network; 2], directions: &mut [Direction; 2], mut ending: Ending) {
    let mut ticks = tokio::time::interval(TICK);
    ticks.set_missed_tick_behavior(MissedTickBehavior::Delay);
    let (mut loops, mut buffer) = (Loops::new(Instant::now()), vec![0; DATAGRAM_BYTES_MAX]);
    loop {
        let tick = tokio::select! {
            biased;
            () = ending.reached() => return,
            _ = ticks.tick() => true,
            () = sides[0].readable() => false,
            () = sides[1].readable() => false,
        };
        for (near, direction) in directions.iter_mut().enumerate() {
            let (now, far) = (Instant::now(), 1 - near);
            for _ in 0..BATCH {
                let Some((length, source)) = sides[near].receive(&mut buffer) else {
                    break;
                };
                // Where the two networks overlap, one side hears what the other sends.
                if source != sides[far].source() {
                    direction.handle(now, source, &buffer[..length], &mut loops);
                }
            }
            if tick {
                direction.tick(now, &mut loops);
            }
            direction
                .datagrams()
                .for_each(|datagram| sides[far].send(&datagram));
        }
        // Under a flood a socket is always readable, and timers and signals would never be polled.
        tokio::task::yield_now().await;
    }
}
