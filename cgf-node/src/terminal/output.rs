//! Results on standard output, and how a failure becomes an exit status.
//!
//! Nothing here uses `println!`, which panics when the reader has gone.

use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use cgf_text::printable;
use cgf_text::words::is_active;
use serde::Serialize;

/// A failure with an exit status other than 1.
#[derive(Debug, thiserror::Error)]
pub enum Exit {
    /// Status 2: the command line is wrong in a way that its parser cannot see.
    #[error("{0}")]
    Usage(String),
    /// Status 3: there is no node to talk to.
    #[error("{0}")]
    NoNode(String),
    /// Status 0, with no message: whoever read standard output has had enough.
    #[error("standard output was closed")]
    ClosedPipe,
}

/// The error for a failed write to standard output.
pub fn stdout_error(error: io::Error) -> anyhow::Error {
    match error.kind() {
        io::ErrorKind::BrokenPipe => Exit::ClosedPipe.into(),
        _ => anyhow::Error::new(error).context("cannot write to standard output"),
    }
}

/// Prints a line of a result.
pub fn print(line: impl Display) -> anyhow::Result<()> {
    writeln!(io::stdout().lock(), "{line}").map_err(stdout_error)
}

/// Prints a result as one line of JSON.
pub fn print_json(value: &impl Serialize) -> anyhow::Result<()> {
    print(json_line(value)?)
}

/// One line of JSON with every control character escaped. Plain JSON leaves DEL and the C1
/// controls, which act on a terminal.
pub fn json_line(value: &impl Serialize) -> serde_json::Result<String> {
    let line = serde_json::to_string(value)?;
    if !line.contains(is_active) {
        return Ok(line);
    }
    let escape = |it: char| match is_active(it) {
        true => format!("\\u{:04x}", u32::from(it)),
        false => it.to_string(),
    };
    Ok(line.chars().map(escape).collect())
}

/// Prints a failure on standard error.
pub fn report(error: &anyhow::Error) {
    if crate::terminal::logging::is_json() {
        return tracing::error!("{error:#}");
    }
    // A message can quote a path or a library's error, with anything in it.
    let lines: Vec<_> = format!("{error:#}").split('\n').map(printable).collect();
    // With standard error gone too, there is nobody left to tell.
    let _ = writeln!(io::stderr(), "error: {}", lines.join("\n"));
}

/// Reports a failure, and gives the status to end with.
pub fn exit_status(result: anyhow::Result<()>) -> ExitCode {
    let Err(error) = result else {
        return ExitCode::SUCCESS;
    };
    let status = match error.downcast_ref() {
        Some(Exit::ClosedPipe) => return ExitCode::SUCCESS,
        Some(Exit::Usage(_)) => 2,
        Some(Exit::NoNode(_)) => 3,
        None => 1,
    };
    report(&error);
    ExitCode::from(status)
}
