//! A TOML file as a tree that keeps its written order and knows where everything is.

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::limits::{DIAGNOSTICS, ENTRIES, FILE_BYTES, NAME_CHARS};
use crate::spelling::{self, quoted};
use crate::syntax::Mistake;

/// Words that cannot name anything.
const RESERVED: [&str; 10] = [
    "if", "then", "else", "and", "or", "not", "true", "false", "nothing", "me",
];

/// A place in one of the files.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Spot {
    /// Position among the sources.
    pub file: usize,
    /// In bytes.
    pub offset: usize,
    /// From 1.
    pub line: usize,
}

impl Spot {
    pub fn problem(self, message: impl Into<String>) -> Problem {
        let message = message.into();
        Problem {
            spot: self,
            message,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Problem {
    /// Where it is.
    pub spot: Spot,
    /// For the author.
    pub message: String,
}

pub(super) type Checked<T = ()> = Result<T, Problem>;

/// The problems found so far. Loading goes on after one, so that an author sees several at once.
#[derive(Default)]
pub(super) struct Report(pub Vec<Problem>);

impl Report {
    pub fn keep<T>(&mut self, result: Checked<T>) -> Option<T> {
        result.map_err(|problem| self.0.push(problem)).ok()
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= DIAGNOSTICS
    }
}

/// A value, with the key that it stands under.
#[derive(Clone, Debug)]
pub(super) struct Node {
    /// In lower case. The items of a list have the list's key.
    pub key: String,
    /// Where the key is; for an item of a list, where the item is.
    pub spot: Spot,
    /// Where the value is.
    pub value_spot: Spot,
    /// What it holds.
    pub content: Content,
}

#[derive(Clone, Debug)]
pub(super) enum Content {
    /// Decoded, and as written with its quotes.
    Text(String, String),
    Number(f64),
    Boolean(bool),
    List(Vec<Node>),
    Table(Vec<Node>),
}

/// Parses the source at position `file`.
pub(super) fn parse(file: usize, text: &str) -> Checked<Node> {
    let start = Spot {
        file,
        ..Spot::default()
    };
    if text.len() > FILE_BYTES {
        return Err(start.problem("the file is larger than the limit of 4 MiB"));
    }
    let breaks = text.match_indices('\n').map(|it| it.0).collect();
    let reader = Reader { file, text, breaks };
    let plain = cgf_text::tokens::with_plain_spaces(text);
    let table = DeTable::parse(&plain).map_err(|error| {
        let spot = reader.spot(error.span().map_or(0, |span| span.start));
        spot.problem(cgf_text::explain_syntax(&plain, &error))
    })?;
    let root = Spanned::new(0..0, DeValue::Table(table.into_inner()));
    reader.node("", start, &root)
}

struct Reader<'a> {
    /// Position among the sources.
    file: usize,
    /// The whole file.
    text: &'a str,
    /// The offset of each line break.
    breaks: Vec<usize>,
}

impl Reader<'_> {
    fn spot(&self, offset: usize) -> Spot {
        let line = self.breaks.partition_point(|it| *it < offset) + 1;
        Spot {
            file: self.file,
            offset,
            line,
        }
    }

    /// The TOML parser has already limited the depth.
    fn node(&self, key: &str, spot: Spot, value: &Spanned<DeValue<'_>>) -> Checked<Node> {
        let value_spot = self.spot(value.span().start);
        let number = |number: Option<f64>| match number.filter(|it| it.is_finite()) {
            Some(number) => Ok(Content::Number(number)),
            None => Err(value_spot.problem("this number is out of range")),
        };
        let too_many =
            || spot.problem(format!("this has more than the limit of {ENTRIES} entries"));
        let content = match value.get_ref() {
            DeValue::String(text) => {
                Content::Text(text.to_string(), self.text[value.span()].to_owned())
            }
            DeValue::Integer(it) => number(
                i64::from_str_radix(it.as_str(), it.radix())
                    .ok()
                    .map(|it| it as f64),
            )?,
            DeValue::Float(it) => number(it.as_str().parse().ok())?,
            DeValue::Boolean(truth) => Content::Boolean(*truth),
            DeValue::Datetime(_) => {
                return Err(value_spot.problem("a date or time has no use here"));
            }
            DeValue::Array(items) if items.len() > ENTRIES => return Err(too_many()),
            DeValue::Table(table) if table.len() > ENTRIES => return Err(too_many()),
            DeValue::Array(items) => {
                let items = items
                    .iter()
                    .map(|it| self.node(key, self.spot(it.span().start), it));
                Content::List(items.collect::<Checked<_>>()?)
            }
            DeValue::Table(table) => {
                let mut pairs: Vec<_> = table.iter().collect();
                pairs.sort_by_key(|pair| pair.0.span().start);
                let mut entries: Vec<Node> = Vec::new();
                for (key, value) in pairs {
                    let (spot, key) = (
                        self.spot(key.span().start),
                        key.get_ref().trim().to_lowercase(),
                    );
                    if key.len() > NAME_CHARS {
                        return Err(
                            spot.problem(format!("a name has at most {NAME_CHARS} characters"))
                        );
                    }
                    if entries.iter().any(|entry| entry.key == key) {
                        return Err(spot.problem(
                            "this is also written in another letter case; use one spelling",
                        ));
                    }
                    entries.push(self.node(&key, spot, value)?);
                }
                Content::Table(entries)
            }
        };
        Ok(Node {
            key: key.to_owned(),
            spot,
            value_spot,
            content,
        })
    }
}

impl Node {
    pub fn must_be(&self, what: &str) -> Problem {
        self.value_spot
            .problem(format!("{} must be {what}", quoted(&self.key)))
    }

