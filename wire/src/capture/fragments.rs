//! Putting IP fragments together.

use std::collections::VecDeque;
use std::net::IpAddr;
use std::time::Duration;

/// The most datagrams that can be unfinished at once. Past this limit the oldest is given up.
const PENDING_MAX: usize = 128;
/// How long the rest of a datagram may take to come. After that its number may be used again.
const PATIENCE: Duration = Duration::from_secs(30);
/// Fragments start on multiples of this.
const UNIT: usize = 8;

/// A piece of a datagram.
pub struct Fragment<'a> {
    /// The source, the destination and the datagram's number.
    pub key: (IpAddr, IpAddr, u32),
    pub offset: usize,
    /// Whether this fragment is the end of the datagram.
    pub last: bool,
    pub bytes: &'a [u8],
}

struct Pending {
    key: (IpAddr, IpAddr, u32),
    started: Duration,
    bytes: Vec<u8>,
    /// Which units of `bytes` have come.
    filled: Vec<bool>,
    /// The whole length, once the last fragment has come.
    length: Option<usize>,
}

#[derive(Default)]
pub struct Fragments {
    pending: VecDeque<Pending>,
    /// Datagrams that were given up.
    abandoned: u64,
}

impl Fragments {
    /// Takes a fragment in any order, and gives the datagram if that completes it.
    pub fn add(&mut self, time: Duration, fragment: &Fragment<'_>) -> Option<Vec<u8>> {
        while self.pending.len() > PENDING_MAX
            || self
                .pending
                .front()
                .is_some_and(|oldest| time > oldest.started + PATIENCE)
        {
            self.pending.pop_front();
            self.abandoned += 1;
        }
        let Fragment {
            key,
            offset,
            last,
            bytes,
        } = *fragment;
        let end = Some(offset + bytes.len()).filter(|&end| end <= u16::MAX.into())?;
        let index = self
            .pending
            .iter()
            .position(|pending| pending.key == key)
            .unwrap_or_else(|| {
                let (bytes, filled) = Default::default();
                self.pending.push_back(Pending {
                    key,
                    started: time,
                    bytes,
                    filled,
                    length: None,
                });
                self.pending.len() - 1
            });
        let pending = &mut self.pending[index];
        if end > pending.bytes.len() {
            pending.bytes.resize(end, 0);
            pending.filled.resize(end.div_ceil(UNIT), false);
        }
        pending.bytes[offset..end].copy_from_slice(bytes);
        pending.filled[offset / UNIT..if last { end.div_ceil(UNIT) } else { end / UNIT }]
            .fill(true);
        pending.length = pending.length.or(last.then_some(end));

        let length = pending.length?;
        if pending.filled[..length.div_ceil(UNIT)].contains(&false) {
            return None;
        }
        pending.bytes.truncate(length);
        self.pending.remove(index).map(|whole| whole.bytes)
    }

    /// How many datagrams have not come whole.
    pub fn incomplete(&self) -> u64 {
        self.abandoned + self.pending.len() as u64
    }
}
