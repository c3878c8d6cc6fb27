//! What people write: TOML files, values with units, misspelt words and CSV tables.
//!
//! This crate is internal to cgf-node and promises nothing: any release may change it. The items
//! that other programs can rely on are those that `cgf_sim::text` re-exports.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

mod document;
pub mod encoding;
pub mod histogram;
mod position;
#[cfg(feature = "table")]
pub mod table;
pub mod tokens;
pub mod values;
pub mod words;

pub use document::{Document, FileError, KeyError, explain_syntax};
pub use position::Position;
pub use values::{format_duration, parse_duration};
pub use words::{explain_unknown, printable};
