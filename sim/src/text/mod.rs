//! Reading what people write: TOML files, values with units, and misspelt words.

mod document;
pub(crate) mod values;
pub(crate) mod words;

pub use document::{Document, FileError, KeyError};
pub use values::{format_duration, parse_duration};
pub use words::{explain_unknown, printable};
