//! Behaviours in the node: the words that they can use, and the minds that run them.

// Each module uses only those above it.
mod entities;
mod seat;

mod combat_words;
mod driving_words;
mod sensing_words;
mod terrain_words;
mod unit_words;
mod words;

mod arguments;
mod library;
mod reference;

mod host;
mod minds;

mod debugger;
mod operator;
mod roles;
mod saved;

pub(crate) use library::{BUILT_IN, load};
pub(crate) use minds::{Around, Minds, Queued};
pub(crate) use reference::{explain, reference, topics, words};
pub(crate) use roles::missions;
pub(crate) use saved::SavedMinds;
