//! The places where a scenario or a behaviour file names a behaviour.

use std::collections::BTreeMap;

use cgf_behavior::called_names;
use cgf_text::tokens::with_plain_spaces;
use toml::Spanned;
use toml::de::{DeTable, DeValue};

use super::outline::KINDS;

/// The actions that have others run the behaviour that they are given by name.
const DELEGATING: [&str; 3] = ["command", "direct", "send_squads"];
/// The keys of a behaviour that hold statements.
const CODE_KEYS: [&str; 9] = [
    "do",
    "sequence",
    "parallel",
    "catch",
    "always",
    "rule",
    "text",
    "step",
    "otherwise",
];

/// A name in lower case, and the offset at which it is written.
pub(super) type Mention = (usize, String);

/// Where a scenario gives a behaviour or a mission, or names one in an order.
pub(super) fn in_scenario(text: &str) -> Vec<Mention> {
    find(text, |path, place| {
        let mut words = place.words();
        let name = match path {
            ["entity" | "crowd", "behavior"] | ["unit", "mission" | "standing"] => words.next(),
            ["order", "command"] => match words.find(|(_, word)| word != "then") {
                Some((_, verb)) if verb == "behave" || verb == "task" => words.nth(1),
                Some((_, verb)) if verb == "break" || verb == "unbreak" => words.next(),
                _ => None,
            },
            _ => None,
        };
        let without_state = |(at, name): Mention| Some((at, name.split('.').next()?.to_owned()));
        Vec::from_iter(name.and_then(without_state))
    })
}

/// Where a behaviour file calls a behaviour or an action.
pub(super) fn in_behaviors(text: &str) -> Vec<Mention> {
    find(text, |path, place| match path {
        [kind, _, keys @ ..] if KINDS.contains(kind) => {
            let keys = match keys {
                ["variant", _, keys @ ..] => keys,
                keys => keys,
            };
            match keys {
                ["params" | "locals" | "for", ..] => Vec::new(),
                [.., "to"] if place.calls_by_name => place.words().collect(),
                ["parallel", _] => place.calls(),
                [.., key] if CODE_KEYS.contains(key) => place.calls(),
                _ => Vec::new(),
            }
        }
        _ => Vec::new(),
    })
}

/// The text with new names in the places of old ones.
pub(super) fn renamed(
    text: &str,
    mut mentions: Vec<Mention>,
    new_names: &BTreeMap<String, String>,
) -> String {
    mentions.sort();
    mentions.dedup();
    let mut text = text.to_owned();
    for (at, old) in mentions.iter().rev() {
        let written = text.get(*at..at + old.len());
        if let Some(new) = new_names.get(old)
            && written.is_some_and(|written| written.eq_ignore_ascii_case(old))
        {
            text.replace_range(*at..at + old.len(), new);
        }
    }
    text
}

/// A string of the file.
struct Place {
    start: usize,
    /// As long as what is written, with blanks for the quotes and the backslashes.
    plain: String,
    /// Whether it is in an interrupt, and no state of its machine has it as a name.
    calls_by_name: bool,
}

impl Place {
    fn words(&self) -> impl Iterator<Item = Mention> {
        let (mut start, mut is_quoted) = (self.start, false);
        let parts = self.plain.split(move |it: char| {
            is_quoted ^= it == '"';
            !is_quoted && it.is_ascii_whitespace()
        });
        parts.filter_map(move |word| {
            let at = start;
            start += word.len() + 1;
            (!word.is_empty()).then(|| (at, word.to_lowercase()))
        })
    }

    fn calls(&self) -> Vec<Mention> {
        let calls = called_names(&self.plain, &DELEGATING).into_iter();
        calls.map(|(at, name)| (self.start + at, name)).collect()
    }
}

fn plain(written: &str) -> String {
    let is_long = written.starts_with("\"\"\"") || written.starts_with("'''");
    let quotes = if is_long { 3 } else { 1 };
    let inside = &written[quotes..written.len() - quotes];
    let escapes = [
        ("\\\\", "  "),
        ("\\\"", " \""),
        ("\\n", " \n"),
        ("\\t", "  "),
        ("\\\n", "  "),
    ];
    let escapes = escapes.iter().filter(|_| written.starts_with('"'));
    let inside = escapes.fold(inside.to_owned(), |text, (old, new)| text.replace(old, new));
    " ".repeat(quotes) + &inside
}

/// Gives `read` each string, with the keys that lead to it.
fn find(text: &str, read: impl Fn(&[&str], &Place) -> Vec<Mention>) -> Vec<Mention> {
    let text = &with_plain_spaces(text);
    let Ok(root) = DeTable::parse(text) else {
        return Vec::new();
    };
    let root = Spanned::new(root.span(), DeValue::Table(root.into_inner()));
    let mut mentions = Vec::new();
    let mut waiting = vec![(Vec::<String>::new(), &root, None, false)];
    while let Some((path, value, states, is_interrupt)) = waiting.pop() {
        match value.get_ref() {
            DeValue::String(decoded) => {
                let place = Place {
                    start: value.span().start,
                    plain: plain(&text[value.span()]),
                    calls_by_name: is_interrupt && under(states, decoded.trim()).is_none(),
                };
                let path: Vec<_> = path.iter().map(String::as_str).collect();
                mentions.extend(read(&path, &place));
            }
            DeValue::Array(items) => {
                waiting.extend(items.iter().map(|item| (path.clone(), item, states, false)));
            }
            DeValue::Table(table) => {
                let states = under(Some(value.get_ref()), "state").or(states);
                let interrupt = under(Some(value.get_ref()), "interrupt");
                let is_interrupt = interrupt.and_then(DeValue::as_bool) == Some(true);
                waiting.extend(table.iter().map(|(key, value)| {
                    let path = [&path[..], &[key.get_ref().trim().to_lowercase()]].concat();
                    (path, value, states, is_interrupt)
                }));
            }
            _ => {}
        }
    }
    mentions
}

/// The value of a table's key, in any letter case.
fn under<'a, 'b>(table: Option<&'a DeValue<'b>>, key: &str) -> Option<&'a DeValue<'b>> {
    let mut entries = table?.as_table()?.iter();
    let found = entries.find(|(written, _)| written.get_ref().trim().eq_ignore_ascii_case(key));
    found.map(|(_, value)| value.get_ref())
}
