//! Changing one part of a TOML file, and leaving the rest as it was written, comments and all.

use std::collections::BTreeMap;

use anyhow::{Context, ensure};
use serde::Deserialize;
use serde_json::Value as Json;
use toml_edit::{Array, Document, DocumentMut, InlineTable, Item, Key, Table, TableLike, Value};

use super::lines::cut;
use super::lists::{append, has_comments, raise, remove, replace};
use super::mentions;
use super::outline::KINDS;

const CHANGES_MAX: usize = 4_096;
const DEPTH_MAX: usize = 16;

/// A key in any letter case, or a place in a list.
#[derive(Debug, Deserialize)]
#[serde(untagged)]
enum Step {
    Index(usize),
    Key(String),
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
enum Action {
    /// Gives a key or an item a value. The tables on the way are made.
    Set(Json),
    /// Makes an empty table.
    Create,
    Remove,
    Rename(String),
    /// Renames the behaviour at the path, and all the file's uses of it.
    RenameBehavior(String),
    /// Adds an item to a list. A single value first becomes a list of one item.
    Append(Json),
    /// Swaps an item with the item before it.
    Raise,
}

#[derive(Debug, Deserialize)]
pub struct Change {
    path: Vec<Step>,
    action: Action,
}

/// How a table spells a key, which people write in any letter case.
pub fn spelling(table: &dyn TableLike, key: &str) -> String {
    let found = table
        .iter()
        .find(|(written, _)| written.trim().to_lowercase() == key.to_lowercase());
    found.map_or(key, |(written, _)| written).to_owned()
}

/// A text after some changes, in turn.
pub(super) fn changed(text: &str, changes: &[Change]) -> anyhow::Result<String> {
    ensure!(
        changes.len() <= CHANGES_MAX,
        "that is more than {CHANGES_MAX} changes at once"
    );
    changes
        .iter()
        .try_fold(text.to_owned(), |text, change| change.make(&text))
}

/// A behaviour file in which behaviours have new names, wherever it defines or uses them.
pub(super) fn with_new_names(
    text: &str,
    new_names: &BTreeMap<String, String>,
) -> anyhow::Result<String> {
    let text = mentions::renamed(text, mentions::in_behaviors(text), new_names);
    let Ok(mut document) = text.parse::<DocumentMut>() else {
        return Ok(text);
    };
    let mut is_changed = false;
    for section in KINDS.into_iter().chain(["defaults"]) {
        let section = spelling(document.as_table(), section);
        let Some(table) = document.get_mut(&section).and_then(Item::as_table_like_mut) else {
            continue;
        };
        for (old, new) in new_names {
            let old = spelling(table, old);
            if table.contains_key(&old) {
                rename(table, &old, new).with_context(|| format!("`{new}` is already defined"))?;
                is_changed = true;
            }
        }
    }
    Ok(if is_changed {
        document.to_string()
    } else {
        text
    })
}

impl Change {
    /// Adds a text to the list under a key at the top of the file.
    pub fn append(key: &str, text: &str) -> Self {
        Self {
            path: vec![Step::Key(key.to_owned())],
            action: Action::Append(text.into()),
        }
    }

    /// Takes an item out of the list under a key at the top of the file.
    pub fn remove(key: &str, index: usize) -> Self {
        Self {
            path: vec![Step::Key(key.to_owned()), Step::Index(index)],
            action: Action::Remove,
        }
    }

    fn make(&self, text: &str) -> anyhow::Result<String> {
        let document = Document::parse(text)?;
        match (&self.action, self.path.last(), self.on_own_lines(&document)) {
            (Action::RenameBehavior(new), Some(Step::Key(old)), _) => {
                with_new_names(text, &[(old.clone(), new.clone())].into())
            }
            (Action::Remove, _, Some(item)) => Ok(cut(text, item)),
            _ => {
                let mut document = document.into_mut();
                self.apply(&mut document).context(
                    "the file is laid out in a way that needs this change to be made in its text",
                )?;
                Ok(document.to_string())
            }
        }
    }

