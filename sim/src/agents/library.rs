//! The built-in behaviours, and loading a user's files on top of them.

use cgf_behavior::{Diagnostic, Library, LoadError, Source, Value, Vocabulary};

use super::words::WORDS;

// The names of release 0.1.0. These lists never grow. A user's file that declares one of these names
// replaces the built-in thing or adds to it. With any later name it gets a thing of its own.
const RELEASED_BEHAVIORS: &[&str] = &[
    "react_to_contact",
    "react_to_fire",
    "standing_orders",
    "drill_cover",
    "drill_all_cover",
    "drill_duck",
    "drill_dash",
    "drill_approach",
    "drill_trail",
    "drill_assault",
    "move",
    "march",
    "patrol",
    "follow",
    "intercept",
    "recon",
    "occupy",
    "ambush",
    "attack",
    "advance",
    "bound",
    "withdraw",
    "wander",
];
const RELEASED_DESCRIPTORS: &[&str] = &["expertise"];
const RELEASED_ANSWERS: &[&str] = &[
    "friendly",
    "opposing",
    "neutral",
    "other",
    "none",
    "mobility",
    "firepower",
    "destroyed",
];

/// A file that brings new names lists them in its `overrides`, so that a user's edited copy of the
/// file replaces them.
pub(crate) const BUILT_IN: [(&str, &str); 10] = [
    (
        "built-in common.toml",
        include_str!("behaviors/common.toml"),
    ),
    (
        "built-in drills.toml",
        include_str!("behaviors/drills.toml"),
    ),
    ("built-in arms.toml", include_str!("behaviors/arms.toml")),
    (
        "built-in air_and_sea.toml",
        include_str!("behaviors/air_and_sea.toml"),
    ),
    ("built-in crews.toml", include_str!("behaviors/crews.toml")),
    (
        "built-in attack.toml",
        include_str!("behaviors/attack.toml"),
    ),
    (
        "built-in defense.toml",
        include_str!("behaviors/defense.toml"),
    ),
    (
        "built-in reactions.toml",
        include_str!("behaviors/reactions.toml"),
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
    vocabulary.share_only(RELEASED_BEHAVIORS, RELEASED_DESCRIPTORS, RELEASED_ANSWERS);
    for (name, corners) in areas {
        vocabulary.define(name, corners.clone());
    }
    let built_in = BUILT_IN.map(|(name, text)| Source::new(name, text).replaceable());
    Library::check(vocabulary, &[&built_in, sources].concat())
}

/// The corners of one of the [`Areas`].
pub(crate) fn corners_of(area: &Value) -> impl Iterator<Item = [f64; 2]> {
    area.list().into_iter().flatten().flat_map(Value::position)
}
