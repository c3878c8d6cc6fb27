//! `list`, a page at a time, so that a million entities hold the node up no longer than a few.

use std::collections::BinaryHeap;

use cgf_pdu::EntityId;
use serde_json::Value;

use super::describe::{local, remote};
use crate::exercise::Exercise;

const PAGE_ROWS: usize = 2_000;
/// A local entity's mark is its block's index. The marks of remote ones begin here.
const REMOTE_MARKS: u64 = 1 << 48;

/// The entities to list: local ones in order of their blocks, then remote ones in order of id.
#[derive(Clone, Copy, Debug)]
pub(super) struct Listing {
    pub(super) local: bool,
    pub(super) remote: bool,
    /// The lowest mark.
    pub(super) from: u64,
}

fn remote_mark(id: EntityId) -> u64 {
    REMOTE_MARKS | u64::from(id.site) << 32 | u64::from(id.application) << 16 | u64::from(id.entity)
}

impl Listing {
    /// The first page, and the command that gives the next, if there is one.
    pub(super) fn page(self, exercise: &Exercise) -> (Value, Option<String>) {
        let world = &exercise.world;
        let blocks = world.roster.iter().take_while(|_| self.local);
        let ours: Vec<_> = blocks
            .map(|identity| identity.block)
            .filter(|block| block.index() as u64 >= self.from)
            .take(PAGE_ROWS + 1)
            .collect();

        let room = PAGE_ROWS + 1 - ours.len();
        let mut lowest = BinaryHeap::new();
        for track in world.tracker.iter().take_while(|_| self.remote && room > 0) {
            let mark = remote_mark(track.id);
            let fits = lowest.len() < room || lowest.peek().is_some_and(|&(top, _)| mark < top);
            if mark >= self.from && fits {
                lowest.push((mark, track.id));
            }
            if lowest.len() > room {
                lowest.pop();
            }
        }
        let theirs = lowest.into_sorted_vec();

        let marks = ours.iter().map(|block| block.index() as u64);
        let next = marks.chain(theirs.iter().map(|it| it.0)).nth(PAGE_ROWS);
        let tracks = theirs.iter().filter_map(|it| world.tracker.get(it.1));
        let rows = ours.iter().map(|&block| local(exercise, block));
        let rows = rows.chain(tracks.map(|track| remote(world, track)));
        let only = match (self.local, self.remote) {
            (true, true) => "",
            (true, false) => " local",
            (false, _) => " remote",
        };
        let more = next.map(|mark| format!("list{only} from {mark}"));
        (rows.take(PAGE_ROWS).collect(), more)
    }
}
