//! Changing one part of a TOML file, and leaving the rest as it was written, comments and all.

use serde::Deserialize;
use serde_json::Value as Json;
use toml_edit::{Array, DocumentMut, InlineTable, Item, Key, Table, TableLike, Value};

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
    /// Adds to a list. A single value becomes the first of one.
    Append(Json),
    /// Has an item change places with the one before it.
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
        .find(|it| it.0.trim().to_lowercase() == key.to_lowercase());
    found.map_or(key, |it| it.0).to_owned()
}

impl Change {
    /// Nothing if the file has no such place.
    pub fn apply(&self, document: &mut DocumentMut) -> Option<()> {
        let (last, way) = self.path.split_last().filter(|it| it.1.len() < DEPTH_MAX)?;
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

/// What is under a key; a new table, in the style of its parent, if nothing is.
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

/// Keeps the spaces and the comment around the old value.
fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

/// Keeps the key's place among the others, since a machine starts in its first state.
fn rename(table: &mut dyn TableLike, old: &str, new: &str) -> Option<()> {
    if table.contains_key(&spelling(table, new)) {
        return None;
    }
    let keys: Vec<_> = table
        .iter()
        .filter_map(|it| table.key(it.0).cloned())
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

/// The comments and spaces before an item. A comment after the comma before it is among them.
fn lead(item: &Value) -> &str {
    item.decor()
        .prefix()
        .and_then(|it| it.as_str())
        .unwrap_or_default()
}

fn has_comments(items: &Array) -> bool {
    let ends = items.iter().filter_map(|it| it.decor().suffix()?.as_str());
    let mut gaps = items
        .iter()
        .map(lead)
        .chain(ends)
        .chain(items.trailing().as_str());
    gaps.any(|gap| gap.contains('#'))
}

/// Has an item change places with the one before it. Each takes its comments along.
fn raise(items: &mut Array, index: usize) -> Option<()> {
    let earlier = items.get(index.checked_sub(1)?)?.clone();
    let later = items.replace(index, earlier.clone());
    items.replace(index - 1, later.clone());
    if !lead(&earlier).contains('\n') || !lead(&later).contains('\n') {
        return Some(());
    }
    // With no comma after it, the last item holds the end of its line itself.
    let last = items.iter_mut().last()?.decor_mut();
    let ending = last
        .suffix()
        .and_then(|it| it.as_str())
        .unwrap_or_default()
        .to_owned();
    if !ending.is_empty() {
        last.set_suffix("");
        items.set_trailing(ending + items.trailing().as_str()?);
        items.set_trailing_comma(true);
    }
    let after = items
        .get(index + 1)
        .map(lead)
        .or(items.trailing().as_str())?
        .to_owned();
    // Up to its first line end, each gap is about the item before it, and then about the next.
    let (before, above_earlier) = lead(&earlier).split_once('\n')?;
    let (beside_earlier, above_later) = lead(&later).split_once('\n')?;
    let (beside_later, rest) = after.split_once('\n').unwrap_or(("", &after));
    let gaps = [
        (before, above_later),
        (beside_later, above_earlier),
        (beside_earlier, rest),
    ];
    for (place, (beside, above)) in (index - 1..).zip(gaps) {
        let gap = format!("{beside}\n{above}");
        match items.get_mut(place) {
            Some(item) => item.decor_mut().set_prefix(gap),
            None => items.set_trailing(gap),
        }
    }
    Some(())
}

fn append(list: &mut Item, mut new: Value) -> Option<()> {
    match list {
        Item::ArrayOfTables(tables) => tables.push(new.as_inline_table()?.clone().into_table()),
        Item::Value(Value::Array(items)) => {
            let indent = items
                .iter()
                .last()
                .and_then(|it| lead(it).rsplit_once('\n'));
            let Some(indent) = indent.map(|it| it.1.to_owned()) else {
                items.push(new);
                return Some(());
            };
            // One item to a line. A comment that ends the last line stays on it.
            let mut ending = items.trailing().as_str()?.to_owned();
            if let Some(last) = items.iter_mut().last() {
                ending.insert_str(
                    0,
                    last.decor()
                        .suffix()
                        .and_then(|it| it.as_str())
                        .unwrap_or_default(),
                );
                last.decor_mut().set_suffix("");
            }
            new.decor_mut()
                .set_prefix(format!("{}\n{indent}", ending.trim_end()));
            items.push_formatted(new);
            items.set_trailing_comma(true);
            items.set_trailing("\n");
        }
        Item::Value(single) => {
            let first = single.clone().decorated("", "");
            replace(single, Value::from_iter([first, new.decorated(" ", "")]));
        }
        _ => {
            let first = std::mem::take(list).into_value().ok()?;
            *list = Value::from_iter([first, new]).into();
        }
    }
    Some(())
}

/// Takes an item out with its own comments, and leaves those of its neighbours.
fn remove(items: &mut Array, index: usize) {
    let gone = items.remove(index);
    // What follows a comma on its line is about the item before it.
    let mend = |after: &str| match (lead(&gone).split_once('\n'), after.split_once('\n')) {
        (Some((kept, _)), Some((_, rest))) => format!("{kept}\n{rest}"),
        (None, Some(_)) => after.to_owned(),
        _ => lead(&gone).to_owned(),
    };
    match items.get_mut(index) {
        Some(next) => {
            let mended = mend(lead(next));
            next.decor_mut().set_prefix(mended);
        }
        None if lead(&gone).contains('\n') => {
            let mended = mend(items.trailing().as_str().unwrap_or_default());
            items.set_trailing(mended);
        }
        None => {}
    }
}
