//! One console connection. It has one command under way at a time, and never blocks another
//! connection.

use std::io;
use std::time::Duration;

use cgf_sim::{Code, Refusal, Reply, Request};
use serde_json::{Value, json};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader, Interest};
use tokio::net::UnixStream;
use tokio::sync::{mpsc, watch};

use super::history::History;
use crate::terminal::render;

/// The longest command, with its line end.
const LINE_BYTES_MAX: u64 = 65_536 + 2;
/// How often a waiting client is checked for having hung up.
const HANGUP_CHECK: Duration = Duration::from_millis(500);

/// A client's request to the node. All the commands of one client have the same ticket.
pub enum Inquiry {
    Command { ticket: u64, line: String },
    Hangup { ticket: u64 },
}

pub(super) struct Client {
    pub(super) stream: BufReader<UnixStream>,
    pub(super) ticket: u64,
    pub(super) json: bool,
    pub(super) inquiries: mpsc::Sender<Inquiry>,
    pub(super) replies: mpsc::Receiver<Reply>,
    pub(super) history: watch::Receiver<History>,
}

impl Client {
    pub(super) async fn serve(mut self) {
        if let Err(error) = self.converse().await {
            tracing::info!("a console client has gone: {error}");
        }
        let ticket = self.ticket;
        // This fails only when the node is ending anyway.
        let _ = self.inquiries.send(Inquiry::Hangup { ticket }).await;
    }

    async fn converse(&mut self) -> io::Result<()> {
        loop {
            let line = tokio::select! {
                line = read_line(&mut self.stream) => line?,
                () = self.inquiries.closed() => None,
            };
            let line = match line {
                None => return Ok(()),
                // Asked for from a mark, the list comes in pages, which hold up nothing.
                Some(Ok(line)) if line.trim().eq_ignore_ascii_case("units") => {
                    "units from 0".into()
                }
                Some(Ok(line)) => line,
                Some(Err(refusal)) => {
                    self.write(&Err(refusal)).await?;
                    continue;
                }
            };
            // A watch begins with the events that follow its command.
            let latest = self.history.borrow().latest();
            let ticket = self.ticket;
            let _ = self.inquiries.send(Inquiry::Command { ticket, line }).await;
            let reply = tokio::select! {
                reply = self.replies.recv() => reply,
                error = hangup(self.stream.get_ref()) => return Err(error),
            };
            let Some(reply) = reply else {
                return self
                    .write(&Err(Refusal::of(Code::ShuttingDown, "the node is ending")))
                    .await;
            };
            if let Some(Request::Format { json, .. }) = reply.request {
                self.json = json;
            }
            if reply.more.is_some() {
                self.write_pages(reply).await?;
                continue;
            }
            self.write(&reply.result).await?;
            if let Some(Request::Watch { since, .. }) = reply.request {
                return self
                    .stream_events(since.unwrap_or(latest).min(latest))
                    .await;
            }
        }
    }

    async fn write(&mut self, result: &Result<Value, Refusal>) -> io::Result<()> {
        let text = match (result, self.json) {
            (Ok(result), true) => format!("{{\"ok\":true,\"result\":{result}}}\n"),
            (Err(no), true) => format!(
                "{}\n",
                json!({"ok": false, "code": no.code, "error": no.reason})
            ),
            (Ok(result), false) => render(result) + "ok\n",
            (Err(no), false) => format!("error: {}\n", cgf_text::printable(&no.reason)),
        };
        self.stream.write_all(text.as_bytes()).await
    }

    /// Writes a long list as one reply. Each page is fetched once the client has read the page
    /// before.
    async fn write_pages(&mut self, mut page: Reply) -> io::Result<()> {
        let mut begun = false;
        loop {
            let rows = page.result.unwrap_or_default();
            let mut text = String::new();
            if self.json {
                for row in rows.as_array().into_iter().flatten() {
                    text += if begun {
                        ","
                    } else {
                        "{\"ok\":true,\"result\":["
                    };
                    text += &row.to_string();
                    begun = true;
                }
            } else {
                let table = render(&rows);
                text.extend(table.split_inclusive('\n').skip(begun.into()));
                begun = true;
            }
            drop(rows);
            let Some(line) = page.more else {
                text += if self.json { "]}\n" } else { "ok\n" };
                return self.stream.write_all(text.as_bytes()).await;
            };
            self.stream.write_all(text.as_bytes()).await?;
            let ticket = self.ticket;
            let _ = self.inquiries.send(Inquiry::Command { ticket, line }).await;
            let next = self.replies.recv().await;
            page = next.ok_or_else(|| io::Error::other("the node ended during its list"))?;
        }
    }

    async fn stream_events(&mut self, mut seen: u64) -> io::Result<()> {
        loop {
            let lines = self.history.borrow_and_update().lines_after(&mut seen);
            if !lines.is_empty() {
                self.stream.write_all(lines.as_bytes()).await?;
                continue;
            }
            tokio::select! {
                changed = self.history.changed() => if changed.is_err() {
                    return Ok(());
                },
                _ = hangup(self.stream.get_ref()) => return Ok(()),
            }
        }
    }
}

/// The next line, or `None` at the end of the input. A line that is too long is skipped and
/// refused.
async fn read_line(
    stream: &mut BufReader<UnixStream>,
) -> io::Result<Option<Result<String, Refusal>>> {
    let (mut line, mut too_long) = (Vec::new(), false);
    loop {
        line.clear();
        let read = (&mut *stream)
            .take(LINE_BYTES_MAX)
            .read_until(b'\n', &mut line)
            .await?;
        if line.ends_with(b"\n") || (read as u64) < LINE_BYTES_MAX {
            break;
        }
        too_long = true;
    }
    Ok(match String::from_utf8(line) {
        _ if too_long => Some(Err(Refusal::of(
            Code::Limit,
            "a command is at most 65536 bytes long",
        ))),
        Ok(line) if line.is_empty() => None,
        Ok(line) => Some(Ok(line.trim_end().to_owned())),
        Err(_) => Some(Err(Refusal::of(
            Code::BadCommand,
            "the line is not UTF-8 text",
        ))),
    })
}

/// Waits until the client can no longer be written to. The end of the client's input is not enough:
/// `echo status | nc -U` closes one direction and still reads.
async fn hangup(stream: &UnixStream) -> io::Error {
    loop {
        tokio::time::sleep(HANGUP_CHECK).await;
        match stream.ready(Interest::WRITABLE).await {
            Ok(ready) if !ready.is_write_closed() => {}
            Ok(_) => return io::Error::other("it hung up before its reply"),
            Err(error) => return error,
        }
    }
}
