//! Reading MessagePack, strictly: a field that its type does not have is refused.
//!
//! `rmp_serde` compiles a reader of every shape for every type, and the stored types are many. So
//! [`Reader`] opens each container itself, in the one shape that its type asks for, and leaves only
//! the plain values to `rmp_serde`.

use std::io::{BufRead, BufReader, Read};

use rmp::Marker;
use rmp::decode::{read_array_len, read_map_len, read_nil, read_str_len};
use rmp_serde::config::{DefaultConfig, HumanReadableConfig};
use rmp_serde::decode::{Error, ReadReader};
use serde::de::{self, DeserializeSeed, Deserializer, Error as _, Visitor};

use super::sectioned::unknown_field;

/// Well above the nesting of any state, and well within a thread's stack.
const DEPTH_MAX: usize = 100;
/// Well above the name of any field or variant.
const NAME_BYTES_MAX: usize = 256;

type Input<'a> = BufReader<&'a mut dyn Read>;

pub(super) struct Reader<'a> {
    values: rmp_serde::Deserializer<ReadReader<Input<'a>>, HumanReadableConfig<DefaultConfig>>,
    /// The names that lead to the present value, each after a dot.
    path: Vec<u8>,
    /// The containers that the present value is in, the innermost last.
    open: Vec<Container>,
}

struct Container {
    /// The items, or the pairs, that have not been read.
    left: u32,
    /// The length of the path that leads to it.
    path_bytes: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(input: &'a mut dyn Read, buffer_bytes: usize) -> Self {
        let input = BufReader::with_capacity(buffer_bytes, input);
        let mut values = rmp_serde::Deserializer::new(input).with_human_readable();
        values.set_max_depth(DEPTH_MAX);
        let (path, open) = Default::default();
        Self { values, path, open }
    }

    fn peek(&mut self) -> Result<Marker, Error> {
        let bytes = self.values.get_mut().fill_buf();
        let first = bytes.map_err(Error::InvalidMarkerRead)?.first();
        first
            .map(|byte| Marker::from_u8(*byte))
            .ok_or_else(|| Error::custom("it ends where a value should be"))
    }

    /// Reads a nil, if that is what comes next.
    fn take_nil(&mut self) -> Result<bool, Error> {
        Ok(self.peek()? == Marker::Null && read_nil(self.values.get_mut()).is_ok())
    }

    fn name(&mut self) -> Result<&str, Error> {
        let input = self.values.get_mut();
        let length = read_str_len(input)? as usize;
        if length > NAME_BYTES_MAX {
            return Err(Error::custom("a name is too long"));
        }
        self.path.push(b'.');
        let start = self.path.len();
        self.path.resize(start + length, 0);
        let name = &mut self.path[start..];
        input.read_exact(name).map_err(Error::InvalidDataRead)?;
        Ok(str::from_utf8(name)?)
    }

    fn enter(&mut self, left: u32) -> Result<(), Error> {
        if self.open.len() >= DEPTH_MAX {
            return Err(Error::DepthLimitExceeded);
        }
        let path_bytes = self.path.len();
        self.open.push(Container { left, path_bytes });
        Ok(())
    }

    fn enter_list(&mut self) -> Result<(), Error> {
        let length = read_array_len(self.values.get_mut())?;
        self.enter(length)
    }

    fn enter_map(&mut self) -> Result<(), Error> {
        let length = read_map_len(self.values.get_mut())?;
        self.enter(length)
    }

    /// A variant is its name, or a map from its name to its content.
    fn enter_variant(&mut self) -> Result<(), Error> {
        match self.peek()? {
            Marker::FixMap(1) => self.enter_map(),
            _ => self.enter(0),
        }
    }

    /// Goes on to the container's next item, if it has one.
    fn advance(&mut self) -> bool {
        let Some(container) = self.open.last_mut().filter(|it| it.left > 0) else {
            return false;
        };
        container.left -= 1;
        self.path.truncate(container.path_bytes);
        true
    }

    /// Goes on to a variant's content.
    fn content(&mut self) -> Result<&mut Self, Error> {
        match self.open.last_mut().map(|it| std::mem::take(&mut it.left)) {
            Some(1) => Ok(self),
            _ => Err(Error::custom("a variant has no content")),
        }
    }

    fn leave(&mut self) -> Result<(), Error> {
        match self.open.pop() {
            Some(Container { left: 0, .. }) => Ok(()),
            _ => Err(Error::custom("a list is longer than its type")),
        }
    }
}

/// Methods of a `Deserializer` that enter a container, visit it and leave it.
macro_rules! containers {
    ($($method:ident($($unused:ty),*): $enter:ident, $visit:ident;)+) => {$(
        fn $method<V: Visitor<'de>>(self, $(_: $unused,)* visitor: V) -> Result<V::Value, Error> {
            self.$enter()?;
            let value = visitor.$visit(&mut *self)?;
            self.leave()?;
            Ok(value)
        }
    )+};
}

impl<'de> Deserializer<'de> for &mut Reader<'_> {
    type Error = Error;

    containers! {
        deserialize_seq(): enter_list, visit_seq;
        deserialize_tuple(usize): enter_list, visit_seq;
        deserialize_tuple_struct(&'static str, usize): enter_list, visit_seq;
        deserialize_map(): enter_map, visit_map;
        deserialize_struct(&'static str, &'static [&'static str]): enter_map, visit_map;
        deserialize_enum(&'static str, &'static [&'static str]): enter_variant, visit_enum;
    }

    serde::forward_to_deserialize_any! {
        bool i8 i16 i32 i64 u8 u16 u32 u64 f32 f64 char str string bytes byte_buf unit
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        self.values.deserialize_any(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        match self.take_nil()? {
            true => visitor.visit_none(),
            false => visitor.visit_some(self),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.values.deserialize_unit_struct(name, visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Error> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Error> {
        visitor.visit_str(self.name()?)
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, _: V) -> Result<V::Value, Error> {
        let path = String::from_utf8_lossy(&self.path);
        Err(unknown_field(path.trim_start_matches('.')))
    }
}

impl<'de> de::SeqAccess<'de> for &mut Reader<'_> {
    type Error = Error;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        match self.advance() {
            true => seed.deserialize(&mut **self).map(Some),
            false => Ok(None),
        }
    }

    fn size_hint(&self) -> Option<usize> {
        self.open.last().map(|it| it.left as usize)
    }
}

impl<'de> de::MapAccess<'de> for &mut Reader<'_> {
    type Error = Error;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Error> {
        de::SeqAccess::next_element_seed(self, seed)
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(&mut **self)
    }
}

impl<'de> de::EnumAccess<'de> for &mut Reader<'_> {
    type Error = Error;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Self), Error> {
        Ok((seed.deserialize(&mut *self)?, self))
    }
}

impl<'de> de::VariantAccess<'de> for &mut Reader<'_> {
    type Error = Error;

    fn unit_variant(self) -> Result<(), Error> {
        match self.open.last() {
            Some(Container { left: 0, .. }) => Ok(()),
            _ => de::Deserialize::deserialize(self.content()?),
        }
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Error> {
        seed.deserialize(self.content()?)
    }

    fn tuple_variant<V: Visitor<'de>>(self, _: usize, visitor: V) -> Result<V::Value, Error> {
        self.content()?.deserialize_seq(visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        _: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Error> {
        self.content()?.deserialize_map(visitor)
    }
}
