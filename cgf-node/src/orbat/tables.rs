//! TOML tables as text, and names for them that do not clash.

use std::collections::HashMap;
use std::fmt::Write;

use cgf_text::printable;
use cgf_text::words::is_active;
use toml::Value;

/// The longest name, which leaves room for a suffix that makes it unique and for its members'
/// numbers.
const NAME_CHARS_MAX: usize = 40;

#[derive(Default)]
pub struct Tables {
    pub text: String,
}

impl Tables {
    /// Opens another table of a list.
    pub fn begin(&mut self, list: &str) {
        let _ = write!(self.text, "\n[[{list}]]\n");
    }

    pub fn key(&mut self, key: &str, value: impl Into<Value>) {
        let _ = writeln!(self.text, "{key} = {}", value.into());
    }

    pub fn comment(&mut self, text: &str) {
        let _ = writeln!(self.text, "# {}", printable(text));
    }
}

#[derive(Default)]
pub struct Names {
    /// How often each name has been asked for, by the name in lower case.
    names: HashMap<String, usize>,
}

impl Names {
    /// Returns an unused name that is close to the wanted name, and that a command can refer to.
    pub fn claim(&mut self, wanted: &str, fallback: &str) -> String {
        let is_break = |c: char| c.is_whitespace() || is_active(c) || "\":#".contains(c);
        let words: Vec<_> = wanted.split(is_break).filter(|it| !it.is_empty()).collect();
        let name: String = words.join("_").chars().take(NAME_CHARS_MAX).collect();
        let mut name = if name.is_empty() {
            fallback.to_owned()
        } else {
            name
        };
        // Names like `A-1` and `A.1` are those of unit A's members and subunits.
        let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
        if stem.len() < name.len() && stem.ends_with(['-', '.']) {
            name.replace_range(stem.len() - 1..stem.len(), "_");
        }
        loop {
            let count = self.names.entry(name.to_lowercase()).or_default();
            *count += 1;
            match *count {
                1 => return name,
                count => name = format!("{name}_{count}"),
            }
        }
    }
}
