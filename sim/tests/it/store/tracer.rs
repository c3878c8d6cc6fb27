//! Finds the stored shape of a type by asking its `Deserialize` what it wants.
//!
//! Each probe starts at the root, offers only the fields, variants and items on one path, and stops
//! at the path's end with what the type asked for there.

use std::any::type_name;
use std::fmt;

use serde::de::value::StrDeserializer;
use serde::de::{self, DeserializeOwned, DeserializeSeed, Deserializer, Visitor};

/// A tuple's later items are reached by giving values for its earlier ones, and a map's value by
/// giving a key. A type that parses text must accept one of these. Add one if the test asks.
const TEXTS: [&str; 6] = ["1:1:1", "friendly", "1.1.225.1.1.0.0", "open", "1s", "0,0"];

#[derive(Clone, Debug, PartialEq)]
pub enum Shape {
    Plain(&'static str),
    Option,
    List,
    Map,
    Tuple(usize),
    /// With the Rust type, which tells it from others of the same fields.
    Struct(String, &'static [&'static str]),
    Enum(String, &'static [&'static str]),
}

impl Shape {
    /// How many shapes lie directly below this one.
    pub fn parts(&self) -> usize {
        match self {
            Self::Plain(_) => 0,
            Self::Option | Self::List => 1,
            Self::Map => 2,
            Self::Tuple(count) => *count,
            Self::Struct(_, names) | Self::Enum(_, names) => names.len(),
        }
    }
}

/// The shape at a path, each step of which is the number of a part.
pub fn shape_at<T: DeserializeOwned>(path: &[usize]) -> Shape {
    let found = std::cell::RefCell::new(None);
    // The n-th text that a probe needs is chosen by the n-th digit of `texts`.
    for texts in 0..TEXTS.len().pow(4) {
        let texts = &std::cell::Cell::new(texts);
        let _ = T::deserialize(Probe {
            path: Some(path),
            found: &found,
            texts,
        });
        if let Some(shape) = found.take() {
            return shape;
        }
    }
    panic!("a key or a tuple on the way to {path:?} takes none of the tracer's TEXTS: add one");
}

#[derive(Debug)]
struct Stop;

impl fmt::Display for Stop {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("the probe has ended")
    }
}

impl std::error::Error for Stop {}

impl de::Error for Stop {
    fn custom<T: fmt::Display>(_: T) -> Self {
        Self
    }
}

#[derive(Clone, Copy)]
struct Probe<'a> {
    /// The steps that are left. With none, the probe gives the simplest value that there is.
    path: Option<&'a [usize]>,
    found: &'a std::cell::RefCell<Option<Shape>>,
    texts: &'a std::cell::Cell<usize>,
}

impl<'a> Probe<'a> {
    /// Ends the probe if this is the path's end. Otherwise gives the parts to offer.
    fn meet(self, shape: Shape) -> Result<Parts<'a>, Stop> {
        let (count, names) = match shape {
            Shape::Struct(_, names) | Shape::Enum(_, names) => (names.len(), names),
            _ => (shape.parts(), &[][..]),
        };
        let (wanted, path) = match self.path {
            Some([]) => {
                self.found.replace(Some(shape));
                return Err(Stop);
            }
            Some([step, rest @ ..]) => (Some(*step), Some(rest)),
            None => (None, None),
        };
        let left = match (shape, wanted) {
            (Shape::List | Shape::Map, None) => 0..0,
            (Shape::Struct(..) | Shape::Enum(..), Some(step)) => step..count,
            _ => 0..count,
        };
        let probe = Self { path, ..self };
        Ok(Parts {
            probe,
            wanted,
            left,
            names,
        })
    }
}

struct Parts<'a> {
    probe: Probe<'a>,
    wanted: Option<usize>,
    left: std::ops::Range<usize>,
    names: &'static [&'static str],
}

impl<'a> Parts<'a> {
    fn next(&mut self) -> Option<Probe<'a>> {
        let part = self.left.next()?;
        let path = self.probe.path.filter(|_| self.wanted == Some(part));
        Some(Probe { path, ..self.probe })
    }

    fn name(&self) -> Option<StrDeserializer<'static, Stop>> {
        self.names
            .get(self.left.start)
            .map(|name| StrDeserializer::new(name))
    }
}

macro_rules! plain {
    ($($method:ident $name:literal $visit:ident($($value:expr)?);)+) => {$(
        fn $method<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
            self.meet(Shape::Plain($name))?;
            visitor.$visit($($value)?)
        }
    )+};
}

