//! The node's whole vocabulary. To add a word, add an entry to one of these topics.

mod air;
mod arms;
mod combat;
mod command;
mod context;
mod driving;
pub(super) mod entities;
mod posts;
mod sensing;
mod terrain;
mod unit;

use std::sync::LazyLock;

pub(super) use context::{AgentMemory, Entry, ORDER_ENDED, WordContext};
pub(super) use driving::VIA;

/// Each entry with its topic. Behaviours know a word by its position here.
pub(super) static WORDS: LazyLock<Vec<(&str, Entry)>> = LazyLock::new(|| {
    let topics = [
        ("Driving", driving::entries()),
        ("Other entities", sensing::entries()),
        ("Combat", combat::entries()),
        ("Units", unit::entries()),
        ("Terrain", terrain::entries()),
        ("Posts", posts::entries()),
        ("Conducting a fight", command::entries()),
        ("Combined arms", arms::entries()),
        ("Aircraft", air::entries()),
    ];
    let each = topics.into_iter();
    each.flat_map(|(topic, entries)| entries.into_iter().map(move |entry| (topic, entry)))
        .collect()
});
