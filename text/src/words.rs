//! Keywords in any letter case, and suggestions for the ones that are misspelt.

/// The most characters of a user's word that a message repeats.
const QUOTED_CHARS_MAX: usize = 60;
/// With more valid words than this, a message suggests a near word but does not list them all.
const LISTED_WORDS_MAX: usize = 12;

/// Whether a character acts on the text around it: a control character, a line separator, or a
/// mark that turns the direction of writing.
pub fn is_active(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61C}' | '\u{200E}' | '\u{200F}' | '\u{2028}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

/// The text with control characters escaped, so that it cannot act on a terminal or split a line.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if is_active(character) {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// How messages repeat a user's word, and how readily they suggest another.
#[derive(Clone, Copy)]
pub struct Speller {
    /// Makes a word safe to print.
    pub escape: fn(&str) -> String,
    /// A word of this many characters or more counts as near any valid word that starts with it.
    pub abbreviation_chars_min: usize,
}

impl Speller {
    /// The speller of commands, settings and scenarios.
    const USUAL: Self = Self {
        escape: printable,
        abbreviation_chars_min: 2,
    };

    /// A user's word in backquotes, cut short if it is long.
    pub fn quoted(self, word: &str) -> String {
        match word.char_indices().nth(QUOTED_CHARS_MAX) {
            Some((cut, _)) => format!("`{}...`", (self.escape)(&word[..cut])),
            None => format!("`{}`", (self.escape)(word)),
        }
    }

    /// Says that `word` is no known `kind`, and suggests a valid word or lists them all.
    pub fn unknown(self, kind: &str, word: &str, valid: &[&str]) -> String {
        let problem = format!("unknown {kind} {}", self.quoted(word));
        match self.nearest(word, valid) {
            Some(near) => format!("{problem}; did you mean `{near}`?"),
            None if valid.is_empty() || valid.len() > LISTED_WORDS_MAX => problem,
            None => format!("{problem}; expected one of: {}", valid.join(", ")),
        }
    }

    /// The valid word that `word` is most likely a slip for.
    fn nearest<'a>(self, word: &str, valid: &[&'a str]) -> Option<&'a str> {
        let word: String = word.to_lowercase().chars().take(QUOTED_CHARS_MAX).collect();
        let length = word.chars().count();
        let distance = |candidate: &str| {
            let candidate = candidate.to_lowercase();
            let edits = edits(&word, &candidate);
            let abbreviates = length >= self.abbreviation_chars_min && candidate.starts_with(&word);
            if abbreviates { edits.min(1) } else { edits }
        };
        let (edits, best) = valid.iter().map(|valid| (distance(valid), *valid)).min()?;
        (edits <= length.div_ceil(3)).then_some(best)
    }
}

/// How many characters must be added, removed, changed or swapped to turn one word into another.
pub fn edits(from: &str, to: &str) -> usize {
    strsim::osa_distance(from, to)
}

/// A user's word as a message shows it.
pub fn quoted(word: &str) -> String {
    Speller::USUAL.quoted(word)
}

/// Says that `word` is no known `kind`, and suggests a valid word or lists them all.
pub fn unknown(kind: &str, word: &str, valid: &[&str]) -> String {
    Speller::USUAL.unknown(kind, word, valid)
}

/// The meaning of a keyword, in any letter case.
pub fn keyword<T: Copy>(kind: &str, word: &str, table: &[(&str, T)]) -> Result<T, String> {
    let word = word.trim();
    match table.iter().find(|row| row.0.eq_ignore_ascii_case(word)) {
        Some(row) => Ok(row.1),
        None => {
            let valid: Vec<_> = table.iter().map(|row| row.0).collect();
            Err(unknown(kind, word, &valid))
        }
    }
}

/// Rewords serde's complaint about an unknown field or variant so that it names the nearest valid
/// word. Other messages are only made [`printable`].
pub fn explain_unknown(message: &str) -> String {
    let message = message.trim();
    for (prefix, kind) in [("unknown field `", "key"), ("unknown variant `", "value")] {
        let rest = message.strip_prefix(prefix);
        if let Some((word, expected)) = rest.and_then(|rest| rest.split_once("`, ")) {
            let valid: Vec<_> = expected.split('`').skip(1).step_by(2).collect();
            return unknown(kind, word, &valid);
        }
    }
    printable(
        &message
            .replace('\n', "; ")
            .replace("missing field", "missing key"),
    )
}
