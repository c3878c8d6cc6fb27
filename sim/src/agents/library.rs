//! The built-in behaviours, and loading a user's files on top of them.

use cgf_behavior::{Diagnostic, Library, LoadError, Source, Value, Vocabulary};

use super::words::WORDS;

/// A user's file can replace any of these behaviours, or add variants to it.
pub(crate) const BUILT_IN: [(&str, &str); 4] = [
    (
        "built-in common.toml",
        include_str!("behaviors/common.toml"),
    ),
    (
        "built-in drills.toml",
        include_str!("behaviors/drills.toml"),
    ),
    (
        "built-in missions.toml",
        include_str!("behaviors/missions.toml"),
    ),
    (
        "built-in wander.toml",
        include_str!("behaviors/wander.toml"),
    ),
];

/// A scenario's named areas, each a list of positions.
pub(crate) type Areas = Vec<(String, Value)>;

/// The library of the built-in files and these, and its warnings.
pub(crate) fn load(
    sources: &[Source],
    areas: &Areas,
) -> Result<(Library, Vec<Diagnostic>), LoadError> {
    let mut vocabulary = Vocabulary::new(WORDS.iter().map(|(_, entry)| entry.word().clone()));
    for (name, corners) in areas {
        vocabulary.define(name, corners.clone());
    }
    let built_in = BUILT_IN.map(|(name, text)| Source::new(name, text).replaceable());
    Library::check(vocabulary, &[&built_in, sources].concat())
}
