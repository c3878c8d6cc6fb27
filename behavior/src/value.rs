//! The types and values of the expression language.

use std::fmt;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::fault::Fault;
use crate::spelling;

/// What an expression, parameter or variable holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Type {
    /// A finite number.
    Number,
    /// True or false.
    Boolean,
    /// Text.
    Text,
    /// A point on the host's plane.
    Position,
    /// One of the host's entities.
    Entity,
    /// A list whose items all have one type. The items cannot be lists.
    List(&'static Type),
    /// The type of `nothing`, and of the items of `[]`. It is compatible with every other type.
    Any,
}

/// The ways to write a type. Each type is shown by the first of its names here.
const TYPE_NAMES: [(&str, Type); 14] = [
    ("number", Type::Number),
    ("boolean", Type::Boolean),
    ("text", Type::Text),
    ("position", Type::Position),
    ("entity", Type::Entity),
    ("list of number", Type::List(&Type::Number)),
    ("list of boolean", Type::List(&Type::Boolean)),
    ("list of text", Type::List(&Type::Text)),
    ("list of position", Type::List(&Type::Position)),
    ("list of entity", Type::List(&Type::Entity)),
    ("area", Type::List(&Type::Position)),
    ("path", Type::List(&Type::Position)),
    ("duration", Type::Number),
    ("speed", Type::Number),
];

impl Type {
    /// The type with this name.
    pub(crate) fn named(name: &str) -> Result<Self, String> {
        let names = TYPE_NAMES.iter().map(|row| row.0);
        Ok(TYPE_NAMES[spelling::find("type", &spelling::one_line(name), names)?].1)
    }

    /// The type of a list whose items have this type; `None` if this type is itself a list.
    pub(crate) fn listed(self) -> Option<Self> {
        let mut lists = TYPE_NAMES.iter().map(|row| row.1);
        let list = lists.find(|list| matches!(list, Self::List(item) if **item == self));
        list.or((self == Self::Any).then_some(Self::List(&Self::Any)))
    }

    /// The common type of two types, if they are compatible.
    pub(crate) fn unify(self, other: Self) -> Option<Self> {
        match (self, other) {
            (Self::Any, known) | (known, Self::Any) => Some(known),
            (Self::List(a), Self::List(b)) => a.unify(*b)?.listed(),
            _ => (self == other).then_some(self),
        }
    }

    /// What a variable of this type holds until it is set.
    pub(crate) fn blank(self) -> Value {
        match self {
            Self::Number => Value::Number(0.0),
            Self::Boolean => Value::Boolean(false),
            Self::Text => "".into(),
            Self::List(_) => Value::List(Arc::default()),
            Self::Position | Self::Entity | Self::Any => Value::Nothing,
        }
    }

    /// The name as it stands in a sentence: "a number", "text".
    pub(crate) fn phrase(self) -> String {
        match self {
            Self::Text => "text".to_owned(),
            Self::Boolean => "true or false".to_owned(),
            Self::Entity => "an entity".to_owned(),
            Self::Any => "nothing".to_owned(),
            _ => format!("a {self}"),
        }
    }
}

impl fmt::Display for Type {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let unnamed = if *self == Self::Any { "any" } else { "list" };
        let row = TYPE_NAMES.iter().find(|row| row.1 == *self);
        f.write_str(row.map_or(unnamed, |row| row.0))
    }
}

/// A value. Cloning one is cheap.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
#[non_exhaustive]
pub enum Value {
    /// No value: an unset position or entity, or an optional argument that was left out.
    #[default]
    Nothing,
    /// A finite number.
    Number(f64),
    /// True or false.
    Boolean(bool),
    /// Text.
    Text(Arc<str>),
    /// East and north.
    Position([f64; 2]),
    /// The host's number for one of its entities.
    Entity(u64),
    /// Values of one type.
    List(Arc<[Value]>),
}

/// Defines a method that returns the content of one kind of value, and a fault for any other kind.
macro_rules! accessor {
    ($name:ident, $kind:ident($inner:ident) => $result:expr, $type:ty, $expected:expr) => {
        #[doc = concat!("The ", stringify!($name), ", or a fault if this is something else.")]
        #[inline]
        pub fn $name(&self) -> Result<$type, Fault> {
            match self {
                Self::$kind($inner) => Ok($result),
                _ => Err(self.is_not($expected)),
            }
        }
    };
}

