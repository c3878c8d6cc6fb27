//! `debrief`: what happened in a capture or a journal.

mod account;
mod map;
mod page;
mod text;

use std::path::PathBuf;
use std::time::Duration;

use self::account::Account;
use self::map::Trails;
use crate::config::ConfigArgs;
use crate::recording::{Entry, Ledger, Playback, RecordingArgs};
use crate::storage::files::write_whole;
use crate::terminal::output;

/// The time between the points of a track on the map.
const PERIOD: Duration = Duration::from_secs(2);

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    recording: RecordingArgs,
    /// Also write a page to hand out, with a map and plots
    #[arg(long, short, value_name = "REPORT.html")]
    output: Option<PathBuf>,
    /// Print everything as JSON
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    config: ConfigArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    (args.output.iter()).try_for_each(|path| args.recording.keep_apart(path))?;
    let mut playback = Playback::open(&args.recording, &args.config)?;
    let (mut ledger, mut trails) = (Ledger::complete(), Trails::default());
    playback.play(PERIOD, None, |playback, time_s, cue| {
        if let Some(Entry::Sample(records)) = ledger.take(&playback.simulation, time_s, &cue) {
            trails.extend(&records);
        }
        Ok(())
    })?;
    let account = Account::of(&playback, &ledger);
    if let Some(path) = &args.output {
        let ground = playback.has_ground.then(|| playback.simulation.terrain());
        let map = map::draw(&ledger, &trails, ground)?;
        write_whole(path, page::write(&account, &ledger, &map).as_bytes())?;
    }
    match args.json {
        true => output::print_json(&account),
        false => output::print(text::write(&account).trim_end()),
    }
}
