//! Keeps the names in a host's own files apart from the names in a user's files.
//!
//! A host gains behaviours, variables and messages from release to release, and a user's older file
//! may already use one of those names for something else. Then both live on: the user's keeps the
//! name, and the host's is renamed to `builtin_NAME` for the host's code.

use std::collections::BTreeSet;

use super::document::{Checked, Content, Node};
use super::expressions::Compiler;
use super::source::Source;
use crate::program::{Library, NameKind};

/// The sections of a file that declare each kind of name.
const SECTIONS: [(NameKind, &[&str]); 5] = [
    (
        NameKind::Behavior,
        &["machine", "rules", "plans", "script", "net", "inference"],
    ),
    (NameKind::Variable, &["variables"]),
    (NameKind::Message, &["messages"]),
    (NameKind::Blackboard, &["blackboard"]),
    (NameKind::Descriptor, &["descriptors"]),
];

/// Notes the names that the host's files declare, and renames those that a user's file has taken.
pub(super) fn keep_apart(files: &mut [Node], sources: &[Source], library: &mut Library) -> Checked {
    let (mut hosts, users): (Vec<_>, Vec<_>) = files
        .iter_mut()
        .partition(|file| sources[file.spot.file].replaceable);
    let overrides = users.iter().flat_map(|file| file.list("overrides"));
    let overrides = overrides.map(|name| Ok(name.text()?.trim().to_lowercase()));
    let overrides: BTreeSet<String> = overrides.collect::<Checked<_>>()?;
    if library.vocabulary.shared_names.is_none() {
        return Ok(());
    }
    for (kind, sections) in SECTIONS {
        let (ours, mut theirs) = (declared(&hosts, sections), declared(&users, sections));
        if kind == NameKind::Behavior {
            // `name.key` would be taken for the host's inference before the user's blackboard.
            let boards = declared(&users, &["blackboard"]);
            theirs.extend(&boards & &declared(&hosts, &["inference"]));
        }
        for name in &ours {
            let is_shared = library.vocabulary.shares(kind, name) || overrides.contains(name);
            let mut kept = name.clone();
            while !is_shared && (theirs.contains(&kept) || kept != *name && ours.contains(&kept)) {
                kept.insert_str(0, "builtin_");
            }
            library.hosts_names.insert((kind, name.clone()), kept);
        }
        let defaults = (kind == NameKind::Behavior).then_some(&"defaults");
        let tables = hosts.iter_mut().flat_map(|file| entries_mut(file));
        for table in tables.filter(|it| sections.iter().chain(defaults).any(|key| it.key == *key)) {
            for entry in entries_mut(table) {
                entry.key = library.hosts_name(kind, &entry.key).to_owned();
            }
        }
    }
    Ok(())
}

/// The names in these sections. A section that is no table is reported when it is read.
fn declared(files: &[&mut Node], sections: &[&str]) -> BTreeSet<String> {
    let tables = files.iter().flat_map(|file| {
        let tables = sections.iter().map(|section| file.section(section));
        tables.flat_map(Result::unwrap_or_default)
    });
    tables.map(|entry| entry.key.clone()).collect()
}

fn entries_mut(node: &mut Node) -> &mut [Node] {
    match &mut node.content {
        Content::Table(entries) => entries,
        _ => &mut [],
    }
}

impl Library {
    /// What the library calls the thing that the host's files know by this name.
    pub(super) fn hosts_name<'a>(&'a self, kind: NameKind, name: &'a str) -> &'a str {
        let kept = self.hosts_names.get(&(kind, name.to_owned()));
        kept.map_or(name, String::as_str)
    }
}

impl Compiler<'_> {
    /// What the library calls the thing that this code names. In `board.entry` and
    /// `inference.fact`, the first part is the name.
    pub fn resolve(&self, kind: NameKind, name: &str) -> String {
        let (first, rest) = name.split_at(name.find('.').unwrap_or(name.len()));
        match self.is_hosts {
            true => format!("{}{rest}", self.library.hosts_name(kind, first)),
            false => name.to_owned(),
        }
    }

    /// Whether this code can see the name. The host's code sees nothing that only a user declares.
    pub fn sees(&self, kind: NameKind, name: &str) -> bool {
        let (library, first) = (self.library, name.split('.').next().unwrap_or(name));
        !self.is_hosts
            || library.vocabulary.shared_names.is_none()
            || library.hosts_names.contains_key(&(kind, first.to_owned()))
    }
}
