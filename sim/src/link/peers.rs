//! Who is sending, and what is wrong with what they send. This is for people: nothing in the
//! simulation depends on it, and it is not saved.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Display;

use cgf_executive::Time;

/// The most senders that are told apart. Further ones share one row.
const PEERS_MAX: usize = 1_000;
/// The most simulator addresses that are listed for one sender.
const APPLICATIONS_MAX: usize = 8;
/// A sender is forgotten after this long a silence.
const MEMORY_S: f64 = 600.0;
/// Rates are taken over this long, and at most `WARNINGS_MAX` warnings are logged in it.
const WINDOW_S: f64 = 5.0;
const WARNINGS_MAX: u32 = 10;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fault {
    Malformed,
    ZeroLength,
    OtherExercise,
    Implausible,
    SameApplication,
    TrackerFull,
    TableFull,
}

impl Fault {
    pub(crate) fn code(self) -> &'static str {
        match self {
            Self::Malformed => "malformed",
            Self::ZeroLength => "zero_length",
            Self::OtherExercise => "other_exercise",
            Self::Implausible => "implausible",
            Self::SameApplication => "same_application",
            Self::TrackerFull => "tracker_full",
            Self::TableFull => "table_full",
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Peer {
    /// Of its latest PDU.
    pub(crate) version: Option<u8>,
    /// Of its latest PDU.
    pub(crate) exercise: Option<u8>,
    /// The sites and applications of its entities.
    pub(crate) applications: BTreeSet<(u16, u16)>,
    pub(crate) pdus: u64,
    /// How far the peer's timestamps are ahead of ours, within half an hour.
    pub(crate) clock_offset_us: Option<i64>,
    pub(crate) heard: Time,
    /// How often each fault was seen, and what was said of the first.
    pub(crate) faults: BTreeMap<Fault, (u64, String)>,
    /// The link time and the count of PDUs at the start of the last window and of this one.
    marks: [(Time, u64); 2],
    /// Faults that have yet to be logged.
    unlogged: Vec<Fault>,
}

impl Peer {
    pub(super) fn fault(&mut self, fault: Fault, cause: impl Display) {
        let first = || {
            self.unlogged.push(fault);
            (0, cause.to_string())
        };
        self.faults.entry(fault).or_insert_with(first).0 += 1;
    }

    pub(super) fn add_application(&mut self, site: u16, application: u16) {
        if self.applications.len() < APPLICATIONS_MAX {
            self.applications.insert((site, application));
        }
    }

    /// PDUs a second, over the last five to ten seconds, or since then if it has fallen silent.
    pub(crate) fn rate(&self, now: Time) -> f64 {
        let (since, pdus) = self.marks[0];
        (self.pdus - pdus) as f64 / now.seconds_since(since).max(1.0)
    }
}

#[derive(Debug, Default)]
pub(crate) struct Peers {
    /// By source address.
    table: BTreeMap<String, Peer>,
    /// When the present window for warnings began, and how many it has had.
    warnings: (Time, u32),
}

impl Peers {
    /// Lends the row of a sender who has just been heard, then logs the faults that are new to it.
    pub(super) fn update(&mut self, source: &str, now: Time, change: impl FnOnce(&mut Peer)) {
        if now.seconds_since(self.warnings.0) >= WINDOW_S {
            self.warnings = (now, 0);
            self.table
                .retain(|_, peer| now.seconds_since(peer.heard) < MEMORY_S);
        }
        let full = self.table.len() >= PEERS_MAX;
        let peer = match self.table.get_mut(source) {
            Some(peer) => peer,
            None => {
                let name = if full { "others" } else { source };
                self.table.entry(name.to_owned()).or_insert_with(|| Peer {
                    marks: [(now, 0); 2],
                    ..Peer::default()
                })
            }
        };
        if now.seconds_since(peer.marks[1].0) >= WINDOW_S {
            peer.marks = [peer.marks[1], (now, peer.pdus)];
        }
        peer.heard = now;
        change(peer);
        while self.warnings.1 < WARNINGS_MAX
            && let Some(fault) = peer.unlogged.pop()
        {
            self.warnings.1 += 1;
            tracing::warn!(
                "from {source}: {} (`peers` counts any more)",
                peer.faults[&fault].1
            );
        }
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&String, &Peer)> {
        self.table.iter()
    }
}
