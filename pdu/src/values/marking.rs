//! The name painted on an entity.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::field::record;

/// The character set number of ASCII.
const ASCII: u8 = 1;

/// Eleven bytes of text. It is shown up to the first NUL, without surrounding spaces, and with `?`
/// for anything that is not printable ASCII.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(from = "Stored", into = "Stored")]
pub struct Marking {
    /// 1 is ASCII; senders also use 0 and 2 for the same text.
    pub character_set: u8,
    /// The text, padded with NULs or spaces, or not at all.
    pub bytes: [u8; Self::MAX_CHARACTERS],
}

impl Marking {
    /// How many characters fit.
    pub const MAX_CHARACTERS: usize = 11;

    /// The first eleven characters of `text`, with `?` for those that are not printable ASCII.
    pub fn new(text: &str) -> Self {
        Self {
            character_set: ASCII,
            bytes: ascii(text),
        }
    }

    /// Whether the marking is shown as `name`, in any letter case.
    pub fn matches(&self, name: &str) -> bool {
        let lower = |byte: u8| byte.to_ascii_lowercase();
        self.shown().map(lower).eq(name.bytes().map(lower))
    }

    fn shown(&self) -> impl Iterator<Item = u8> {
        shown(&self.bytes)
    }
}

/// The first `N` characters of `text`, padded with NULs.
pub(crate) fn ascii<const N: usize>(text: &str) -> [u8; N] {
    let mut bytes = [0; N];
    for (byte, character) in bytes.iter_mut().zip(text.chars()) {
        *byte = u8::try_from(character).map_or(b'?', printable);
    }
    bytes
}

/// The characters that are shown of a marking's bytes.
pub(crate) fn shown(bytes: &[u8]) -> impl Iterator<Item = u8> {
    let text = bytes.split(|&byte| byte == 0).next().unwrap_or_default();
    text.trim_ascii().iter().copied().map(printable)
}

fn printable(byte: u8) -> u8 {
    if matches!(byte, b' '..=b'~') {
        byte
    } else {
        b'?'
    }
}

impl Default for Marking {
    fn default() -> Self {
        Self::new("")
    }
}

impl fmt::Display for Marking {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.shown().map(char::from).collect::<String>())
    }
}

/// The serialized form: text where that loses nothing.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Stored {
    Text(String),
    Bytes {
        character_set: u8,
        bytes: [u8; Marking::MAX_CHARACTERS],
    },
}

impl From<Marking> for Stored {
    fn from(marking: Marking) -> Self {
        let text = marking.to_string();
        if Marking::new(&text) == marking {
            return Self::Text(text);
        }
        Self::Bytes {
            character_set: marking.character_set,
            bytes: marking.bytes,
        }
    }
}

impl From<Stored> for Marking {
    fn from(stored: Stored) -> Self {
        match stored {
            Stored::Text(text) => Self::new(&text),
            Stored::Bytes {
                character_set,
                bytes,
            } => Self {
                character_set,
                bytes,
            },
        }
    }
}

record!(Marking {
    character_set,
    bytes
});
