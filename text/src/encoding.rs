//! Byte-order marks and line ends, as editors and shells save them.

use std::borrow::Cow;

use encoding_rs::{Encoding, UTF_8};

/// Decodes UTF-8, or UTF-16 with a byte-order mark. An error is the text before the first
/// character that is not valid.
pub fn decode(bytes: &[u8]) -> Result<Cow<'_, str>, Cow<'_, str>> {
    // Unix tools end a UTF-16 file with a line end of one byte, which is no character.
    let is_uneven = is_utf16(bytes) && bytes.len() % 2 == 1;
    let bytes = bytes
        .strip_suffix(b"\n")
        .filter(|_| is_uneven)
        .unwrap_or(bytes);
    match UTF_8.decode(bytes) {
        (text, _, false) => Ok(text),
        (text, ..) => {
            let valid = text.split(char::REPLACEMENT_CHARACTER).next();
            Err(valid.unwrap_or_default().to_owned().into())
        }
    }
}

/// XML as UTF-8 if it declares an encoding of one byte a character, such as ISO-8859-1, and
/// otherwise as it is.
pub fn xml_as_unicode(xml: &[u8]) -> Cow<'_, [u8]> {
    let declared = || {
        let declaration = xml
            .strip_prefix(b"<?xml")?
            .split(|byte| *byte == b'>')
            .next()?;
        let (_, rest) = str::from_utf8(declaration).ok()?.split_once("encoding")?;
        Encoding::for_label(rest.split(['"', '\'']).nth(1)?.as_bytes())
    };
    match declared().filter(|encoding| encoding.is_single_byte()) {
        Some(encoding) => encoding.decode(xml).0.into_owned().into_bytes().into(),
        None => xml.into(),
    }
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
