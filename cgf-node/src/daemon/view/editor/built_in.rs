//! Each built-in behaviour as a file of its own, so that a change copies only that one.

use std::sync::LazyLock;

use cgf_sim::Behaviors;
use cgf_text::Position;
use toml_edit::{Document, Item};

use super::lines::lines_of;
use super::outline::KINDS;

pub(super) struct BuiltIn {
    pub name: String,
    /// A file that replaces the built-in behaviour with the same.
    pub text: String,
    /// The built-in file that it is taken from.
    pub origin: &'static str,
    /// Add this to a line of the text to get the line in that file.
    pub shift: isize,
}

pub(super) static BUILT_INS: LazyLock<Vec<BuiltIn>> = LazyLock::new(|| {
    let mut all = Vec::new();
    for (origin, text) in Behaviors::built_in() {
        let document = Document::parse(text).expect("a built-in file is TOML");
        let sections = KINDS
            .iter()
            .filter_map(|kind| document.get(kind)?.as_table());
        let behaviors = sections.flatten();
        let mut own: Vec<_> = behaviors
            .filter_map(|(name, item)| copy(origin, text, name, item))
            .collect();
        own.sort_by_key(|behavior| behavior.shift);
        all.append(&mut own);
    }
    all
});

pub(super) fn is_built_in(name: &str) -> bool {
    BUILT_INS.iter().any(|behavior| behavior.name == name)
}

/// A built-in file has each behaviour's tables together.
fn copy(origin: &'static str, text: &str, name: &str, item: &Item) -> Option<BuiltIn> {
    let lines = lines_of(text, item);
    let (start, end) = (lines.first()?.start, lines.last()?.end);
    let head = format!("version = 1\noverrides = [\"{name}\"]\n\n");
    Some(BuiltIn {
        name: name.to_owned(),
        shift: Position::of(text, start).line as isize - head.lines().count() as isize - 1,
        text: head + &text[start..end],
        origin,
    })
}
