//! Finding entries by name, and what becomes of a name that is defined again.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::munition::Munition;
use super::platform::PlatformType;
use super::released;
use super::template::Template;
use crate::text::KeyError;
use crate::text::words::{check_name, quoted, unknown};

/// The most types, the most munitions and the most templates, with those that release 0.1.0 built in.
pub(super) const ENTRIES_MAX: usize = 1_100;

pub(super) trait Named: Sized {
    /// What its table is called.
    const TABLE: &str;
    const RELEASED: &str;

    fn name(&self) -> &str;

    fn is_released(name: &str) -> bool {
        Self::RELEASED.split(' ').any(|known| known == name)
    }

    /// Gives up its name to a user's entry, and says whether it stays under another.
    fn step_aside(&mut self) -> bool {
        false
    }
}

impl Named for PlatformType {
    const TABLE: &str = "type";
    const RELEASED: &str = released::TYPES;

    fn name(&self) -> &str {
        &self.name
    }
}

impl Named for Munition {
    const TABLE: &str = "munition";
    const RELEASED: &str = released::MUNITIONS;

    fn name(&self) -> &str {
        &self.name
    }

    /// A released type may have gained a weapon that fires it.
    fn step_aside(&mut self) -> bool {
        self.name.insert_str(0, "built-in ");
        true
    }
}

impl Named for Arc<Template> {
    const TABLE: &str = "template";
    const RELEASED: &str = released::TEMPLATES;

    fn name(&self) -> &str {
        &self.name
    }
}

/// The entries that were built in after release 0.1.0, by table and name.
#[derive(Clone, Debug, Default)]
pub(super) struct LaterNames(BTreeSet<(&'static str, String)>);

impl LaterNames {
    pub(super) fn note<T: Named>(&mut self, built_in: &[T]) {
        let later = built_in
            .iter()
            .filter(|entry| !T::is_released(entry.name()));
        self.0.extend(later.map(key));
    }

    /// The names of the entries that are released ones or a user's.
    pub(super) fn others<T: Named>(&self, entries: &[T]) -> Vec<String> {
        let others = entries
            .iter()
            .filter(|entry| !self.0.contains(&key(*entry)));
        others.map(|entry| entry.name().to_owned()).collect()
    }
}

fn key<T: Named>(entry: &T) -> (&'static str, String) {
    (T::TABLE, entry.name().to_owned())
}

pub(super) fn position<T: Named>(entries: &[T], name: &str) -> Option<usize> {
    let mut names = entries.iter().map(T::name);
    names.position(|known| known.eq_ignore_ascii_case(name))
}

pub(super) fn find<T: Named>(entries: &[T], name: &str) -> Result<usize, String> {
    position(entries, name.trim()).ok_or_else(|| {
        let names: Vec<_> = entries.iter().map(T::name).collect();
        unknown(T::TABLE, name.trim(), &names)
    })
}

pub(super) fn put_first<T: Named>(entries: &mut Vec<T>, names: &[String]) -> Result<(), KeyError> {
    let mut ordered = Vec::new();
    for name in names {
        let found = find(entries, name).map_err(|cause| KeyError::new(T::TABLE, cause))?;
        ordered.push(entries.remove(found));
    }
    entries.splice(..0, ordered);
    Ok(())
}

/// Adds a file's entries, each given as its name and what it is `like`. An entry whose name is
/// already there takes that entry's place, and is like it unless it says otherwise. But a name that
/// was built in later counts as not being there, unless the entry says that it is `like` that name.
pub(super) fn define<'a, T: Named>(
    entries: &mut Vec<T>,
    later: &mut LaterNames,
    heads: impl Iterator<Item = (&'a str, Option<&'a str>)>,
    resolve: impl Fn(usize, &[T], Option<&T>) -> Result<T, KeyError>,
) -> Result<(), KeyError> {
    let (table, mut defined) = (T::TABLE, BTreeSet::new());
    let mut count = later.others(entries).len();
    for (index, (name, like)) in heads.enumerate() {
        let at = |key: &str, cause| KeyError::new(format!("{table}[{index}].{key}"), cause);
        let name = check_name(name).map_err(|cause| at("name", cause))?;
        let namesake = position(entries, name);
        let hidden = namesake.filter(|place| later.0.remove(&key(&entries[*place])));
        count += usize::from(namesake.is_none() || hidden.is_some());
        let hidden = hidden.filter(|_| like.is_none_or(|it| !it.trim().eq_ignore_ascii_case(name)));
        let replaced = namesake.filter(|_| hidden.is_none());
        if !defined.insert(name.to_ascii_lowercase()) {
            let cause = format!("{table} {} is defined twice", quoted(name));
            return Err(at("name", cause));
        } else if count > ENTRIES_MAX {
            let cause = format!("there can be {ENTRIES_MAX} {table}s, with the built-in ones");
            return Err(at("name", cause));
        }
        let like = like.map(|like| find(entries, like)).transpose();
        let like = like.map_err(|cause| at("like", cause))?.or(replaced);
        let resolved = resolve(index, entries, like.map(|like| &entries[like]));
        let resolved = resolved.map_err(|error| at(&error.key, error.cause))?;
        if let Some(place) = hidden {
            if entries[place].step_aside() {
                later.0.insert(key(&entries[place]));
            } else {
                entries.remove(place);
            }
        }
        match replaced {
            Some(place) => entries[place] = resolved,
            None => entries.push(resolved),
        }
    }
    Ok(())
}
