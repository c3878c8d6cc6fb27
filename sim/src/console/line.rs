//! The console's one tokenizer: a command line as words, taken one at a time.

use cgf_terrain::{Position, PositionError};
use cgf_text::encoding::without_mark;

use crate::kernel::{Code, Refusal};
use crate::text::words::{keyword, quoted};

/// The longest command, in bytes.
const LINE_BYTES_MAX: usize = 65_536;

/// Why a line is not a command.
pub(super) fn bad(reason: impl Into<String>) -> Refusal {
    Refusal::of(Code::BadCommand, reason)
}

#[derive(Clone, Copy)]
pub(super) struct Word<'a> {
    /// The word without its quotes.
    pub(super) text: &'a str,
    /// The line from this word on, as it was typed.
    pub(super) tail: &'a str,
}

pub(super) struct Words<'a> {
    /// The words that are left, last first.
    left: Vec<Word<'a>>,
}

impl<'a> Iterator for Words<'a> {
    type Item = Word<'a>;

    fn next(&mut self) -> Option<Word<'a>> {
        self.left.pop()
    }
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
        let mut left = Vec::new();
        let mut tail = without_mark(line).trim();
        while !tail.is_empty() && !tail.starts_with('#') {
            let (text, after) = match tail.strip_prefix('"') {
                Some(inner) => inner
                    .split_once('"')
                    .ok_or_else(|| bad("a double quote is not closed"))?,
                None => tail.split_once(char::is_whitespace).unwrap_or((tail, "")),
            };
            left.push(Word { text, tail });
            tail = after.trim_start();
        }
        left.reverse();
        Ok(Self { left })
    }

    pub(super) fn peek(&self) -> Option<&'a str> {
        self.left.last().map(|word| word.text)
    }

    /// The next word, unless the line has ended.
    pub(super) fn take_if_any(&mut self) -> Option<&'a str> {
        self.next().map(|word| word.text)
    }

    /// The next word, which the command needs as `what`.
    pub(super) fn word(&mut self, what: &str) -> Result<&'a str, Refusal> {
        self.needed(what).map(|word| word.text)
    }

    fn needed(&mut self, what: &str) -> Result<Word<'a>, Refusal> {
        self.next().ok_or_else(|| bad(format!("{what} is missing")))
    }

    /// The rest of the line as it was typed, which the command needs as `what`. If the rest is one
    /// word in double quotes, the quotes are left off.
    pub(super) fn rest(&mut self, what: &str) -> Result<&'a str, Refusal> {
        let word = self.needed(what)?;
        let is_last = std::mem::take(&mut self.left).is_empty();
        Ok(if is_last { word.text } else { word.tail })
    }

    /// The next word, read as a value.
    pub(super) fn read<T>(
        &mut self,
        what: &str,
        read: impl Fn(&str) -> Result<T, String>,
    ) -> Result<T, Refusal> {
        read(self.word(what)?).map_err(bad)
    }

    /// The position that the next words make, and how many words it takes.
    pub(super) fn peek_position(&self) -> Option<(Position, usize)> {
        Position::leading(self.left.iter().rev().map(|word| word.text))
    }

    /// The next position, which may take several words.
    pub(super) fn position(&mut self) -> Result<Position, Refusal> {
        let Some((position, count)) = self.peek_position() else {
            let read = |word: &str| {
                word.parse()
                    .map_err(|error: PositionError| error.to_string())
            };
            return self.read("the position", read);
        };
        self.left.truncate(self.left.len() - count);
        Ok(position)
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
            .pop_if(|word| word.text.eq_ignore_ascii_case(keyword))
            .is_some()
    }

    pub(super) fn finish(&self) -> Result<(), Refusal> {
        match self.peek() {
            Some(word) => Err(bad(format!("{} is one word too many", quoted(word)))),
            None => Ok(()),
        }
    }
}
