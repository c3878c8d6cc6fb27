//! Changing the items of a TOML list, so that each keeps its comments.

use toml_edit::{Array, Item, Value};

/// Keeps the spaces and the comment around the old value.
pub(super) fn replace(old: &mut Value, mut new: Value) {
    *new.decor_mut() = old.decor().clone();
    *old = new;
}

/// The comments and spaces before an item, including any comment after the preceding comma.
fn lead(item: &Value) -> &str {
    item.decor()
        .prefix()
        .and_then(|it| it.as_str())
        .unwrap_or_default()
}

/// Removes the end of the last item's line. The last item holds that text itself if no comma
/// follows it.
fn take_ending(items: &mut Array) -> String {
    let Some(last) = items.iter_mut().last().map(Value::decor_mut) else {
        return String::new();
    };
    let ending = last
        .suffix()
        .and_then(|it| it.as_str())
        .unwrap_or_default()
        .to_owned();
    last.set_suffix("");
    ending
}

pub(super) fn has_comments(items: &Array) -> bool {
    let ends = items.iter().filter_map(|it| it.decor().suffix()?.as_str());
    let mut gaps = items
        .iter()
        .map(lead)
        .chain(ends)
        .chain(items.trailing().as_str());
    gaps.any(|gap| gap.contains('#'))
}

/// Swaps an item with the item before it. Each item takes its comments along.
pub(super) fn raise(items: &mut Array, index: usize) -> Option<()> {
    let earlier = items.get(index.checked_sub(1)?)?.clone();
    let later = items.replace(index, earlier.clone());
    items.replace(index - 1, later.clone());
    if !lead(&earlier).contains('\n') || !lead(&later).contains('\n') {
        return Some(());
    }
    let ending = take_ending(items);
    if !ending.is_empty() {
        items.set_trailing(ending + items.trailing().as_str()?);
        items.set_trailing_comma(true);
    }
    let after = items
        .get(index + 1)
        .map(lead)
        .or(items.trailing().as_str())?
        .to_owned();
    // Each gap belongs to the item before it up to the gap's first line end, and to the next item
    // after that.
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

pub(super) fn append(list: &mut Item, mut new: Value) -> Option<()> {
    match list {
        Item::ArrayOfTables(tables) => tables.push(new.as_inline_table()?.clone().into_table()),
        Item::Value(Value::Array(items)) => {
            let indent = items
                .iter()
                .last()
                .and_then(|it| lead(it).rsplit_once('\n'));
            let Some(indent) = indent.map(|(_, indent)| indent.to_owned()) else {
                items.push(new);
                return Some(());
            };
            // One item to a line. A comment that ends the last line stays on it.
            let ending = take_ending(items) + items.trailing().as_str()?;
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
pub(super) fn remove(items: &mut Array, index: usize) {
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
