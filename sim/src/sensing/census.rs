//! Where everything is at one instant, by side and by cell, for the scans of that instant.

use cgf_pdu::{EntityId, Force};
use glam::DVec2;

use crate::motion::Bounds;

/// A row of cells is searched as one run, so only its height matters.
const ROW_M: f64 = 1_000.0;

#[derive(Clone, Copy)]
pub(super) struct Entry {
    pub(super) id: EntityId,
    pub(super) at: DVec2,
    pub(super) flies: bool,
}

/// One list for each side that is on the ground, and one for each that flies.
#[derive(Default)]
pub(super) struct Census([Vec<(Key, Entry)>; 8]);

/// A row, and the place along it in metres.
type Key = (i32, i32);

fn key(at: DVec2) -> Key {
    ((at.y / ROW_M).floor() as i32, at.x as i32)
}

impl Census {
    pub(super) fn add(&mut self, side: Force, entry: Entry) {
        let list = usize::from(side.0) * 2 + usize::from(entry.flies);
        self.0[list].push((key(entry.at), entry));
    }

    /// Must be called between adding and searching.
    pub(super) fn sort(&mut self) {
        for list in &mut self.0 {
            list.sort_unstable_by_key(|(key, _)| *key);
        }
    }

    /// Calls `each` for the entities of other sides within a range: `ranges_m` is for ground, then air.
    pub(super) fn others(
        &self,
        side: Force,
        at: DVec2,
        ranges_m: [f64; 2],
        mut each: impl FnMut(f64, &Entry),
    ) {
        for (index, list) in self.0.iter().enumerate() {
            if list.is_empty() || index / 2 == usize::from(side.0) {
                continue;
            }
            let range_m = ranges_m[index % 2];
            let Bounds { low, high } = Bounds::around(at, at, range_m + 1.0);
            let (low, high) = (key(low), key(high));
            let rows = low.0.max(list[0].0.0)..=high.0.min(list[list.len() - 1].0.0);
            for row in rows {
                let first = list.partition_point(|(key, _)| *key < (row, low.1));
                for (_, entry) in list[first..]
                    .iter()
                    .take_while(|(key, _)| *key <= (row, high.1))
                {
                    let squared_m2 = entry.at.distance_squared(at);
                    if squared_m2 <= range_m * range_m {
                        each(squared_m2, entry);
                    }
                }
            }
        }
    }
}
