//! The whole lines that a part of a TOML file is written on. A comment belongs to the part only if
//! it is inside the part, or stands right above it and apart from what comes before.

use std::ops::Range;

use toml_edit::{Item, Table};

/// The lines of an item of a parsed document, in written order, with the comments that belong to
/// its tables. The item must not be inside braces or brackets.
pub(super) fn lines_of(text: &str, item: &Item) -> Vec<Range<usize>> {
    let mut spans = Vec::new();
    gather(text, item, &mut spans);
    spans.sort_by_key(|span| span.start);
    let mut joined: Vec<Range<usize>> = Vec::new();
    for span in spans {
        match joined.last_mut() {
            Some(last) if span.start <= last.end => last.end = last.end.max(span.end),
            _ => joined.push(span),
        }
    }
    joined
}

/// The text without those lines.
pub(super) fn cut(text: &str, item: &Item) -> String {
    let mut rest = text.to_owned();
    for lines in lines_of(text, item).into_iter().rev() {
        // Of the blank lines on both sides, one is enough.
        let is_spaced = rest[..lines.start].ends_with("\n\n")
            && rest[lines.end..].chars().next().is_none_or(|it| it == '\n');
        rest.replace_range(lines.start - usize::from(is_spaced)..lines.end, "");
    }
    rest
}

/// The TOML parser has already limited the depth.
fn gather(text: &str, item: &Item, spans: &mut Vec<Range<usize>>) {
    let tables = match item {
        Item::Table(table) => vec![table],
        Item::ArrayOfTables(tables) => tables.iter().collect(),
        _ => return spans.extend(item.span().map(|span| whole(text, span))),
    };
    for table in tables {
        spans.extend(block(text, table));
        for (_, item) in table {
            gather(text, item, spans);
        }
    }
}

/// From a table's header to its last value, if it has a header.
fn block(text: &str, table: &Table) -> Option<Range<usize>> {
    let header = table.span();
    let header = header.filter(|_| !table.is_implicit() && !table.is_dotted())?;
    let values = table.get_values().into_iter();
    let end = values
        .filter_map(|(_, value)| Some(value.span()?.end))
        .max();
    let lines = whole(text, header.start..end.unwrap_or(header.start));
    let above = text[..lines.start].split_inclusive('\n').rev();
    let comments = above.take_while(|line| line.trim_start().starts_with('#'));
    let start = lines.start - comments.map(str::len).sum::<usize>();
    Some(match text[..start].ends_with("\n\n") {
        true => start..lines.end,
        false => lines,
    })
}

fn whole(text: &str, span: Range<usize>) -> Range<usize> {
    let start = text[..span.start].rfind('\n').map_or(0, |at| at + 1);
    let end = text[span.end..].find('\n');
    start..end.map_or(text.len(), |at| span.end + at + 1)
}
