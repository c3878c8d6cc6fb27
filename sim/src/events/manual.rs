//! Writes `docs/events.md` from the tables of events and codes.

use super::kinds::{END_KINDS, OTHER_KINDS, OrderEnd};
use super::table::{FieldRow, KindRow};
use crate::kernel::Code;

/// The page's prose. A name in double braces stands for the rows of a table.
const TEMPLATE: &str = include_str!("manual.md");

/// The manual's page about events and codes, in Markdown.
pub fn events_manual() -> String {
    let ends = END_KINDS.iter().map(|kind| row(kind.name, kind.meaning));
    let end_fields = OrderEnd::FIELDS.iter();
    let end_fields = end_fields.map(|field| row(field.name, field.meaning));
    let codes = Code::ALL.iter();
    let codes = codes.map(|code| row(code.name(), code.meaning()));
    TEMPLATE
        .replace("{{ends}}\n", &String::from_iter(ends))
        .replace("{{end fields}}\n", &String::from_iter(end_fields))
        .replace(
            "{{others}}\n",
            &String::from_iter(OTHER_KINDS.iter().map(kind_rows)),
        )
        .replace("{{codes}}\n", &String::from_iter(codes))
}

fn row(name: &str, meaning: &str) -> String {
    format!("| `{name}` | {} |\n", meaning.trim())
}

/// A row for the kind, and one under it for each of its fields.
fn kind_rows(kind: &KindRow) -> String {
    let field_row = |field: &FieldRow| format!("| {}", row(field.name, field.meaning));
    let fields = String::from_iter(kind.fields.iter().map(field_row));
    format!("| `{}` | | {} |\n{fields}", kind.name, kind.meaning.trim())
}
