//! Users' words in messages, and suggestions for the misspelt ones.

use cgf_text::words::Speller;

/// Code has many short names, so two letters are not taken for an abbreviation.
const SPELLER: Speller = Speller {
    escape: plain,
    abbreviation_chars_min: 3,
};

/// The text with control characters as spaces, so that it cannot act on a terminal.
pub(crate) fn plain(text: &str) -> String {
    text.replace(char::is_control, " ")
}

/// The text on one line, with single spaces.
pub(crate) fn one_line(text: &str) -> String {
    plain(text).split_whitespace().collect::<Vec<_>>().join(" ")
}

/// A user's word in backquotes, cut short if it is long.
pub(crate) fn quoted(word: &str) -> String {
    SPELLER.quoted(word)
}

/// Says that `word` is no known `kind`, and which of the `known` names was probably meant.
pub(crate) fn unknown<'a>(
    kind: &str,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    SPELLER.unknown(kind, word, &Vec::from_iter(known))
}

/// The position of `word` among the `known` names in any letter case, or what [`unknown`] says.
pub(crate) fn find<'a>(
    kind: &str,
    word: &str,
    known: impl IntoIterator<Item = &'a str> + Clone,
) -> Result<usize, String> {
    let mut names = known.clone().into_iter();
    let found = names.position(|name| name.eq_ignore_ascii_case(word));
    found.ok_or_else(|| unknown(kind, word, known))
}
