//! The node's whole vocabulary. To add a word, add an entry to one of these topics.

use std::sync::LazyLock;

use super::seat::Entry;
use super::{combat_words, driving_words, sensing_words, terrain_words, unit_words};

/// Each entry with its topic. Behaviours know a word by its position here.
pub(super) static WORDS: LazyLock<Vec<(&str, Entry)>> = LazyLock::new(|| {
    let topics = [
        ("Driving", driving_words::entries()),
        ("Other entities", sensing_words::entries()),
        ("Combat", combat_words::entries()),
        ("Units", unit_words::entries()),
        ("Terrain", terrain_words::entries()),
    ];
    let each = topics.into_iter();
    each.flat_map(|(topic, entries)| entries.into_iter().map(move |entry| (topic, entry)))
        .collect()
});