impl<'de> Deserializer<'de> for Probe<'_> {
    type Error = Stop;

    plain! {
        deserialize_bool "bool" visit_bool(false);
        deserialize_i8 "i8" visit_u8(1);
        deserialize_i16 "i16" visit_u8(1);
        deserialize_i32 "i32" visit_u8(1);
        deserialize_i64 "i64" visit_u8(1);
        deserialize_u8 "u8" visit_u8(1);
        deserialize_u16 "u16" visit_u8(1);
        deserialize_u32 "u32" visit_u8(1);
        deserialize_u64 "u64" visit_u8(1);
        deserialize_f32 "f32" visit_f32(1.0);
        deserialize_f64 "f64" visit_f64(1.0);
        deserialize_char "char" visit_char('a');
        deserialize_bytes "bytes" visit_bytes(&[]);
        deserialize_byte_buf "bytes" visit_bytes(&[]);
        deserialize_unit "nothing" visit_unit();
        deserialize_ignored_any "ignored" visit_unit();
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.meet(Shape::Plain("any"))?;
        self.deserialize_str(visitor)
    }

    fn deserialize_str<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.meet(Shape::Plain("text"))?;
        let choice = self.texts.replace(self.texts.get() / TEXTS.len());
        visitor.visit_str(TEXTS[choice % TEXTS.len()])
    }

    fn deserialize_string<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.deserialize_str(visitor)
    }

    fn deserialize_identifier<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        self.deserialize_str(visitor)
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        match self.meet(Shape::Option)?.probe {
            Probe { path: None, .. } => visitor.visit_none(),
            inner => visitor.visit_some(inner),
        }
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_unit(visitor)
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &str,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_newtype_struct(self)
    }

    fn deserialize_seq<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        visitor.visit_seq(self.meet(Shape::List)?)
    }

    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        visitor.visit_seq(self.meet(Shape::Tuple(count))?)
    }

    fn deserialize_tuple_struct<V: Visitor<'de>>(
        self,
        _: &str,
        count: usize,
        visitor: V,
    ) -> Result<V::Value, Stop> {
        self.deserialize_tuple(count, visitor)
    }

    fn deserialize_map<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Stop> {
        // A struct with a flattened field asks for a map, and does not tell its fields.
        if type_name::<V>().contains("__Visitor") {
            self.meet(Shape::Plain("open struct"))?;
        }
        visitor.visit_map(self.meet(Shape::Map)?)
    }

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &str,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let identity = format!("{} {fields:?}", type_name::<V::Value>());
        visitor.visit_map(self.meet(Shape::Struct(identity, fields))?)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        let identity = format!("{} {name}", type_name::<V::Value>());
        visitor.visit_enum(self.meet(Shape::Enum(identity, variants))?)
    }
}

impl<'de> de::SeqAccess<'de> for Parts<'_> {
    type Error = Stop;

    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        self.next().map(|probe| seed.deserialize(probe)).transpose()
    }
}

impl<'de> de::MapAccess<'de> for Parts<'_> {
    type Error = Stop;

    fn next_key_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Stop> {
        match self.name() {
            Some(name) => seed.deserialize(name).map(Some),
            None => de::SeqAccess::next_element_seed(self, seed),
        }
    }

    fn next_value_seed<S: DeserializeSeed<'de>>(&mut self, seed: S) -> Result<S::Value, Stop> {
        seed.deserialize(self.next().ok_or(Stop)?)
    }
}

impl<'de, 'a> de::EnumAccess<'de> for Parts<'a> {
    type Error = Stop;
    type Variant = Probe<'a>;

    fn variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<(S::Value, Probe<'a>), Stop> {
        Ok((seed.deserialize(self.name().ok_or(Stop)?)?, self.probe))
    }
}

impl<'de> de::VariantAccess<'de> for Probe<'_> {
    type Error = Stop;

    fn unit_variant(self) -> Result<(), Stop> {
        self.meet(Shape::Plain("nothing")).map(drop)
    }

    fn newtype_variant_seed<S: DeserializeSeed<'de>>(self, seed: S) -> Result<S::Value, Stop> {
        seed.deserialize(self)
    }

    fn tuple_variant<V: Visitor<'de>>(self, count: usize, visitor: V) -> Result<V::Value, Stop> {
        self.deserialize_tuple(count, visitor)
    }

    fn struct_variant<V: Visitor<'de>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Stop> {
        // Two variants of one enum may have fields of the same names, so it has no identity.
        visitor.visit_map(self.meet(Shape::Struct(String::new(), fields))?)
    }
}
