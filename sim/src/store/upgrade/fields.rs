//! Carrying frozen structs over into today's records, by the names of their fields.

use serde::de::{DeserializeOwned, IgnoredAny};
use serde::{Deserialize, Serialize};

use crate::store::msgpack::Reader;

/// A new record, or why the old one does not make one.
pub(super) type Upgraded<T> = Result<T, String>;

const MEMORY: &str = "memory takes plain data";

/// Today's type from a frozen value that has the same stored shape.
pub(super) fn carry<New: DeserializeOwned>(old: &impl Serialize) -> Upgraded<New> {
    unpack(&pack(old))
}

fn pack(value: &(impl Serialize + ?Sized)) -> Vec<u8> {
    rmp_serde::to_vec_named(value).expect(MEMORY)
}

fn unpack<New: DeserializeOwned>(mut bytes: &[u8]) -> Upgraded<New> {
    let buffer_bytes = bytes.len().min(1 << 16);
    New::deserialize(&mut Reader::new(&mut bytes, buffer_bytes)).map_err(|error| error.to_string())
}

/// A struct on its way from one shape to another: the names of its fields, and their packed values.
///
/// For example, `Fields::of(old).rename("habits", "memory").set("morale", &1.0).finish()`.
#[derive(Default)]
pub(super) struct Fields(Vec<(String, Vec<u8>)>);

impl Fields {
    /// The fields of a struct.
    pub(super) fn of(old: &impl Serialize) -> Self {
        let bytes = pack(old);
        let mut rest = &bytes[..];
        let count = rmp::decode::read_map_len(&mut rest).expect("a struct is packed as a map");
        let fields = (0..count).map(|_| {
            let name = rmp_serde::from_read(&mut rest).expect("a field has a name");
            let start = rest;
            let skipped = IgnoredAny::deserialize(&mut rmp_serde::Deserializer::new(&mut rest));
            skipped.expect("a field has a value");
            (name, start[..start.len() - rest.len()].to_vec())
        });
        Self(fields.collect())
    }

    pub(super) fn without(mut self, name: &str) -> Self {
        self.0.retain(|(known, _)| known != name);
        self
    }

    pub(super) fn rename(mut self, old: &str, new: &str) -> Self {
        let field = self.0.iter_mut().find(|(name, _)| name == old);
        field.expect("the frozen struct has this field").0 = new.to_owned();
        self
    }

    /// Adds a field, or replaces it.
    pub(super) fn set(self, name: &str, value: &impl Serialize) -> Self {
        self.put(name, pack(value))
    }

    /// Sets a field to a struct.
    pub(super) fn set_fields(self, name: &str, value: Self) -> Self {
        let mut bytes = Vec::new();
        value.write(&mut bytes);
        self.put(name, bytes)
    }

    /// Sets a field to a list of structs.
    pub(super) fn set_list(self, name: &str, items: impl ExactSizeIterator<Item = Self>) -> Self {
        let mut bytes = Vec::new();
        rmp::encode::write_array_len(&mut bytes, items.len() as u32).expect(MEMORY);
        items.for_each(|item| item.write(&mut bytes));
        self.put(name, bytes)
    }

    /// Sets a field to a map of structs.
    pub(super) fn set_map<K: Serialize>(
        self,
        name: &str,
        entries: impl ExactSizeIterator<Item = (K, Self)>,
    ) -> Self {
        let mut bytes = Vec::new();
        rmp::encode::write_map_len(&mut bytes, entries.len() as u32).expect(MEMORY);
        for (key, value) in entries {
            bytes.extend(pack(&key));
            value.write(&mut bytes);
        }
        self.put(name, bytes)
    }

    /// Today's type. A field too many or too few is an error.
    pub(super) fn finish<New: DeserializeOwned>(self) -> Upgraded<New> {
        let mut bytes = Vec::new();
        self.write(&mut bytes);
        unpack(&bytes)
    }

    fn put(self, name: &str, value: Vec<u8>) -> Self {
        let mut fields = self.without(name);
        fields.0.push((name.to_owned(), value));
        fields
    }

    fn write(self, bytes: &mut Vec<u8>) {
        rmp::encode::write_map_len(bytes, self.0.len() as u32).expect(MEMORY);
        for (name, value) in self.0 {
            rmp::encode::write_str(bytes, &name).expect(MEMORY);
            bytes.extend(value);
        }
    }
}
