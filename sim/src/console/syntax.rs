//! What the program can learn from the table of commands without a running simulation.

use super::command::{Argument, Form};
use super::doctor::LinkReport;
use super::line::{Word, Words};
use super::table::{find, names};

fn is_keyword(word: &str) -> bool {
    word.starts_with(|first: char| first.is_ascii_lowercase())
}

/// The words of a usage, without the brackets and bars between them.
fn usage_words(form: &Form) -> impl Iterator<Item = &'static str> {
    let words = form.usage.split([' ', '|', '[', ']']);
    words.filter(|word| !word.is_empty())
}

/// For completion: the keywords that can follow a command, or with none, the commands.
pub fn keywords(command: Option<&str>) -> Vec<&'static str> {
    let mut words: Vec<_> = match command.map(find) {
        None => names().collect(),
        Some(command) => command
            .into_iter()
            .flat_map(|command| &command.spec.forms)
            .flat_map(|form| usage_words(form).skip(1))
            .filter(|word| is_keyword(word))
            .collect(),
    };
    words.sort_unstable();
    words.dedup();
    words
}

/// Whether a command's first argument is the name of an entity that exists.
pub fn takes_entity(command: &str) -> bool {
    let first = find(command).map(|command| command.spec.first);
    matches!(first, Some(Argument::Entity | Argument::Observed))
}

/// A line's words as the console reads them. A line that cannot be split has none.
pub fn split_words(line: &str) -> Vec<&str> {
    let words = Words::split(line).into_iter().flatten();
    words.map(|word| word.text).collect()
}

/// A line, cut around the file that its command takes.
#[derive(Debug, PartialEq, Eq)]
pub struct FileArgument<'a> {
    /// The line before the file.
    pub before: &'a str,
    /// The file, without its quotes.
    pub file: &'a str,
    /// The words after the file, as they were typed.
    pub after: &'a str,
}

/// The file in a line, if the usage of the line's command has a `FILE` there.
pub fn file_argument(line: &str) -> Option<FileArgument<'_>> {
    let words: Vec<Word> = Words::split(line).ok()?.collect();
    let first = words.first()?;
    let index = find(first.text)?.spec.forms.iter().find_map(|form| {
        let index = usage_words(form).position(|word| word.starts_with("FILE"))?;
        let mut leading = usage_words(form).zip(&words).take(index);
        let fits = leading
            .all(|(wanted, word)| !is_keyword(wanted) || wanted.eq_ignore_ascii_case(word.text));
        fits.then_some(index)
    })?;
    let file = words.get(index)?;
    Some(FileArgument {
        before: first.tail.strip_suffix(file.tail)?,
        file: file.text,
        after: words.get(index + 1).map_or("", |word| word.tail),
    })
}

impl LinkReport {
    /// Whether this command reads the report. Making a report takes longer than most commands do.
    pub fn is_read_by(line: &str) -> bool {
        let name = Words::split(line).ok().and_then(|words| words.peek());
        name.and_then(find)
            .is_some_and(|command| command.spec.reads_report)
    }
}