impl Value {
    accessor!(number, Number(it) => *it, f64, Type::Number);
    accessor!(boolean, Boolean(it) => *it, bool, Type::Boolean);
    accessor!(text, Text(it) => it, &str, Type::Text);
    accessor!(position, Position(it) => *it, [f64; 2], Type::Position);
    accessor!(entity, Entity(it) => *it, u64, Type::Entity);
    accessor!(list, List(it) => it, &[Value], Type::List(&Type::Any));

    /// The value, unless it is [`Value::Nothing`].
    pub fn given(&self) -> Option<&Self> {
        (!matches!(self, Self::Nothing)).then_some(self)
    }

    /// The value as a behaviour file would write it. `name` gives each entity's name.
    pub fn show(&self, name: &dyn Fn(u64) -> String) -> String {
        let short = |number: f64| match number.abs() < 1e12 {
            true => (number * 1e3).round() / 1e3 + 0.0,
            false => number,
        };
        match self {
            Self::Nothing => "nothing".to_owned(),
            Self::Number(number) => short(*number).to_string(),
            Self::Boolean(truth) => truth.to_string(),
            Self::Text(text) => format!("'{}'", spelling::plain(text)),
            Self::Position([x, y]) => format!("({}, {})", short(*x), short(*y)),
            Self::Entity(entity) => name(*entity),
            Self::List(items) => {
                let items: Vec<_> = items.iter().map(|item| item.show(name)).collect();
                format!("[{}]", items.join(", "))
            }
        }
    }

    /// Whether a variable of that type may hold this.
    pub(crate) fn fits(&self, expected: Type) -> bool {
        match (self, expected) {
            (Self::List(items), Type::List(item)) => items.iter().all(|it| it.fits(*item)),
            (Self::Number(number), _) if !number.is_finite() => false,
            _ => self.kind().unify(expected).is_some(),
        }
    }

    /// The value's own type.
    pub(crate) fn kind(&self) -> Type {
        match self {
            Self::Nothing => Type::Any,
            Self::Number(_) => Type::Number,
            Self::Boolean(_) => Type::Boolean,
            Self::Text(_) => Type::Text,
            Self::Position(_) => Type::Position,
            Self::Entity(_) => Type::Entity,
            Self::List(items) => {
                let item = items.iter().find_map(Self::given).map(Self::kind);
                item.and_then(Type::listed)
                    .unwrap_or(Type::List(&Type::Any))
            }
        }
    }

    #[cold]
    pub(crate) fn is_not(&self, expected: Type) -> Fault {
        let (expected, found) = (expected.phrase(), self.kind().phrase());
        Fault::bad_value(format_args!("expected {expected}, but found {found}"))
    }
}

impl From<f64> for Value {
    fn from(number: f64) -> Self {
        Self::Number(number)
    }
}

impl From<bool> for Value {
    fn from(truth: bool) -> Self {
        Self::Boolean(truth)
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<[f64; 2]> for Value {
    fn from(position: [f64; 2]) -> Self {
        Self::Position(position)
    }
}

impl<T: Into<Value>> FromIterator<T> for Value {
    fn from_iter<I: IntoIterator<Item = T>>(items: I) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }
}

/// A value as it is saved.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Stored {
    Nothing,
    Number(f64),
    Boolean(bool),
    Text(String),
    Position([f64; 2]),
    Entity(u64),
    List(Vec<Value>),
}

impl From<Value> for Stored {
    fn from(value: Value) -> Self {
        match value {
            Value::Nothing => Self::Nothing,
            Value::Number(number) => Self::Number(number),
            Value::Boolean(truth) => Self::Boolean(truth),
            Value::Text(text) => Self::Text(text.to_string()),
            Value::Position(position) => Self::Position(position),
            Value::Entity(entity) => Self::Entity(entity),
            Value::List(items) => Self::List(items.to_vec()),
        }
    }
}

impl From<Stored> for Value {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Nothing => Self::Nothing,
            Stored::Number(number) => Self::Number(number),
            Stored::Boolean(truth) => Self::Boolean(truth),
            Stored::Text(text) => Self::Text(text.into()),
            Stored::Position(position) => Self::Position(position),
            Stored::Entity(entity) => Self::Entity(entity),
            Stored::List(items) => Self::List(items.into()),
        }
    }
}
