//! A behaviour file as the page needs it: as data, and with the place of each part.

use cgf_text::tokens::with_plain_spaces;
use serde_json::{Map, Value, json};
use toml::Spanned;
use toml::de::{DeTable, DeValue};

/// The sections of a file that hold behaviours.
pub(super) const KINDS: [&str; 4] = ["machine", "script", "rules", "plans"];
/// The behaviours are at this depth, as `machine.wander`, and their variants two below.
const VARIANT_DEPTH: usize = 4;

pub struct Outline<'a> {
    text: &'a str,
    /// With keys in lower case and in written order; null if the text is not TOML.
    pub tree: Value,
    /// The offset at which each key and each item of a list starts, and the path to it.
    places: Vec<(usize, Vec<Value>)>,
    /// The offset at which each line starts.
    lines: Vec<usize>,
}

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Self {
        let breaks = text.match_indices('\n').map(|(offset, _)| offset + 1);
        let mut outline = Self {
            text,
            tree: Value::Null,
            places: Vec::new(),
            lines: std::iter::once(0).chain(breaks).collect(),
        };
        if let Ok(table) = DeTable::parse(&with_plain_spaces(text)) {
            outline.tree = outline.read(&DeValue::Table(table.into_inner()), &[]);
        }
        outline
            .places
            .sort_by_key(|(offset, path)| (*offset, path.len()));
        outline
    }

    /// The TOML parser has already limited the depth.
    fn read(&mut self, value: &DeValue, path: &[Value]) -> Value {
        let mut child = |step: Value, offset: usize, value: &Spanned<DeValue>| {
            let path = [path, &[step]].concat();
            let read = self.read(value.get_ref(), &path);
            self.places.push((offset, path));
            read
        };
        match value {
            DeValue::String(text) => text.as_ref().into(),
            DeValue::Boolean(truth) => (*truth).into(),
            DeValue::Integer(it) => i64::from_str_radix(it.as_str(), it.radix()).ok().into(),
            DeValue::Float(it) => it.as_str().parse::<f64>().ok().into(),
            DeValue::Datetime(_) => Value::Null,
            DeValue::Array(items) => {
                let items = items.iter().enumerate();
                items
                    .map(|(index, it)| child(index.into(), it.span().start, it))
                    .collect()
            }
            DeValue::Table(table) => {
                let mut pairs: Vec<_> = table.iter().collect();
                pairs.sort_by_key(|pair| pair.0.span().start);
                let pairs = pairs.into_iter().map(|(key, value)| {
                    let name = key.get_ref().trim().to_lowercase();
                    (name.clone(), child(name.into(), key.span().start, value))
                });
                pairs.collect::<Map<_, _>>().into()
            }
        }
    }

    /// The path to the part that a line and a column are in.
    pub fn path_at(&self, line: usize, column: usize) -> &[Value] {
        let start = self
            .lines
            .get(line.saturating_sub(1))
            .map_or(self.text.len(), |it| *it);
        let before = self.text[start..].chars().take(column.saturating_sub(1));
        let offset = start + before.map(char::len_utf8).sum::<usize>();
        let passed = self.places.partition_point(|(start, _)| *start <= offset);
        self.places[..passed].last().map_or(&[], |(_, path)| path)
    }

    /// Where a behaviour's name is first written.
    pub fn offset_of(&self, kind: &str, name: &str) -> usize {
        let found = self.places.iter().find(|(_, path)| *path == [kind, name]);
        found.map_or(0, |(offset, _)| *offset)
    }

    /// Whether the file has nothing that a person could miss: no definition and no comment.
    pub fn is_empty(&self) -> bool {
        let is_heading = |key: &String| key == "version" || key == "overrides";
        let keys = self.tree.as_object().map(Map::keys);
        keys.is_some_and(|mut keys| keys.all(is_heading)) && !self.text.contains('#')
    }

    /// The line of each behaviour and variant, under its dotted path.
    pub fn starts(&self) -> Value {
        let starts = self.places.iter().filter_map(|(offset, path)| {
            let keys: Vec<_> = path.iter().map(Value::as_str).collect::<Option<_>>()?;
            let line = self.lines.partition_point(|start| start <= offset);
            let is_body = keys.len() == 2 || (keys.len() == VARIANT_DEPTH && keys[2] == "variant");
            is_body.then(|| (keys.join("."), json!(line)))
        });
        starts.collect::<Map<_, _>>().into()
    }
}
