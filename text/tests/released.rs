//! The items that `cgf_sim::text` re-exports keep their released signatures and results.

use std::error::Error;
use std::fmt::Debug;
use std::time::Duration;

use cgf_text::{
    Document, FileError, KeyError, explain_unknown, format_duration, parse_duration, printable,
};

// The compiler checks these.
const _: usize = Document::BYTES_MAX;
const _: fn(&str, &[u8]) -> Result<Document, FileError> = Document::decode;
const _: [fn(&Document) -> &str; 2] = [Document::name, Document::text];
const _: fn(&Document) -> Result<toml::Table, FileError> = Document::parse;
const _: fn(&Document, &KeyError) -> FileError = Document::locate;
const _: fn(String, u8) -> KeyError = KeyError::new;
const _: fn(KeyError) -> [String; 2] = |error| [error.key, error.cause];
const _: fn(&str) -> Result<Duration, String> = parse_duration;
const _: fn(Duration) -> String = format_duration;
const _: [fn(&str) -> String; 2] = [explain_unknown, printable];
const _: () = {
    const fn is_value<T: Clone + Debug + Send + Sync>() {}
    const fn is_error<T: Clone + Error + Send + Sync>() {}
    is_value::<Document>();
    is_error::<FileError>();
    is_error::<KeyError>();
};

#[test]
fn a_file_reads_the_same_in_every_encoding() {
    let marked = "\u{FEFF}name = 'Zürich'\r\nseed = 1\r";
    let utf16 = |unit: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(unit).collect();
    let files: [Vec<u8>; 5] = [
        marked.into(),
        format!("\u{FEFF}{marked}").into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
        [utf16(u16::to_le_bytes), vec![b'\n']].concat(),
    ];
    for bytes in files {
        let document = Document::decode("file", &bytes).unwrap();
        assert_eq!(document.text(), "name = 'Zürich'\nseed = 1\n");
    }
}

#[test]
fn a_byte_that_is_not_utf8_is_located() {
    let error = Document::decode("file", b"seed = 1\nname = 'Z\xFCrich'").unwrap_err();
    let message = "file:2:10: this is not UTF-8 text; save the file as UTF-8";
    assert_eq!(error.to_string(), message);
}
