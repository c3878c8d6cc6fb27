//! Reads JSON with a long list in it, without holding the list in memory.

use std::cell::Cell;
use std::fmt;
use std::fs::File;
use std::io::{self, BufReader, Read};

use serde::de::{self, DeserializeOwned, DeserializeSeed, MapAccess, SeqAccess, Visitor};
use serde_json::{Deserializer, Map, Value};

use crate::import::Cause;

/// The most bytes of one item of the list, or of all that lies around the list. As a tree of
/// values, JSON can take 50 times its size.
const MAX_ITEM_BYTES: u64 = 16 << 20;

/// What a document holds besides the list.
pub(super) struct Rest {
    /// The other members of its object.
    pub members: Map<String, Value>,
    /// Whether it has the list.
    pub has_list: bool,
}

/// What a reader is handed.
pub(super) enum Part<T> {
    /// An item of the list.
    Item(T),
    /// The end of a document.
    End(Rest),
}

/// Reads one JSON object, or several in a row. `key` names the list.
pub(super) fn read<T: DeserializeOwned>(
    file: &File,
    key: &str,
    take: &mut dyn FnMut(Part<T>) -> Result<(), Cause>,
) -> Result<(), Cause> {
    let (left, mut fault) = (Cell::new(0), None);
    let mut input = Deserializer::from_reader(Rationed {
        file: BufReader::new(file),
        left: &left,
    });
    loop {
        left.set(MAX_ITEM_BYTES);
        if input.end().is_ok() {
            return Ok(());
        }
        let document = Document {
            key,
            left: &left,
            take,
            fault: &mut fault,
        };
        match de::Deserializer::deserialize_map(&mut input, document) {
            Ok(rest) => take(Part::End(rest))?,
            Err(error) if left.get() == 0 => {
                return Err(format!(
                    "line {}: one feature is over 16 MiB; simplify or split it",
                    error.line()
                )
                .into());
            }
            Err(error) => {
                return Err(
                    fault.unwrap_or_else(|| format!("its JSON is cut or damaged: {error}").into())
                );
            }
        }
    }
}

/// A file that seems to end when its ration is used up.
struct Rationed<'a> {
    file: BufReader<&'a File>,
    left: &'a Cell<u64>,
}

impl Read for Rationed<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.file.by_ref().take(self.left.get()).read(buffer)?;
        self.left.set(self.left.get() - count as u64);
        // A record separator may stand between documents.
        buffer[..count]
            .iter_mut()
            .filter(|byte| **byte == 0x1e)
            .for_each(|byte| *byte = b' ');
        Ok(count)
    }
}

struct Document<'a, T> {
    key: &'a str,
    left: &'a Cell<u64>,
    take: &'a mut dyn FnMut(Part<T>) -> Result<(), Cause>,
    /// Why `take` refused an item.
    fault: &'a mut Option<Cause>,
}

impl<'de, T: DeserializeOwned> Visitor<'de> for Document<'_, T> {
    type Value = Rest;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Rest, A::Error> {
        let mut rest = Rest {
            members: Map::new(),
            has_list: false,
        };
        while let Some(key) = map.next_key::<String>()? {
            if key.eq_ignore_ascii_case(self.key) {
                let left = self.left.get();
                map.next_value_seed(List(&mut self))?;
                self.left.set(left);
                rest.has_list = true;
            } else {
                rest.members.insert(key, map.next_value()?);
            }
        }
        Ok(rest)
    }
}

struct List<'a, 'b, T>(&'a mut Document<'b, T>);

impl<'de, T: DeserializeOwned> DeserializeSeed<'de> for List<'_, '_, T> {
    type Value = ();

    fn deserialize<D: de::Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        input.deserialize_seq(self)
    }
}

impl<'de, T: DeserializeOwned> Visitor<'de> for List<'_, '_, T> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "a list of {}", self.0.key)
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<(), A::Error> {
        while let Some(item) = items.next_element()? {
            if let Err(cause) = (self.0.take)(Part::Item(item)) {
                *self.0.fault = Some(cause);
                return Err(de::Error::custom("an item was refused"));
            }
            self.0.left.set(MAX_ITEM_BYTES);
        }
        Ok(())
    }
}
