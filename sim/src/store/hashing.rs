//! Hashes of the state by section, which tell where a replay has parted from its run.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Deserialize, Serialize, Serializer, ser};

use crate::kernel::Portion;

/// Fields that may differ between a run and a true replay of it, by struct and name.
const UNHASHED: [(&str, &str); 2] = [
    // The executive numbers all messages in one series, and a replay may record true states at
    // another period than the run did.
    ("Timer", "sequence"),
    // A later build has more built-in behaviours, which the run need not have used.
    ("SavedAgents", "fingerprint"),
];

/// When a section is hashed.
#[derive(Clone, Copy)]
pub(crate) enum Coverage {
    /// It never changes, or it depends on what the program has polled or is recording.
    Never,
    /// Only while the exercise is small enough to be hashed whole.
    Whole,
    /// At any size: its `save` takes only the records of the portion.
    ByPortion,
}

impl Coverage {
    pub(crate) fn includes(self, portion: Portion) -> bool {
        match self {
            Self::Never => false,
            Self::Whole => portion == Portion::ALL,
            Self::ByPortion => true,
        }
    }
}

/// The version and the hash of each section, by its name.
#[derive(Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Hashes(BTreeMap<String, (String, u32)>);

impl Hashes {
    pub(super) fn add(&mut self, section: &str, version: &str, record: &impl Serialize) {
        let mut hasher = Hasher(0);
        let hashed = record.serialize(&mut hasher);
        hashed.expect("a record is plain data");
        let hash = (version.to_owned(), (hasher.0 >> 32) as u32);
        self.0.insert(section.to_owned(), hash);
    }

    /// The sections whose hashes differ. Different versions of a section cannot be compared.
    pub(crate) fn differences(&self, other: &Self) -> Vec<String> {
        let differing = self.0.iter().filter(|(section, (version, hash))| {
            let theirs = other.0.get(*section);
            theirs.is_some_and(|theirs| theirs.0 == *version && theirs.1 != *hash)
        });
        differing.map(|(section, _)| section.clone()).collect()
    }
}

/// Mixes every value of a record into one number, the same way on every processor.
struct Hasher(u64);

impl Hasher {
    fn mix(&mut self, word: u64) -> fmt::Result {
        let product = (self.0 ^ word)
            .wrapping_add(1)
            .wrapping_mul(0x9E37_79B9_7F4A_7C15);
        self.0 = product ^ (product >> 29);
        Ok(())
    }

    fn mix_bytes(&mut self, bytes: &[u8]) -> fmt::Result {
        self.mix(bytes.len() as u64)?;
        bytes.iter().try_for_each(|byte| self.mix(u64::from(*byte)))
    }

    /// Starts a value of several parts.
    fn begin(&mut self, variant: &str) -> Result<Parts<'_>, fmt::Error> {
        self.mix_bytes(variant.as_bytes())?;
        let (hasher, unhashed) = (self, "");
        Ok(Parts { hasher, unhashed })
    }
}

struct Parts<'a> {
    hasher: &'a mut Hasher,
    /// The name of a field to leave out.
    unhashed: &'static str,
}

macro_rules! whole_numbers {
    ($($method:ident: $type:ty),+) => {$(
        fn $method(self, value: $type) -> fmt::Result {
            self.mix(value as u64)
        }
    )+};
}

impl<'a> Serializer for &'a mut Hasher {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Parts<'a>;
    type SerializeTuple = Parts<'a>;
    type SerializeTupleStruct = Parts<'a>;
    type SerializeTupleVariant = Parts<'a>;
    type SerializeMap = Parts<'a>;
    type SerializeStruct = Parts<'a>;
    type SerializeStructVariant = Parts<'a>;

    whole_numbers!(
        serialize_bool: bool, serialize_char: char,
        serialize_i8: i8, serialize_i16: i16, serialize_i32: i32, serialize_i64: i64,
        serialize_u8: u8, serialize_u16: u16, serialize_u32: u32, serialize_u64: u64
    );

    fn serialize_f32(self, value: f32) -> fmt::Result {
        self.serialize_f64(value.into())
    }

    fn serialize_f64(self, value: f64) -> fmt::Result {
        // The bits of a NaN differ between processors.
        self.mix(if value.is_nan() { 1 } else { value.to_bits() })
    }

    fn serialize_str(self, text: &str) -> fmt::Result {
        self.mix_bytes(text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> fmt::Result {
        self.mix_bytes(bytes)
    }

    fn serialize_none(self) -> fmt::Result {
        self.mix(0)
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> fmt::Result {
        self.mix(1)?;
        value.serialize(self)
    }

    fn serialize_unit(self) -> fmt::Result {
        Ok(())
    }

    fn serialize_unit_struct(self, _: &str) -> fmt::Result {
        Ok(())
    }

    fn serialize_unit_variant(self, _: &str, _: u32, variant: &str) -> fmt::Result {
        self.serialize_str(variant)
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &str, value: &T) -> fmt::Result {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: &str,
        _: u32,
        variant: &str,
        value: &T,
    ) -> fmt::Result {
        self.serialize_str(variant)?;
        value.serialize(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Parts<'a>, fmt::Error> {
        self.begin("")
    }

    fn serialize_tuple(self, _: usize) -> Result<Parts<'a>, fmt::Error> {
        self.begin("")
    }

    fn serialize_tuple_struct(self, _: &str, _: usize) -> Result<Parts<'a>, fmt::Error> {
        self.begin("")
    }

    fn serialize_tuple_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Parts<'a>, fmt::Error> {
        self.begin(variant)
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Parts<'a>, fmt::Error> {
        self.begin("")
    }

    fn serialize_struct(self, name: &str, _: usize) -> Result<Parts<'a>, fmt::Error> {
        let listed = UNHASHED.iter().find(|(owner, _)| *owner == name);
        let unhashed = listed.map_or("", |(_, field)| field);
        self.begin("").map(|parts| Parts { unhashed, ..parts })
    }

    fn serialize_struct_variant(
        self,
        _: &str,
        _: u32,
        variant: &str,
        _: usize,
    ) -> Result<Parts<'a>, fmt::Error> {
        self.begin(variant)
    }
}

macro_rules! parts {
    ($($trait:ident: $($method:ident($($key:ident)?)),+;)+) => {$(
        impl ser::$trait for Parts<'_> {
            type Ok = ();
            type Error = fmt::Error;

            $(fn $method<T: Serialize + ?Sized>(&mut self, $($key: &'static str,)? value: &T) -> fmt::Result {
                $(if self.unhashed == $key {
                    return Ok(());
                })?
                value.serialize(&mut *self.hasher)
            })+

            fn end(self) -> fmt::Result {
                self.hasher.mix(u64::MAX)
            }
        }
    )+};
}

parts! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key(), serialize_value();
    SerializeStruct: serialize_field(key);
    SerializeStructVariant: serialize_field(key);
}
