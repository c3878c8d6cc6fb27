//! Keywords in any letter case, and suggestions for the ones that are misspelt.

/// The most characters of a user's word that a message repeats.
const QUOTED_CHARS_MAX: usize = 60;
/// With more valid words than this, a message names only a near one.
const LISTED_WORDS_MAX: usize = 12;
/// The longest name of an entity or a type.
const NAME_CHARS_MAX: usize = 64;

/// The text with control characters escaped, so that it cannot act on a terminal or split a line.
pub fn printable(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_default());
        } else {
            shown.push(character);
        }
    }
    shown
}

/// A user's word as a message shows it.
pub(crate) fn quoted(word: &str) -> String {
    match word.char_indices().nth(QUOTED_CHARS_MAX) {
        Some((cut, _)) => format!("`{}...`", printable(&word[..cut])),
        None => format!("`{}`", printable(word)),
    }
}

/// The valid word that `word` is most likely a slip for.
pub(crate) fn nearest<'a>(word: &str, valid: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(QUOTED_CHARS_MAX).collect();
    let length = word.chars().count();
    let distance = |candidate: &str| {
        let candidate = candidate.to_lowercase();
        let edits = strsim::osa_distance(&word, &candidate);
        let abbreviates = length >= 2 && candidate.starts_with(&word);
        if abbreviates { edits.min(1) } else { edits }
    };
    let scored = valid.into_iter().map(|valid| (distance(valid), valid));
    let (edits, best) = scored.min()?;
    (edits <= length.div_ceil(3)).then_some(best)
}

/// Says that `word` is no known `kind`, and what would be.
pub(crate) fn unknown(kind: &str, word: &str, valid: &[&str]) -> String {
    let problem = format!("unknown {kind} {}", quoted(word));
    match nearest(word, valid.iter().copied()) {
        Some(near) => format!("{problem}; did you mean `{near}`?"),
        None if valid.is_empty() || valid.len() > LISTED_WORDS_MAX => problem,
        None => format!("{problem}; expected one of: {}", valid.join(", ")),
    }
}

/// The meaning of a keyword, in any letter case.
pub(crate) fn keyword<T: Copy>(kind: &str, word: &str, table: &[(&str, T)]) -> Result<T, String> {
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

/// A name for an entity or a type, without stray spaces, if a command could refer to it.
pub(crate) fn check_name(name: &str) -> Result<&str, String> {
    let name = name.trim();
    let fault = if name.is_empty() {
        "is empty"
    } else if name.chars().count() > NAME_CHARS_MAX {
        "is longer than 64 characters"
    } else if name.contains(|c: char| c.is_control() || c == '"') {
        "has a double quote or a control character"
    } else if name.parse::<cgf_pdu::EntityId>().is_ok() {
        "would be taken for an entity id"
    } else {
        return Ok(name);
    };
    Err(format!("the name {} {fault}", quoted(name)))
}
