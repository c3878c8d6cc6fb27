//! Users' words in messages, and suggestions for the misspelt ones.

/// The most characters of a user's word that a message repeats.
const QUOTED_CHARS_MAX: usize = 60;
/// With more known names than this, a message gives only a near one.
const LISTED_MAX: usize = 12;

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
    let shown: String = plain(word).chars().take(QUOTED_CHARS_MAX).collect();
    let cut = word.chars().nth(QUOTED_CHARS_MAX).map_or("", |_| "...");
    format!("`{shown}{cut}`")
}

/// Says that `word` is no known `kind`, and which of the `known` names was probably meant.
pub(crate) fn unknown<'a>(
    kind: &str,
    word: &str,
    known: impl IntoIterator<Item = &'a str>,
) -> String {
    let known: Vec<_> = known.into_iter().collect();
    let typed: String = word.to_lowercase().chars().take(QUOTED_CHARS_MAX).collect();
    let edits = |name: &str| match strsim::osa_distance(&typed, name) {
        edits if typed.len() >= 3 && name.starts_with(&typed) => edits.min(1),
        edits => edits,
    };
    let problem = format!("unknown {kind} {}", quoted(word));
    match known.iter().map(|name| (edits(name), name)).min() {
        Some((edits, name)) if edits <= typed.chars().count().div_ceil(3) => {
            format!("{problem}; did you mean `{name}`?")
        }
        Some(_) if known.len() <= LISTED_MAX => {
            format!("{problem}; expected one of: {}", known.join(", "))
        }
        _ => problem,
    }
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
