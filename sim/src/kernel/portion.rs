//! A part of a subsystem's records, so that a large state can be hashed at a bounded cost.

use serde::{Deserialize, Serialize};

/// The most entities, tracks or units whose records are in one portion.
const RECORDS_MAX: usize = 2_000;

/// Every `stride`th record, from the one at `offset`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Portion {
    offset: usize,
    stride: usize,
}

impl Portion {
    /// What a checkpoint holds.
    pub(crate) const ALL: Self = Self {
        offset: 0,
        stride: 1,
    };

    /// The portion for one turn, when the longest list has `count` records. The turns go round all
    /// the records.
    pub(crate) fn for_turn(turn: usize, count: usize) -> Self {
        let stride = count.div_ceil(RECORDS_MAX).max(1);
        let offset = turn % stride;
        Self { offset, stride }
    }

    /// The records that are in the portion. Call it before they are cloned.
    pub(crate) fn of<I: IntoIterator>(self, records: I) -> impl Iterator<Item = I::Item> {
        let records = records.into_iter();
        records.skip(self.offset).step_by(self.stride.max(1))
    }

    /// A copy of something that grows with the exercise and cannot be split. Only
    /// [`ALL`](Self::ALL) holds it.
    pub(crate) fn unsplit<T: Clone + Default>(self, whole: &T) -> T {
        match self == Self::ALL {
            true => whole.clone(),
            false => T::default(),
        }
    }
}
