//! The logs of Open-DIS and KDIS: lines of text, or binary records between lines of comment.

use std::io::{self, BufRead, ErrorKind, Read};
use std::time::Duration;

use anyhow::{anyhow, bail, ensure};
use cgf_pdu::{Frames, Malformed};
use cgf_text::encoding::mark_length;

use super::log_lines::{Line, nanoseconds};

/// The largest datagram in decimal, with room for spaces.
const LINE_BYTES_MAX: u64 = 1 << 19;
/// The most that a binary record can take: a time, a PDU, and the start of what follows.
const BINARY_BYTES_MAX: usize = 1 << 17;

/// Whether a file starts as text, or as a time before a binary PDU.
pub fn is_log(start: &[u8]) -> bool {
    mark_length(start) > 0
        || matches!(start.trim_ascii_start(), [b'#' | b'!', ..])
        || matches!(start, [0, _, _, _, _, _, _, _, 4..=7, ..])
        || start
            .iter()
            .all(|byte| byte.is_ascii_graphic() || byte.is_ascii_whitespace())
}

/// A datagram and its time.
type Entry = (Duration, Vec<u8>);

pub struct Log<R> {
    input: R,
    /// Bytes that have been taken from the input and not yet used.
    unread: Vec<u8>,
    /// How many lines have been read.
    lines: u64,
    /// How many entries have been given out.
    entries: u64,
    /// The last time that stood on a line of its own, or before a binary PDU.
    stamp: Duration,
    /// What follows the entry that was last given out, if that had to be known.
    ahead: Option<anyhow::Result<Option<Entry>>>,
}

fn cut_off() -> anyhow::Error {
    io::Error::from(ErrorKind::UnexpectedEof).into()
}

impl<R: BufRead> Log<R> {
    pub fn new(input: R) -> Self {
        Self {
            input,
            unread: Vec::new(),
            lines: 0,
            entries: 0,
            stamp: Duration::ZERO,
            ahead: None,
        }
    }

    /// The next datagram and its time. A last record that is cut gives an early end of file,
    /// whatever comments follow it.
    pub fn read(&mut self) -> anyhow::Result<Option<Entry>> {
        let entry = self.ahead.take().unwrap_or_else(|| self.entry());
        self.entries += 1;
        let is_suspect = match &entry {
            Ok(Some((_, datagram))) => is_cut(datagram),
            Ok(None) => return entry,
            Err(_) => true,
        };
        if self.entries > 1 && !is_suspect {
            return entry;
        }
        let following = self.entry();
        match (entry, &*self.ahead.insert(following)) {
            (_, Ok(None)) if self.entries > 1 => Err(cut_off()),
            // Open-DIS's newer recorders give the first record the time of day, and count the
            // others from it.
            (Ok(Some((first, datagram))), Ok(Some((second, _))))
                if self.entries == 1 && first > 2 * *second =>
            {
                Ok(Some((Duration::ZERO, datagram)))
            }
            (entry, _) => entry,
        }
    }

    fn entry(&mut self) -> anyhow::Result<Option<Entry>> {
        loop {
            let first = match self.unread.first() {
                Some(byte) => Some(*byte),
                None => self.input.fill_buf()?.first().copied(),
            };
            match first {
                None => return Ok(None),
                Some(0 | 4..=7) => return self.binary().map(Some),
                Some(_) => match self.line()? {
                    Line::Blank => {}
                    Line::Stamp(time) => self.stamp = time,
                    Line::Datagram(datagram) => return Ok(Some((self.stamp, datagram))),
                    Line::Record(time, datagram) => return Ok(Some((time, datagram))),
                },
            }
        }
    }

    fn line(&mut self) -> anyhow::Result<Line> {
        let mut line = Vec::new();
        let input = self.unread.as_slice().chain(&mut self.input);
        let length = input.take(LINE_BYTES_MAX).read_until(b'\n', &mut line)?;
        self.unread.drain(..length.min(self.unread.len()));
        self.lines += 1;
        let number = self.lines;
        ensure!(
            number > 1 || !line.trim_ascii().contains(&b'\r'),
            "its lines end in CR alone, not LF or CRLF"
        );
        ensure!(
            (length as u64) < LINE_BYTES_MAX,
            "line {number} is too long for a datagram"
        );
        Line::parse(&line)
            .map_err(|cause| anyhow!("line {number} is not a record of an Open-DIS log: {cause}"))
    }

    /// One binary PDU, with or without a time before it.
    fn binary(&mut self) -> anyhow::Result<Entry> {
        if self.unread.len() < BINARY_BYTES_MAX / 2 + 64 {
            let room = (BINARY_BYTES_MAX - self.unread.len()) as u64;
            self.input
                .by_ref()
                .take(room)
                .read_to_end(&mut self.unread)?;
        }
        let mut start = 0;
        if let [0, _, _, _, _, _, _, _, 4..=7, ..] = self.unread[..] {
            self.stamp = nanoseconds(std::array::from_fn(|at| self.unread[at]));
            start = 8;
        }
        let rest = &self.unread[start..];
        // One version of the recorder passes the bytes through a decoder of text.
        let is_replaced = |bytes: &&[u8]| *bytes == "\u{FFFD}".as_bytes();
        ensure!(
            self.entries > 1 || rest.windows(3).take(4096).filter(is_replaced).count() < 2,
            "the recorder saved its bytes as text, which lost those over 127; record again with ENCODING_BASE64"
        );
        let pdu = match Frames::new(rest).next() {
            Some(Ok(frame)) => frame.bytes.to_vec(),
            Some(Err(fault)) if !is_short(&fault) && rest.iter().any(|byte| *byte != 0) => {
                bail!("no binary PDU starts here: {fault}")
            }
            _ => return Err(cut_off()),
        };
        self.unread.drain(..start + pdu.len());
        Ok((self.stamp, pdu))
    }
}

/// Whether a DIS datagram stops within a PDU.
fn is_cut(datagram: &[u8]) -> bool {
    datagram.len() < 4
        || matches!(datagram, [4..=7, ..])
            && Frames::new(datagram).any(|frame| frame.is_err_and(|fault| is_short(&fault)))
}

fn is_short(fault: &Malformed) -> bool {
    matches!(
        fault,
        Malformed::ShortHeader { .. } | Malformed::LengthBeyondDatagram { .. }
    )
}