    pub fn entries(&self) -> Checked<&[Node]> {
        match &self.content {
            Content::Table(entries) => Ok(entries),
            _ => Err(self.must_be("a table")),
        }
    }

    /// The entries of the table under `key`; none if there is no such key.
    pub fn section(&self, key: &str) -> Checked<&[Node]> {
        self.get(key).map_or(Ok(&[]), Self::entries)
    }

    /// The items of the list under `key`. A single value counts as a list of one.
    pub fn list(&self, key: &str) -> &[Node] {
        self.get(key).map_or(&[], Self::items)
    }

    pub fn items(&self) -> &[Node] {
        match &self.content {
            Content::List(items) => items,
            _ => std::slice::from_ref(self),
        }
    }

    /// Checks that this is a table of only these keys.
    pub fn allow(&self, keys: &[&str]) -> Checked {
        for entry in self.entries()? {
            spelling::find("key", &entry.key, keys.iter().copied())
                .map_err(|why| entry.spot.problem(why))?;
        }
        Ok(())
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        match &self.content {
            Content::Table(entries) => entries.iter().find(|entry| entry.key == key),
            _ => None,
        }
    }

    pub fn require(&self, key: &str) -> Checked<&Node> {
        self.get(key)
            .ok_or_else(|| self.spot.problem(format!("`{key}` is missing here")))
    }

    pub fn text(&self) -> Checked<&str> {
        match &self.content {
            Content::Text(text, _) => Ok(text),
            _ => Err(self.must_be("in quotes")),
        }
    }

    /// The description under `about`; empty if there is none.
    pub fn about(&self) -> Checked<String> {
        self.get("about")
            .map_or(Ok(""), Self::text)
            .map(spelling::one_line)
    }

    pub fn number(&self) -> Checked<f64> {
        match self.content {
            Content::Number(number) => Ok(number),
            _ => Err(self.must_be("a number, with no quotes")),
        }
    }

    pub fn flag(&self, key: &str, default: bool) -> Checked<bool> {
        match self.get(key).map(|node| (node, &node.content)) {
            None => Ok(default),
            Some((_, Content::Boolean(truth))) => Ok(*truth),
            Some((node, _)) => Err(node.must_be("true or false, with no quotes")),
        }
    }

    /// The key, if code can use it as a name.
    pub fn name(&self) -> Checked<&str> {
        check_name(&self.key, self.spot).map(|()| self.key.as_str())
    }

    /// The place in the file of a byte of the decoded text.
    pub fn spot_within(&self, at: usize) -> Spot {
        let Content::Text(text, written) = &self.content else {
            return self.value_spot;
        };
        let long = written.starts_with("\"\"\"") || written.starts_with("'''");
        let mut rest = &written[if long { 3 } else { 1 }..];
        rest = rest.strip_prefix('\n').unwrap_or(rest);
        let escapes = written.starts_with('"');
        for (index, character) in text.char_indices() {
            // A backslash at the end of a line hides the white space after it.
            while let Some(after) = rest.strip_prefix('\\')
                && escapes
                && after.starts_with(char::is_whitespace)
            {
                rest = after.trim_start_matches([' ', '\t', '\n']);
            }
            let length = match rest.as_bytes() {
                _ if index >= at => break,
                [b'\\', b'x', ..] if escapes => 4,
                [b'\\', b'u', ..] if escapes => 6,
                [b'\\', b'U', ..] if escapes => 10,
                [b'\\', ..] if escapes => 2,
                _ => character.len_utf8(),
            };
            rest = rest.get(length..).unwrap_or_default();
        }
        let passed = &written[..written.len() - rest.len()];
        Spot {
            offset: self.value_spot.offset + passed.len(),
            line: self.value_spot.line + passed.matches('\n').count(),
            ..self.value_spot
        }
    }

    /// Places a mistake in this node's code.
    pub fn locate(&self, mistake: Mistake) -> Problem {
        let message = mistake.explain(self.text().unwrap_or_default());
        self.spot_within(mistake.at).problem(message)
    }
}

pub(super) fn check_name(name: &str, spot: Spot) -> Checked {
    let is_word = name
        .chars()
        .all(|it| it.is_ascii_alphanumeric() || it == '_')
        && name.starts_with(|it: char| !it.is_ascii_digit())
        && name.len() <= NAME_CHARS;
    let why = match is_word {
        true if !RESERVED.contains(&name) => return Ok(()),
        true => "it is a word of the language",
        false => "use letters, digits and `_`, and start with a letter",
    };
    Err(spot.problem(format!("{} cannot be a name: {why}", quoted(name))))
}
