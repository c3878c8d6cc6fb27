//! A TOML file as people save it, and errors that point into it.

use std::fmt;

use serde::de::DeserializeOwned;
use toml::Spanned;
use toml::de::{DeTable, DeValue, Deserializer};

use crate::encoding;
use crate::position::Position;
use crate::tokens;
use crate::words::{explain_unknown, printable, quoted};

/// What is wrong with a file, and where. Shown as `file:line:column: key: cause`.
#[derive(Clone, Debug, thiserror::Error)]
pub struct FileError {
    file: String,
    place: Option<Position>,
    /// The path to the faulty value. It is empty if the fault is not in one key.
    key: String,
    cause: String,
}

impl fmt::Display for FileError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", printable(&self.file))?;
        if let Some(Position { line, column }) = self.place {
            write!(f, ":{line}:{column}")?;
        }
        if !self.key.is_empty() {
            write!(f, ": {}", printable(&self.key))?;
        }
        write!(f, ": {}", printable(&self.cause))
    }
}

/// A well-formed value that is not acceptable, found after its file was read.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{key}: {cause}")]
#[non_exhaustive]
pub struct KeyError {
    /// The path to the value, such as `update.period` or `entity[2].type`.
    pub key: String,
    /// What is wrong with the value.
    pub cause: String,
}

impl KeyError {
    /// Blames the value at the path `key`.
    pub fn new(key: impl Into<String>, cause: impl fmt::Display) -> Self {
        Self {
            key: key.into(),
            cause: cause.to_string(),
        }
    }
}

/// Says why a text is not TOML.
pub fn explain_syntax(text: &str, error: &toml::de::Error) -> String {
    match error.span().and_then(|span| text.get(span)) {
        Some(key) if error.message().trim() == "duplicate key" => format!(
            "duplicate key: {} is already defined above; rename or remove one of the two",
            quoted(key)
        ),
        _ => explain_unknown(error.message()),
    }
}

/// The text of a TOML file. Its keys match in any letter case.
#[derive(Clone, Debug)]
pub struct Document {
    /// What errors call the file.
    name: String,
    text: String,
}

impl Document {
    /// The largest file that is read. To have a longer file refused, read it to one byte past this.
    pub const BYTES_MAX: usize = 64 << 20;

    /// Decodes UTF-8, with or without a byte-order mark, or UTF-16 with one.
    pub fn decode(name: &str, bytes: &[u8]) -> Result<Self, FileError> {
        let mut document = Self {
            name: name.to_owned(),
            text: String::new(),
        };
        if bytes.len() > Self::BYTES_MAX {
            return Err(document.error_at(None, "", "the file is larger than the limit of 64 MiB"));
        }
        document.text = match encoding::decode(bytes) {
            Ok(text) => encoding::normalized(&text),
            Err(valid) => {
                document.text = valid.into_owned();
                let cause = match encoding::is_utf16(bytes) {
                    true => "this is not valid UTF-16 text; save the file as UTF-8",
                    false => "this is not UTF-8 text; save the file as UTF-8",
                };
                return Err(document.error_at(Some(document.text.len()), "", cause));
            }
        };
        Ok(document)
    }

    /// What errors call the file.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The file's text, with no byte-order mark, and `\n` between lines.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Reads the file into `T`.
    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, FileError> {
        let text = tokens::with_plain_spaces(&self.text);
        serde_path_to_error::deserialize(Deserializer::from(self.table(&text)?)).map_err(|error| {
            let key = error.path().to_string();
            let offset = error.inner().span().map(|span| span.start);
            let cause = explain_unknown(error.inner().message());
            self.error_at(offset, key.trim_matches('.'), &cause)
        })
    }

    /// Finds the line of the blamed value, or of the nearest table around it.
    pub fn locate(&self, error: &KeyError) -> FileError {
        let text = tokens::with_plain_spaces(&self.text);
        let root = self
            .table(&text)
            .map(|table| DeValue::Table(table.into_inner()));
        let mut value = root.as_ref().ok();
        let mut offset = None;
        for step in error.key.split(['.', '[', ']']).filter(|s| !s.is_empty()) {
            let inner = value.and_then(|value| match step.parse::<usize>() {
                Ok(index) => value.get(index),
                Err(_) => value.get(step),
            });
            offset = inner.map(|inner| inner.span().start).or(offset);
            value = inner.map(Spanned::get_ref);
        }
        self.error_at(offset, &error.key, &error.cause)
    }

    /// Parses `text`, whose offsets are those of the document.
    fn table<'a>(&self, text: &'a str) -> Result<Spanned<DeTable<'a>>, FileError> {
        tokens::check_size(text).map_err(|cause| self.error_at(None, "", &cause))?;
        let mut table = DeTable::parse(text).map_err(|error| {
            let offset = error.span().map(|span| span.start);
            self.error_at(offset, "", &explain_syntax(text, &error))
        })?;
        self.fold_keys(table.get_mut())?;
        Ok(table)
    }

    /// Puts every key in lower case. The TOML parser has already limited the depth.
    fn fold_keys(&self, table: &mut DeTable<'_>) -> Result<(), FileError> {
        for (mut key, mut value) in std::mem::take(table) {
            match value.get_mut() {
                DeValue::Table(inner) => self.fold_keys(inner)?,
                DeValue::Array(items) => {
                    for item in items.iter_mut() {
                        if let DeValue::Table(inner) = item.get_mut() {
                            self.fold_keys(inner)?;
                        }
                    }
                }
                _ => {}
            }
            *key.get_mut() = key.get_ref().trim().to_lowercase().into();
            if table.insert(key.clone(), value).is_some() {
                let cause = "this key is also written in another letter case; use one spelling";
                return Err(self.error_at(Some(key.span().start), key.get_ref(), cause));
            }
        }
        Ok(())
    }

    fn error_at(&self, offset: Option<usize>, key: &str, cause: &str) -> FileError {
        FileError {
            file: self.name.clone(),
            place: offset.map(|offset| Position::of(&self.text, offset)),
            key: key.to_owned(),
            cause: cause.to_owned(),
        }
    }
}
