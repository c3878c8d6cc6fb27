//! Finding a node, and talking to it in JSON.

use std::io::{BufRead, BufReader, Write};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, anyhow};
use serde_json::Value;

use crate::daemon::control::live_sockets;
use crate::terminal::output::Exit;

pub(super) struct Connection {
    pub(super) path: PathBuf,
    stream: BufReader<UnixStream>,
}

impl Connection {
    /// Connects to the given socket, or to the only default one, trying for up to `patience`.
    pub(super) fn open(socket: Option<&Path>, patience: Duration) -> anyhow::Result<Self> {
        let start = Instant::now();
        loop {
            let attempt = Self::attempt(socket);
            let absent =
                |error: &anyhow::Error| matches!(error.downcast_ref(), Some(Exit::NoNode(_)));
            if !attempt.as_ref().is_err_and(absent) || start.elapsed() >= patience {
                return attempt;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
    }

    fn attempt(socket: Option<&Path>) -> anyhow::Result<Self> {
        let path = socket.map_or_else(only_socket, |path| Ok(path.to_owned()))?;
        let stream = UnixStream::connect(&path).map_err(|error| {
            Exit::NoNode(format!("no node answers at {}: {error}", path.display()))
        })?;
        let stream = BufReader::new(stream);
        let mut connection = Self { path, stream };
        connection.ask("format json")?;
        Ok(connection)
    }

    /// The result of a command. A refusal is an error with the node's reason.
    pub(super) fn ask(&mut self, command: &str) -> anyhow::Result<Value> {
        // A failed write is ignored. If the node has gone, the read below reports that, or gets the
        // node's last message.
        let _ = self
            .stream
            .get_mut()
            .write_all(format!("{command}\n").as_bytes());
        let line = self
            .line()
            .ok_or_else(|| Exit::NoNode("the node has closed the connection".into()))?;
        if let Some(reason) = line.strip_prefix("error: ") {
            return Err(anyhow!(reason.to_owned()));
        }
        let mut reply: Value = serde_json::from_str(&line).context("the reply is not a node's")?;
        match reply["error"].as_str() {
            Some(reason) => Err(anyhow!(cgf_text::printable(reason))),
            None => Ok(reply.get_mut("result").map(Value::take).unwrap_or_default()),
        }
    }

    /// The next line, unless the node has gone.
    pub(super) fn line(&mut self) -> Option<String> {
        let mut line = String::new();
        self.stream.read_line(&mut line).ok()?;
        line.strip_suffix('\n').map(str::to_owned)
    }
}

fn only_socket() -> anyhow::Result<PathBuf> {
    let mut sockets = live_sockets()?;
    if sockets.len() > 1 {
        let list = sockets
            .iter()
            .map(|path| format!("\n  --socket {}", path.display()));
        let list: String = list.collect();
        return Err(Exit::Usage(format!("several nodes are running; choose one:{list}")).into());
    }
    let none = "no node is running; start one with `cgf-node run`, or name its --socket";
    sockets
        .pop()
        .ok_or_else(|| Exit::NoNode(none.into()).into())
}
