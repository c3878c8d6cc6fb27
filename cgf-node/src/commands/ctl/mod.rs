//! `ctl`: the console's client.

mod connection;
mod paths;
mod prompt;
mod session;

use std::io::{self, BufRead, IsTerminal};
use std::path::PathBuf;
use std::time::Duration;

use anyhow::{Context, ensure};
use cgf_text::encoding::without_mark;
use cgf_text::parse_duration;

use crate::config::{Config, ConfigArgs};
use crate::daemon::control::default_socket;
use crate::terminal::output::{self, Exit};
use connection::Connection;
use session::Session;

#[derive(clap::Args)]
pub struct Args {
    /// One command; with none, a prompt, or commands from standard input
    command: Vec<String>,
    /// The node's control socket [default: that of the only node running, or of --config]
    #[arg(long, value_name = "PATH")]
    socket: Option<PathBuf>,
    /// Print results as JSON
    #[arg(long)]
    json: bool,
    /// Return when the order ends, and fail if it failed or was cancelled
    #[arg(long)]
    wait: bool,
    /// Wait this long for the node to come up
    #[arg(long, value_name = "T", value_parser = parse_duration)]
    wait_ready: Option<Duration>,
    #[command(flatten)]
    config: ConfigArgs,
}

pub fn run(args: Args) -> anyhow::Result<()> {
    let line = join(&args.command)?;
    let mut socket = args.socket;
    if socket.is_none() && args.config.says_anything() {
        let Config { network, .. } = args.config.load()?;
        socket = Some(default_socket(network.site, network.application)?);
    }
    let mut session = Session {
        connection: Connection::open(socket.as_deref(), args.wait_ready.unwrap_or_default())?,
        json: args.json,
        wait: args.wait,
    };
    if !args.command.is_empty() {
        session.command(&line)
    } else if io::stdin().is_terminal() {
        prompt::converse(&mut session)
    } else {
        script(&mut session)
    }
}

/// Joins the words that the shell split into one command. A single word is taken as the whole
/// command.
fn join(words: &[String]) -> anyhow::Result<String> {
    if words.iter().any(|word| word.contains(['\n', '\r'])) {
        return Err(
            Exit::Usage("a command is one line; send several on standard input".into()).into(),
        );
    }
    let quote = |word: &String| match word.trim() {
        word if words.len() > 1
            && !word.contains('"')
            && (word.is_empty() || word.contains(' ')) =>
        {
            format!("\"{word}\"")
        }
        word => word.to_owned(),
    };
    Ok(words.iter().map(quote).collect::<Vec<_>>().join(" "))
}

/// Sends every line of standard input, and fails at the end if any was refused.
fn script(session: &mut Session) -> anyhow::Result<()> {
    let mut refused = 0;
    for (index, line) in io::stdin().lock().lines().enumerate() {
        let place = || format!("line {}", index + 1);
        let line = line.with_context(place)?;
        let line = without_mark(&line).trim();
        if line.is_empty() || line.starts_with('#') {
            continue;
        }
        match session.command(line) {
            Err(error) if error.is::<Exit>() => return Err(error),
            Err(error) => {
                output::report(&error.context(place()));
                refused += 1;
            }
            Ok(()) => {}
        }
    }
    ensure!(refused == 0, "{refused} of the commands failed");
    Ok(())
}
