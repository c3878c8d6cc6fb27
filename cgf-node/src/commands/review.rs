//! `review`: the plan view on a capture or a journal.

use std::time::Duration;

use anyhow::ensure;
use tokio::sync::mpsc;

use crate::daemon::view::review::{LiveRequest, Review};
use crate::daemon::{Branch, DaemonArgs, serve_branch};
use crate::exercise::ScenarioSource;
use crate::recording::{Playback, RecordingArgs};
use crate::system::{Ending, block_on};
use crate::terminal::output::{self, Exit};

#[derive(clap::Args)]
pub struct Args {
    #[command(flatten)]
    recording: RecordingArgs,
    #[command(flatten, next_help_heading = "The node that carries on live")]
    daemon: DaemonArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let exercise = &args.daemon.exercise;
    ensure!(
        exercise.checkpoints.restore.is_none() && exercise.seed.is_none(),
        Exit::Usage(
            "a review carries on from its journal, and takes no --restore or --seed".into()
        )
    );
    (args.daemon.outputs()).try_for_each(|path| args.recording.keep_apart(path))?;
    let mut settings = exercise.config.load::<crate::config::Config>()?.view;
    settings.turn_on_unless_set();
    ensure!(
        settings.is_on(),
        Exit::Usage("a review is a page, so view.listen cannot be off".into())
    );
    let playback = Playback::open(&args.recording, &exercise.config)?;
    let (sender, mut requests) = mpsc::channel(1);
    let review = Review::open(&settings, playback, sender)?;
    let result = output::print(format!("review: {}", review.address())).and_then(|()| {
        while let Some(request) = next_request(&mut requests, args.daemon.duration)? {
            if let Some(result) = carry_on(&args, request) {
                return result;
            }
        }
        Ok(())
    });
    review.close();
    result
}

/// Waits for the page to ask to go live, unless a signal or the end of the duration comes first.
fn next_request(
    requests: &mut mpsc::Receiver<LiveRequest>,
    duration: Option<Duration>,
) -> anyhow::Result<Option<LiveRequest>> {
    block_on(async {
        let mut ending = Ending::new(duration)?;
        Ok(tokio::select! {
            () = ending.reached() => None,
            request = requests.recv() => request,
        })
    })
}

/// Runs a node from the moment that the page asks for, and gives the result of that run. If the node
/// cannot start, the page is told why, and the review goes on.
fn carry_on(args: &Args, request: LiveRequest) -> Option<anyhow::Result<()>> {
    let mut answer = Some(request.answer);
    let mut run = || {
        let mut playback = Playback::open(&args.recording, &args.daemon.exercise.config)?;
        playback.play(Duration::from_secs(1), Some(request.time), |_, _, _| Ok(()))?;
        ensure!(
            playback.simulation.status().local_entities > 0,
            "the node has no entities at that moment"
        );
        let branch = Branch {
            saved: playback.simulation.save(),
            terrain: playback.simulation.into_terrain(),
            on_ready: &mut |address| {
                answer
                    .take()
                    .map(|answer| answer.send(Ok(address.to_owned())));
            },
        };
        let source = ScenarioSource::read(args.recording.scenario.as_deref())?;
        serve_branch(&source, &args.daemon, branch)
    };
    match (run(), answer) {
        (Err(error), Some(answer)) => {
            let _ = answer.send(Err(error));
            None
        }
        (result, _) => Some(result),
    }
}
