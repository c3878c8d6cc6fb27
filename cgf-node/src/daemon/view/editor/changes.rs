//! Changing one part of a TOML file, and leaving the rest as it was written, comments and all.

use serde::Deserialize;
use serde_json::Value as Json;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Key, Table, TableLike, Value};

use super::lists::{append, has_comments, raise, remove, replace};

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

impl Change {
    /// Adds a text to the list under a key at the top of the file.
    pub fn append(key: &str, text: &str) -> Self {
        Self {
            path: vec![Step::Key(key.to_owned())],
            action: Action::Append(text.into()),
        }
    }

    /// Nothing if the file has no such place.
    pub fn apply(&self, document: &mut DocumentMut) -> Option<()> {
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
        match parent {
            Item::Value(Value::InlineTable(table)) if !table.to_string().contains('\n') => {
                table.fmt()
            }
            // A table whose last key has gone is still there.
            Item::Table(table) if table.is_empty() => table.set_implicit(false),
            _ => {}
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
            (Action::Remove, Item::ArrayOfTables(tables)) => _ = tables.remove(index),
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
