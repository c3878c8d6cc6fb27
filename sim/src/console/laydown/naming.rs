//! Names in place of ids. A new run deals the ids again, so an id would name another entity.

use std::collections::{HashMap, HashSet};

use cgf_pdu::{EntityId, Marking};

use crate::text::words::mentions;
use crate::world::World;

#[derive(Default)]
pub(super) struct Names {
    remotes: Vec<(EntityId, Marking)>,
    /// The site and the applications that this node's ids have.
    our_nodes: HashSet<[u16; 2]>,
    /// A remote entity is here only if its marking is a name that nothing else has.
    by_id: HashMap<EntityId, String>,
    /// In lower case.
    locals: HashSet<String>,
    /// The markings, in lower case, and the ids.
    remote_words: HashSet<String>,
}

impl Names {
    pub(super) fn of_remotes(world: &World, node: EntityId) -> Self {
        let tracks = world.tracker.iter();
        Self {
            remotes: tracks.map(|track| (track.id, track.marking)).collect(),
            our_nodes: [[node.site, node.application]].into(),
            ..Self::default()
        }
    }

    pub(super) fn add_locals<'a>(&mut self, locals: impl Iterator<Item = (EntityId, &'a str)>) {
        for (id, name) in locals {
            self.our_nodes.insert([id.site, id.application]);
            self.by_id.insert(id, name.to_owned());
            self.locals.insert(name.to_lowercase());
        }
        let mut marked = HashMap::<_, Vec<_>>::new();
        for (id, marking) in std::mem::take(&mut self.remotes) {
            let marking = marking.to_string();
            self.remote_words.insert(id.to_string());
            let bearers = marked.entry(marking.to_lowercase()).or_default();
            bearers.push((id, marking));
        }
        for (word, bearers) in marked {
            if word.is_empty() || word.contains(['"', '\'']) || self.locals.contains(&word) {
                continue;
            } else if bearers.len() == 1 {
                self.by_id.extend(bearers);
            }
            self.remote_words.insert(word);
        }
    }

    pub(super) fn is_local(&self, name: &str) -> bool {
        self.locals.contains(&name.to_lowercase())
    }

    /// A command or a condition with names for its ids. An id of ours that nothing has stays, and
    /// comes with the text.
    pub(super) fn for_ids(&self, text: &str) -> (String, Option<EntityId>) {
        let is_in_word = |c: char| c.is_alphanumeric() || ":-._".contains(c);
        let (mut named, mut lost) = (String::with_capacity(text.len()), None);
        for piece in text.split_inclusive(|c| !is_in_word(c)) {
            let (word, after) = piece.split_at(piece.trim_end_matches(|c| !is_in_word(c)).len());
            let id = word.contains(':').then(|| word.parse::<EntityId>().ok());
            match id.flatten().map(|id| (id, self.by_id.get(&id))) {
                Some((_, Some(name))) if name.chars().all(is_in_word) => named += name,
                Some((_, Some(name))) if named.ends_with(['"', '\'']) => named += name,
                Some((_, Some(name))) => named += &format!("\"{name}\""),
                Some((id, None)) if self.our_nodes.contains(&[id.site, id.application]) => {
                    lost = Some(id);
                    named += word;
                }
                _ => named += word,
            }
            named += after;
        }
        (named, lost)
    }

    /// The remote entities that a command may name.
    pub(super) fn remotes_in<'a>(&self, command: &'a str) -> Vec<&'a str> {
        let is_remote = |word: &str| self.remote_words.contains(&word.to_lowercase());
        let spans = mentions(command, is_remote).into_iter();
        spans.map(|span| &command[span]).collect()
    }
}
