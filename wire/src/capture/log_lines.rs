//! One line of a text log of Open-DIS or KDIS.

use std::time::Duration;

use anyhow::{Context, ensure};
use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use cgf_text::encoding::mark_length;

/// What a line holds.
pub enum Line {
    /// Nothing, or a comment.
    Blank,
    /// KDIS: the time of the next datagram.
    Stamp(Duration),
    /// KDIS: a datagram in hexadecimal.
    Datagram(Vec<u8>),
    /// Open-DIS: a time and a datagram.
    Record(Duration, Vec<u8>),
}

impl Line {
    /// Tells the forms apart by the content, because the label at the top of real logs can be wrong.
    pub fn parse(line: &[u8]) -> anyhow::Result<Self> {
        let mut parts = line[mark_length(line)..].split(|byte| b"#!".contains(byte));
        let data = parts.next().unwrap_or_default().trim_ascii();
        let text = str::from_utf8(data).unwrap_or("?");
        if text.is_empty() {
            return Ok(Self::Blank);
        }
        if let Some(time) = stamp(text) {
            return Ok(Self::Stamp(time));
        }
        if let Some(bytes) = hexadecimal(text) {
            return Ok(Self::Datagram(bytes));
        }
        let mut bytes = match text.split(',').nth(2) {
            Some(_) => decimal(text)?,
            None => base64(text).context("it is not Base64, decimal or hexadecimal bytes")?,
        };
        let time = nanoseconds(*bytes.first_chunk().context("it has no time")?);
        bytes.drain(..8);
        Ok(Self::Record(time, bytes))
    }
}

/// The eight bytes that Open-DIS puts before a datagram.
pub fn nanoseconds(bytes: [u8; 8]) -> Duration {
    Duration::from_nanos(i64::from_be_bytes(bytes).max(0) as u64)
}

fn stamp(text: &str) -> Option<Duration> {
    let seconds = text.parse().ok().filter(|it| *it <= f64::from(u32::MAX))?;
    Duration::try_from_secs_f64(seconds).ok()
}

/// KDIS writes the bytes 10 to 15 with one digit.
fn hexadecimal(text: &str) -> Option<Vec<u8>> {
    let byte = |word: &str| {
        u8::from_str_radix(word, 16)
            .ok()
            .filter(|_| word.len() <= 2)
    };
    text.split_ascii_whitespace().map(byte).collect()
}

fn decimal(text: &str) -> anyhow::Result<Vec<u8>> {
    ensure!(
        text.starts_with('[') == text.ends_with(']'),
        "a bracket is missing"
    );
    let byte = |(index, field): (usize, &str)| {
        let number = field
            .trim_matches(['[', ']', ' ', '\t'])
            .parse::<i16>()
            .ok();
        let byte = number
            .filter(|it| (-128..=255).contains(it))
            .map(|it| it as u8);
        byte.with_context(|| format!("value {} is not a byte", index + 1))
    };
    text.split(',').enumerate().map(byte).collect()
}

fn base64(text: &str) -> Option<Vec<u8>> {
    let mut bytes = Vec::new();
    for field in text.split(',') {
        STANDARD.decode_vec(field.trim(), &mut bytes).ok()?;
    }
    Some(bytes)
}
