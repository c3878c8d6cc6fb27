//! The vocabulary for people: the manual's page, and `help`.

use std::fmt::Write;

use cgf_behavior::{Behavior, Library, Word};
use serde::Serialize;

use super::words::WORDS;

const PREFACE: &str = "\
# Vocabulary

Everything that a [behaviour](behaviors.md) can do and ask. `cgf-node behavior words` prints this
page from the words' declarations, and the console's `help WORD` shows one of them.

A `?` marks an argument that can be left out. Lengths are in metres, speeds in m/s, times in seconds
and angles in degrees. An entity can stand wherever a position is wanted.

An action happens **at once**, or **takes time** and the statements after it wait. A condition is
tried again when one of the questions that it used is **asked again**. Questions marked † can also
be used in a scenario's `when`, and in `eval`.
";

/// Every word with its topic.
pub(crate) fn words() -> impl Iterator<Item = (&'static str, &'static Word)> {
    let language = Library::builtin_words().map(|word| ("The language", word));
    WORDS
        .iter()
        .map(|(topic, entry)| (*topic, entry.word()))
        .chain(language)
}

/// The vocabulary and a library's behaviours, as a Markdown page.
pub(crate) fn reference(library: &Library) -> String {
    let (mut page, mut last) = (PREFACE.to_owned(), "");
    for (topic, word) in words() {
        if std::mem::replace(&mut last, topic) != topic {
            let _ = write!(
                page,
                "\n## {topic}\n\n| Word | Meaning | Timing |\n|---|---|---|\n"
            );
        }
        let (signature, mark) = (
            word.signature().replace('|', "\\|"),
            if word.is_impersonal() { " †" } else { "" },
        );
        let _ = writeln!(
            page,
            "| `{signature}`{mark} | {} | {} |",
            word.about(),
            word.timing()
        );
    }
    page.push_str("\n## Behaviours\n\n| Behaviour | Meaning |\n|---|---|\n");
    for behavior in library.behaviors() {
        let _ = writeln!(
            page,
            "| `{}` | {} |",
            behavior.signature(),
            behavior.about()
        );
    }
    page
}

/// One row of the reply to `help`.
#[derive(Serialize)]
pub(crate) struct HelpRow {
    pub(crate) usage: String,
    pub(crate) effect: String,
}

fn word_row(word: &Word) -> HelpRow {
    HelpRow {
        usage: word.signature().to_owned(),
        effect: word.about().to_owned(),
    }
}

fn behavior_row(behavior: &Behavior) -> HelpRow {
    let parameters = behavior.parameters().iter();
    let described = parameters.filter(|parameter| !parameter.about().is_empty());
    let notes =
        described.map(|parameter| format!(" `{}`: {}", parameter.name(), parameter.about()));
    HelpRow {
        usage: behavior.signature(),
        effect: behavior.about().to_owned() + &notes.collect::<String>(),
    }
}

/// Everything that [`explain`] knows.
pub(crate) fn topics(library: &Library) -> Vec<&str> {
    let mut topics = vec!["words", "behaviors"];
    for (_, word) in words() {
        topics.push(word.name());
    }
    topics.extend(library.behaviors().iter().map(Behavior::name));
    topics
}

/// Rows of `help` for `words`, `behaviors`, or the name of a word or a behaviour.
pub(crate) fn explain(library: &Library, topic: &str) -> Vec<HelpRow> {
    let wanted = |list: &str, name: &str| {
        [list, name]
            .iter()
            .any(|word| word.eq_ignore_ascii_case(topic))
    };
    let words = words().filter(|(_, word)| wanted("words", word.name()));
    let behaviors = library
        .behaviors()
        .iter()
        .filter(|behavior| wanted("behaviors", behavior.name()));
    words
        .map(|(_, word)| word_row(word))
        .chain(behaviors.map(behavior_row))
        .collect()
}
