//! A map whose keys are small numbers, for look-ups in inner loops. It is stored as any other map.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};

/// A stored key must be below this, as each number up to the highest takes room.
pub(crate) const NUMBERS_MAX: usize = 1 << 24;

#[derive(Clone, Debug)]
pub(crate) struct Numbered<K, V>(Vec<Option<V>>, PhantomData<K>);

impl<K, V> Default for Numbered<K, V> {
    fn default() -> Self {
        Self(Vec::new(), PhantomData)
    }
}

impl<K: From<usize> + Into<usize>, V> Numbered<K, V> {
    pub(crate) fn insert(&mut self, key: K, value: V) {
        let number = key.into();
        if self.0.len() <= number {
            self.0.resize_with(number + 1, || None);
        }
        self.0[number] = Some(value);
    }

    pub(crate) fn remove(&mut self, key: K) -> Option<V> {
        self.0.get_mut(key.into())?.take()
    }

    pub(crate) fn get(&self, key: K) -> Option<&V> {
        self.0.get(key.into())?.as_ref()
    }

    pub(crate) fn get_mut(&mut self, key: K) -> Option<&mut V> {
        self.0.get_mut(key.into())?.as_mut()
    }

    /// In order of key.
    pub(crate) fn iter(&self) -> impl DoubleEndedIterator<Item = (K, &V)> {
        let slots = self.0.iter().enumerate();
        slots.filter_map(|(number, value)| Some((number.into(), value.as_ref()?)))
    }
}

impl<K: From<usize> + Into<usize>, V> FromIterator<(K, V)> for Numbered<K, V> {
    fn from_iter<I: IntoIterator<Item = (K, V)>>(entries: I) -> Self {
        let mut map = Self::default();
        for (key, value) in entries {
            map.insert(key, value);
        }
        map
    }
}

impl<K: From<usize> + Into<usize> + Serialize, V: Serialize> Serialize for Numbered<K, V> {
    fn serialize<S: Serializer>(&self, output: S) -> Result<S::Ok, S::Error> {
        // MessagePack needs the count first.
        output.collect_map(Vec::from_iter(self.iter()))
    }
}

impl<'de, K, V> Deserialize<'de> for Numbered<K, V>
where
    K: From<usize> + Into<usize> + Copy + Ord + Deserialize<'de>,
    V: Deserialize<'de>,
{
    fn deserialize<D: Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
        let entries = BTreeMap::<K, V>::deserialize(input)?;
        match entries.keys().all(|key| (*key).into() < NUMBERS_MAX) {
            true => Ok(entries.into_iter().collect()),
            false => Err(Error::custom("a number is too large")),
        }
    }
}
