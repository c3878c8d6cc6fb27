//! Reading what people write: TOML files, values with units, and misspelt words.

pub(crate) use cgf_text::values;
#[doc(inline)]
pub use cgf_text::{
    Document, FileError, KeyError, explain_unknown, format_duration, parse_duration, printable,
};

/// Keywords, suggestions for misspelt words, and the rules for names.
pub(crate) mod words {
    pub(crate) use cgf_text::words::*;

    /// The longest name of an entity or a type.
    const NAME_CHARS_MAX: usize = 64;

    /// A name for an entity or a type, without stray spaces, if a command could refer to it.
    pub(crate) fn check_name(name: &str) -> Result<&str, String> {
        let name = name.trim();
        let fault = if name.is_empty() {
            "is empty"
        } else if name.chars().count() > NAME_CHARS_MAX {
            "is longer than 64 characters"
        } else if name.contains(|c: char| c.is_control() || c == '"') {
            "has a double quote or a control character"
        } else if name.parse::<cgf_pdu::EntityId>().is_ok() {
            "would be taken for an entity id"
        } else {
            return Ok(name);
        };
        Err(format!("the name {} {fault}", quoted(name)))
    }
}
