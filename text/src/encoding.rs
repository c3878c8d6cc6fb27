//! Byte-order marks and line ends, as editors and shells save them.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// Decodes UTF-8, or UTF-16 with a byte-order mark. An error is the text before the first byte
/// that is not UTF-8.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Cow<'_, str>> {
    let (mut text, encoding, has_errors) = UTF_8.decode(bytes);
    if encoding == UTF_8 && has_errors {
        let valid = &bytes[..Encoding::utf8_valid_up_to(bytes)];
        return Err(String::from_utf8_lossy(valid));
    }
    // Unix tools end a UTF-16 file with a line end of one byte, which is no character.
    if encoding != UTF_8 && bytes.len() % 2 == 1 {
        text.to_mut().pop();
    }
    Ok(text)
}

/// Whether the bytes start with the byte-order mark of UTF-16.
pub fn is_utf16(bytes: &[u8]) -> bool {
    Encoding::for_bom(bytes).is_some_and(|(encoding, _)| encoding != UTF_8)
}

/// The length of the UTF-8 byte-order mark that the bytes start with, or 0 if they have none.
pub fn mark_length(bytes: &[u8]) -> usize {
    let mark = Encoding::for_bom(bytes).filter(|(encoding, _)| *encoding == UTF_8);
    mark.map_or(0, |(_, length)| length)
}

/// Decoded text without its byte-order marks. Some tools add a mark each time they save a file.
pub fn without_mark(text: &str) -> &str {
    text.trim_start_matches('\u{FEFF}')
}

/// Decoded text without its byte-order marks, and with `\n` for every line end.
pub fn normalized(text: &str) -> String {
    without_mark(text).replace("\r\n", "\n").replace('\r', "\n")
}
