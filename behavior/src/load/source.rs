//! The text of a behaviour file, and messages that point into it.

use std::fmt;

use cgf_text::{Position, encoding};
use serde::{Deserialize, Serialize};

use crate::spelling::plain;

/// The most characters of a line that are shown on each side of a mistake.
const EXCERPT_CHARS: usize = 70;

/// One behaviour file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// What messages call it.
    name: String,
    /// With no byte-order mark, and `\n` between lines.
    text: String,
    /// Whether later files may replace what it defines.
    #[serde(default)]
    pub(super) replaceable: bool,
}

impl Source {
    /// A file that messages will call `name`.
    pub fn new(name: &str, text: &str) -> Self {
        Self {
            name: plain(name),
            text: encoding::normalized(text),
            replaceable: false,
        }
    }

    /// Lets later files replace what this one defines, as suits a host's built-in behaviours.
    /// Otherwise a name that is defined twice is a mistake.
    #[must_use]
    pub fn replaceable(mut self) -> Self {
        self.replaceable = true;
        self
    }

    /// What messages call it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its text.
    pub fn text(&self) -> &str {
        &self.text
    }

    pub(super) fn diagnose(&self, offset: usize, message: &str) -> Diagnostic {
        let (before, after) = self.text.split_at(self.text.floor_char_boundary(offset));
        let lead = before.rsplit('\n').next().unwrap_or_default();
        let Position { line, column } = Position::of(&self.text, offset);
        let lead: String = lead
            .chars()
            .skip(column.saturating_sub(EXCERPT_CHARS))
            .collect();
        let rest = after
            .chars()
            .take_while(|it| *it != '\n')
            .take(EXCERPT_CHARS);
        Diagnostic {
            file: self.name.clone(),
            line,
            column,
            message: plain(message),
            excerpt: [plain(lead.trim_start()), plain(&rest.collect::<String>())],
        }
    }
}

/// A mistake, or a warning, at a place in a file. Shown as `file:line:column: message`; the
/// alternate form, `{:#}`, adds the line with a mark under the place.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// The name of the source.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// What is wrong, and often how to mend it.
    pub message: String,
    /// The line up to the place, and from it.
    excerpt: [String; 2],
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "{}:{}:{}: {}",
            self.file, self.line, self.column, self.message
        )?;
        if f.alternate() {
            let [lead, rest] = &self.excerpt;
            write!(
                f,
                "\n    {lead}{rest}\n    {}^",
                " ".repeat(lead.chars().count())
            )?;
        }
        Ok(())
    }
}

impl std::error::Error for Diagnostic {}

/// Why behaviour files were refused.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct LoadError {
    /// In the order of the files; never empty.
    pub mistakes: Vec<Diagnostic>,
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (index, mistake) in self.mistakes.iter().enumerate() {
            f.write_str(if index == 0 { "" } else { "\n" })?;
            mistake.fmt(f)?;
        }
        Ok(())
    }
}

impl std::error::Error for LoadError {}
