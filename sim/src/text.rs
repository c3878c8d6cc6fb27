//! Reading what people write: TOML files, values with units, and misspelt words.

pub(crate) use cgf_text::values;
#[doc(inline)]
pub use cgf_text::{
    Document, FileError, KeyError, explain_unknown, format_duration, parse_duration, printable,
};

/// Keywords, suggestions for misspelt words, and the rules for names.
pub(crate) mod words {
    use std::ops::Range;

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

    /// Where a command, a condition or a sentence has names, which may be of several words.
    pub(crate) fn mentions(text: &str, is_name: impl Fn(&str) -> bool) -> Vec<Range<usize>> {
        let is_gap = |c: char| c.is_whitespace() || "\"'`=;,()".contains(c);
        let is_end = |at: &usize| {
            let after = text[*at..].strip_prefix(['.', ':']).unwrap_or(&text[*at..]);
            after.chars().next().is_none_or(is_gap)
        };
        let (mut found, mut follows_gap) = (Vec::<Range<usize>>::new(), true);
        for (start, first) in text.char_indices() {
            let is_start = std::mem::replace(&mut follows_gap, is_gap(first)) && !follows_gap;
            if is_start && found.last().is_none_or(|last| last.end <= start) {
                let characters = text[start..].char_indices().take(NAME_CHARS_MAX);
                let ends = characters.map(|(at, c)| start + at + c.len_utf8());
                let spans = ends.filter(is_end).map(|end| start..end);
                found.extend(spans.filter(|span| is_name(&text[span.clone()])).last());
            }
        }
        found
    }
}
