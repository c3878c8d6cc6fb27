//! Open-DIS logs: a line for each datagram, after eight bytes of nanoseconds.

use std::io::{self, BufRead, ErrorKind, Read};
use std::time::Duration;

use anyhow::{Context, bail, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cgf_text::encoding::mark_length;

/// The largest datagram in decimal, with room for spaces.
const LINE_BYTES_MAX: u64 = 1 << 19;

/// Whether a file starts as text.
pub fn is_text(start: &[u8]) -> bool {
    mark_length(start) > 0
        || start.trim_ascii_start().starts_with(b"#")
        || start
            .iter()
            .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}

pub struct Dislog<R> {
    input: R,
    line: Vec<u8>,
    /// The number of the line in `line`.
    number: u64,
}

impl<R: BufRead> Dislog<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            line: Vec::new(),
            number: 0,
        }
    }

    /// Puts the next datagram in `bytes`, and gives its time.
    pub fn read(&mut self, bytes: &mut Vec<u8>) -> anyhow::Result<Option<Duration>> {
        loop {
            self.line.clear();
            self.number += 1;
            let length = self
                .input
                .by_ref()
                .take(LINE_BYTES_MAX)
                .read_until(b'\n', &mut self.line)?;
            if length == 0 {
                return Ok(None);
            }
            let first = self.line.trim_ascii();
            ensure!(
                self.number > 1 || !first.contains(&b'\r'),
                "its lines end in CR alone, not LF or CRLF"
            );
            ensure!(
                (length as u64) < LINE_BYTES_MAX,
                "line {} is too long for a datagram",
                self.number
            );
            let line = &self.line[mark_length(&self.line)..];
            let data = line
                .split(|&byte| byte == b'#')
                .next()
                .unwrap_or_default()
                .trim_ascii();
            if data.is_empty() {
                continue;
            }
            return match decode(data, bytes) {
                Ok(time) => Ok(Some(time)),
                Err(_) if self.number > 1 && !line.ends_with(b"\n") => {
                    Err(io::Error::from(ErrorKind::UnexpectedEof).into())
                }
                Err(error) => bail!(
                    "line {} is not a record of an Open-DIS log: {error}",
                    self.number
                ),
            };
        }
    }
}

/// Tells Base64 from decimal by the content, because the label at the top of real logs can be
/// wrong.
fn decode(line: &[u8], bytes: &mut Vec<u8>) -> anyhow::Result<Duration> {
    let fields = || line.split(|&byte| byte == b',').map(<[u8]>::trim_ascii);
    if fields().nth(2).is_some() {
        ensure!(
            line.starts_with(b"[") == line.ends_with(b"]"),
            "a bracket is missing"
        );
        for (index, field) in fields().enumerate() {
            let text = str::from_utf8(field)
                .unwrap_or_default()
                .trim_matches(['[', ']', ' ']);
            let number = text
                .parse::<i16>()
                .ok()
                .filter(|number| (-128..=255).contains(number));
            bytes.push(number.with_context(|| format!("value {} is not a byte", index + 1))? as u8);
        }
    } else {
        for field in fields() {
            STANDARD
                .decode_vec(field, bytes)
                .ok()
                .context("it is neither Base64 nor decimal bytes")?;
        }
    }
    let time_ns = i64::from_be_bytes(*bytes.first_chunk().context("it has no time")?);
    bytes.drain(..8);
    Ok(Duration::from_nanos(time_ns.max(0) as u64))
}
