//! A table of remote things, with a limit on its size and a timeout on each row.

use std::collections::BTreeMap;

use cgf_executive::Time;

/// The most rows of one table.
const ROWS_MAX: usize = 10_000;
/// Silent rows are thrown out at most this often, so that a flood cannot make it costly.
const SWEEP_S: f64 = 1.0;

#[derive(Debug)]
pub(crate) struct Recent<K, V> {
    rows: BTreeMap<K, Row<V>>,
    swept: Time,
}

#[derive(Debug, Default)]
pub(crate) struct Row<V> {
    pub(crate) value: V,
    /// The link time of the last news.
    pub(crate) heard: Time,
    expires: Time,
}

impl<K, V> Default for Recent<K, V> {
    fn default() -> Self {
        Self {
            rows: BTreeMap::new(),
            swept: Time::ZERO,
        }
    }
}

impl<K: Ord + Copy, V: Default> Recent<K, V> {
    /// The value for a thing that has just been heard of. `None` if it is new and there is no room.
    pub(super) fn hear(&mut self, key: K, now: Time, timeout_s: f64) -> Option<&mut V> {
        if now.seconds_since(self.swept) >= SWEEP_S {
            self.swept = now;
            self.rows.retain(|_, row| now < row.expires);
        }
        if self.rows.len() >= ROWS_MAX && !self.rows.contains_key(&key) {
            return None;
        }
        let row = self.rows.entry(key).or_default();
        (row.heard, row.expires) = (now, now.plus_seconds(timeout_s));
        Some(&mut row.value)
    }

    pub(super) fn remove(&mut self, key: K) {
        self.rows.remove(&key);
    }

    pub(crate) fn get(&self, key: K, now: Time) -> Option<&Row<V>> {
        self.rows.get(&key).filter(|row| now < row.expires)
    }

    /// In order of their keys.
    pub(crate) fn iter(&self, now: Time) -> impl Iterator<Item = (K, &Row<V>)> {
        let rows = self.rows.iter().filter(move |(_, row)| now < row.expires);
        rows.map(|(key, row)| (*key, row))
    }
}
