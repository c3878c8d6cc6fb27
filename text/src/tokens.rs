//! What is done with the tokens of a TOML text before the text is parsed.

use std::borrow::Cow;

use toml_parser::Source;
use toml_parser::lexer::TokenKind;

/// The parser holds every token in memory, at about 60 bytes each.
const TOKENS_MAX: usize = 10_000_000;
/// Each of `[`, `{` and `.` can open a table, which takes over a kilobyte.
const OPENERS_MAX: usize = 750_000;

/// Refuses a text that would take too much memory to parse.
pub(crate) fn check_size(text: &str) -> Result<(), String> {
    if text.len() <= OPENERS_MAX {
        return Ok(());
    }
    let (mut openers, mut is_in_value) = (0, false);
    for (count, token) in Source::new(text).lex().enumerate() {
        match token.kind() {
            TokenKind::Equals => is_in_value = true,
            TokenKind::Newline | TokenKind::Comma => is_in_value = false,
            TokenKind::Dot if is_in_value => {}
            TokenKind::Dot | TokenKind::LeftSquareBracket | TokenKind::LeftCurlyBracket => {
                (openers, is_in_value) = (openers + 1, false);
            }
            _ => {}
        }
        if count > TOKENS_MAX || openers > OPENERS_MAX {
            return Err(format!(
                "the file passes the limit of {TOKENS_MAX} words and signs, or of {OPENERS_MAX} tables and lists; use a `[[crowd]]` or a unit's `count` for many entities"
            ));
        }
    }
    Ok(())
}

/// The text with plain spaces for the no-break and zero-width spaces that come with pasted text,
/// outside strings and comments. Every byte keeps its offset.
pub fn with_plain_spaces(text: &str) -> Cow<'_, str> {
    let is_odd = |c: char| !c.is_ascii() && (c.is_whitespace() || "\u{200B}\u{FEFF}".contains(c));
    if text.is_ascii() || !text.contains(is_odd) {
        return text.into();
    }
    let mut plain = text.to_owned();
    for token in Source::new(text).lex() {
        let (start, end) = (token.span().start(), token.span().end());
        if token.kind() == TokenKind::Atom {
            for (offset, odd) in text[start..end].match_indices(is_odd) {
                let at = start + offset;
                plain.replace_range(at..at + odd.len(), &" ".repeat(odd.len()));
            }
        }
    }
    plain.into()
}
