//! A result as text for people.
//!
//! No line of the text can be mistaken for the `ok` or `error:` that ends a reply. A line starts
//! with one of our keys, an id or an address, and never with a name or a marking.

use cgf_text::printable;
use serde_json::{Map, Value};

/// The columns of a list of entities. `show` and JSON give the rest.
const ENTITY_COLUMNS: [&str; 12] = [
    "id",
    "name",
    "type",
    "force",
    "local",
    "x",
    "y",
    "lat",
    "lon",
    "heading",
    "speed",
    "description",
];
/// A longer cell does not widen its column.
const COLUMN_MAX: usize = 40;

/// Whole lines; none for null.
pub fn render(result: &Value) -> String {
    match result {
        Value::Null => String::new(),
        Value::Array(rows) => table(rows),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, value)| field(key, value))
            .collect(),
        scalar => cell(scalar) + "\n",
    }
}

fn field(key: &str, value: &Value) -> String {
    if let ("prometheus", Some(text)) = (key, value.as_str()) {
        return text.to_owned();
    }
    match value.as_array() {
        // A behaviour's frames have too many fields to be read without their names.
        Some(rows) if key == "frames" && !rows.is_empty() => {
            let lines: Vec<_> = table(rows)
                .lines()
                .map(|line| format!("  {line}\n"))
                .collect();
            format!("{key}:\n{}", lines.concat())
        }
        Some(sentences) if key == "dropped" && !sentences.is_empty() => {
            format!("{key}:\n{}", table(sentences))
        }
        Some(rows) if rows.first().is_some_and(Value::is_object) => {
            let row =
                |row: &Map<String, Value>| row.values().map(cell).collect::<Vec<_>>().join(": ");
            let rows = rows
                .iter()
                .filter_map(Value::as_object)
                .map(|r| format!("  - {}\n", row(r)));
            format!("{key}:\n{}", rows.collect::<String>())
        }
        _ => format!("{key}: {}\n", cell(value)),
    }
}

fn cell(value: &Value) -> String {
    let parts: Vec<_> = match value {
        Value::Null => Vec::new(),
        Value::String(text) => return printable(text),
        Value::Array(items) => items.iter().map(cell).collect(),
        Value::Object(fields) => fields
            .iter()
            .map(|(key, value)| format!("{key}={}", cell(value)))
            .collect(),
        other => return other.to_string(),
    };
    if parts.is_empty() {
        "-".into()
    } else {
        parts.join(" ")
    }
}

fn table(rows: &[Value]) -> String {
    let Some(first) = rows.first().and_then(Value::as_object) else {
        return rows
            .iter()
            .map(|row| format!("- {}\n", cell(row)))
            .collect();
    };
    let columns: Vec<_> = match first.contains_key("local") {
        true => ENTITY_COLUMNS.into(),
        false => first.keys().map(String::as_str).collect(),
    };
    let mut lines = vec![
        columns
            .iter()
            .map(|column| column.to_uppercase())
            .collect::<Vec<_>>(),
    ];
    lines.extend(
        rows.iter()
            .map(|row| columns.iter().map(|column| cell(&row[column])).collect()),
    );
    let width = |column: usize| {
        let widths = lines.iter().map(|line| line[column].chars().count());
        widths
            .filter(|width| *width <= COLUMN_MAX)
            .max()
            .unwrap_or(0)
    };
    let widths: Vec<_> = (0..columns.len()).map(width).collect();
    let padded = |line: &Vec<String>| {
        let cells = line
            .iter()
            .zip(&widths)
            .map(|(cell, &width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_owned() + "\n"
    };
    lines.iter().map(padded).collect()
}