    /// The item at the path, unless it is inside braces or brackets.
    fn on_own_lines<'a>(&self, document: &'a Document<&str>) -> Option<&'a Item> {
        let mut steps = self.path.iter();
        let item = steps.try_fold(document.as_item(), |item, step| match (step, item) {
            (Step::Key(key), Item::Table(table)) => table.get(&spelling(table, key)),
            (Step::Index(index), Item::ArrayOfTables(_)) => item.get(*index),
            _ => None,
        });
        item.filter(|_| !self.path.is_empty())
    }

    /// Nothing if the file has no such place.
    fn apply(&self, document: &mut DocumentMut) -> Option<()> {
        let (last, way) = self
            .path
            .split_last()
            .filter(|(_, way)| way.len() < DEPTH_MAX)?;
        let mut item = document.as_item_mut();
        for step in way {
            item = match step {
                Step::Key(key) => table_under(item, key)?,
                Step::Index(index) => item.get_mut(*index)?,
            };
        }
        match last {
            Step::Key(key) => self.at_key(item, key),
            Step::Index(index) => self.at_index(item, *index),
        }
    }

    fn at_key(&self, parent: &mut Item, key: &str) -> Option<()> {
        if let Action::Create = self.action {
            let made = table_under(parent, key)?.as_table_mut();
            made.into_iter().for_each(|table| table.set_implicit(false));
            return Some(());
        }
        let table = parent.as_table_like_mut()?;
        let key = &spelling(table, key);
        match (&self.action, table.get_mut(key)) {
            // The comments between the items of a list would have nowhere to go.
            (Action::Set(_), Some(Item::Value(Value::Array(old)))) if has_comments(old) => {
                return None;
            }
            (Action::Set(new), Some(Item::Value(old))) => replace(old, value(new)?),
            (Action::Set(new), _) => _ = table.insert(key, value(new)?.into()),
            (Action::Remove, _) => _ = table.remove(key),
            (Action::Rename(name), Some(_)) => rename(table, key, name)?,
            (Action::Append(new), Some(list)) => append(list, value(new)?)?,
            (Action::Append(new), None) => {
                table.insert(key, Value::from_iter([value(new)?]).into());
            }
            _ => return None,
        }
        if let Item::Value(Value::InlineTable(table)) = parent
            && !table.to_string().contains('\n')
        {
            table.fmt();
        }
        Some(())
    }

    fn at_index(&self, list: &mut Item, index: usize) -> Option<()> {
        list.get(index)?;
        match (&self.action, list) {
            (Action::Set(new), Item::Value(Value::Array(items))) => {
                replace(items.get_mut(index)?, value(new)?);
            }
            (Action::Remove, Item::Value(Value::Array(items))) => remove(items, index),
            (Action::Raise, Item::Value(Value::Array(items))) => raise(items, index)?,
            (Action::Raise, Item::ArrayOfTables(tables)) => {
                let mut pair = tables.iter_mut().skip(index.checked_sub(1)?);
                let (earlier, later) = (pair.next()?, pair.next()?);
                let places = (earlier.position(), later.position());
                std::mem::swap(earlier, later);
                earlier.set_position(places.0);
                later.set_position(places.1);
            }
            _ => return None,
        }
        Some(())
    }
}

/// The item under a key. If there is none, a new table is made in the style of its parent.
fn table_under<'a>(parent: &'a mut Item, key: &str) -> Option<&'a mut Item> {
    let mut table = Table::new();
    table.set_implicit(true);
    let is_inline = parent.as_table().is_none_or(Table::is_dotted);
    let empty = if is_inline {
        InlineTable::new().into()
    } else {
        table.into()
    };
    let parent = parent.as_table_like_mut()?;
    Some(parent.entry(&spelling(parent, key)).or_insert(empty))
}

fn value(json: &Json) -> Option<Value> {
    Some(match json {
        Json::Null => return None,
        Json::Bool(truth) => (*truth).into(),
        Json::Number(it) => it
            .as_i64()
            .map(Value::from)
            .or(it.as_f64().map(Value::from))?,
        Json::String(text) => text.into(),
        Json::Array(items) => items.iter().map(value).collect::<Option<Array>>()?.into(),
        Json::Object(fields) => {
            let pairs = fields
                .iter()
                .map(|(key, it)| Some((key.as_str(), value(it)?)));
            pairs.collect::<Option<InlineTable>>()?.into()
        }
    })
}

/// Keeps the key's place among the others, since a machine starts in its first state.
fn rename(table: &mut dyn TableLike, old: &str, new: &str) -> Option<()> {
    if table.contains_key(&spelling(table, new)) {
        return None;
    }
    let keys: Vec<_> = table
        .iter()
        .filter_map(|(name, _)| table.key(name).cloned())
        .collect();
    for mut key in keys {
        let item = table.remove(&key)?;
        if key.get() == old {
            key = Key::new(new).with_leaf_decor(key.leaf_decor().clone());
        }
        table.entry_format(&key).or_insert(item);
    }
    Some(())
}
