//! A command line as words, taken one at a time.

use crate::kernel::{Code, Refusal};
use crate::text::words::{keyword, quoted};

/// The longest command, in bytes.
const LINE_BYTES_MAX: usize = 65_536;

/// Why a line is not a command.
pub(super) fn bad(reason: impl Into<String>) -> Refusal {
    Refusal::of(Code::BadCommand, reason)
}

pub(super) struct Words<'a> {
    /// The words that are left, last first.
    left: Vec<&'a str>,
    /// For each word of the line, last first: the line from that word on.
    tails: Vec<&'a str>,
}

impl<'a> Words<'a> {
    /// Splits at spaces. Double quotes hold a word together, and `#` begins a comment.
    pub(super) fn split(line: &'a str) -> Result<Self, Refusal> {
        if line.len() > LINE_BYTES_MAX {
            return Err(Refusal::of(
                Code::Limit,
                "a command is at most 65536 bytes long",
            ));
        }
        let (mut left, mut tails) = (Vec::new(), Vec::new());
        let mut rest = line.trim_start_matches('\u{FEFF}').trim();
        while !rest.is_empty() && !rest.starts_with('#') {
            let (word, after) = match rest.strip_prefix('"') {
                Some(inner) => inner
                    .split_once('"')
                    .ok_or(bad("a double quote is not closed"))?,
                None => rest.split_once(char::is_whitespace).unwrap_or((rest, "")),
            };
            left.push(word);
            tails.push(rest);
            rest = after.trim_start();
        }
        left.reverse();
        tails.reverse();
        Ok(Self { left, tails })
    }

    pub(super) fn peek(&self) -> Option<&'a str> {
        self.left.last().copied()
    }

    /// The next word, which the command needs as `what`.
    pub(super) fn take(&mut self, what: &str) -> Result<&'a str, Refusal> {
        self.left
            .pop()
            .ok_or_else(|| bad(format!("{what} is missing")))
    }

    /// The rest of the line as it was typed, which the command needs as `what`. If that is one
    /// word in double quotes, it is given without them.
    pub(super) fn rest(&mut self, what: &str) -> Result<&'a str, Refusal> {
        let word = self.take(what)?;
        let tail = self.tails[self.left.len()];
        let is_whole = std::mem::take(&mut self.left).is_empty();
        Ok(if is_whole { word } else { tail })
    }

    /// The next word, read as a value.
    pub(super) fn read<T>(
        &mut self,
        what: &str,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T, Refusal> {
        read(self.take(what)?).map_err(bad)
    }

    /// The meaning of the next word, which must be in the table.
    pub(super) fn choose<T: Copy>(
        &mut self,
        kind: &str,
        table: &[(&str, T)],
    ) -> Result<T, Refusal> {
        self.read(&format!("the {kind}"), |word| keyword(kind, word, table))
    }

    /// The next word, which must be one of these options, unless the line has ended.
    pub(super) fn option(
        &mut self,
        options: &[&'static str],
    ) -> Result<Option<&'static str>, Refusal> {
        let table: Vec<_> = options.iter().map(|option| (*option, *option)).collect();
        self.peek()
            .map(|_| self.choose("option", &table))
            .transpose()
    }

    /// Takes the next word if it is this keyword.
    pub(super) fn accept(&mut self, keyword: &str) -> bool {
        self.left
            .pop_if(|word| word.eq_ignore_ascii_case(keyword))
            .is_some()
    }

    pub(super) fn finish(&self) -> Result<(), Refusal> {
        match self.peek() {
            Some(word) => Err(bad(format!("{} is one word too many", quoted(word)))),
            None => Ok(()),
        }
    }
}
