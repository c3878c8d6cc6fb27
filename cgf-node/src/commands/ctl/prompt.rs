//! The prompt, with history and completion.

use std::cell::RefCell;
use std::path::PathBuf;
use std::time::Duration;

use cgf_sim::internal::takes_entity;
use cgf_sim::keywords;
use rustyline::completion::Completer;
use rustyline::error::ReadlineError;
use rustyline::history::FileHistory;
use rustyline::{CompletionType, Context, Editor};

use super::connection::Connection;
use super::session::Session;
use crate::terminal::output::{self, Exit};

/// Completes commands and keywords itself, and asks the node for names.
struct Completion(RefCell<Connection>);

impl Completion {
    fn candidates(&self, before: &[&str]) -> Vec<String> {
        let own = |words: Vec<&str>| words.into_iter().map(str::to_owned).collect::<Vec<_>>();
        let ask = |command: &str| self.0.borrow_mut().ask(command).unwrap_or_default();
        let names = |command: &str| {
            let rows = ask(command);
            let names = rows
                .as_array()
                .into_iter()
                .flatten()
                .filter_map(|row| row["name"].as_str());
            let word = |name: &str| {
                if name.contains(' ') {
                    format!("\"{name}\"")
                } else {
                    name.into()
                }
            };
            names.map(word).collect()
        };
        match before {
            ["then", rest @ ..] => self.candidates(rest),
            [] | ["help"] => own(keywords(None)),
            ["get" | "set"] => ask("get")
                .as_object()
                .into_iter()
                .flat_map(|all| all.keys().cloned())
                .collect(),
            ["create"] => Vec::new(),
            ["create", _] => names("types"),
            ["create", .., "force"] => own(vec!["friendly", "neutral", "opposing"]),
            ["show"] => names("list"),
            [verb] if takes_entity(verb) => names("list local"),
            [verb, ..] => own(keywords(Some(verb))),
        }
    }
}

impl Completer for Completion {
    type Candidate = String;

    fn complete(
        &self,
        line: &str,
        cursor: usize,
        _: &Context,
    ) -> rustyline::Result<(usize, Vec<String>)> {
        let start = line[..cursor].rfind(' ').map_or(0, |space| space + 1);
        let (before, typed) = (
            line[..start].to_lowercase(),
            line[start..cursor].to_lowercase(),
        );
        let mut words = self.candidates(&before.split_whitespace().collect::<Vec<_>>());
        words.retain(|word| word.to_lowercase().starts_with(&typed));
        Ok((start, words.into_iter().map(|word| word + " ").collect()))
    }
}

impl rustyline::hint::Hinter for Completion {
    type Hint = String;
}
impl rustyline::highlight::Highlighter for Completion {}
impl rustyline::validate::Validator for Completion {}
impl rustyline::Helper for Completion {}

fn history_file() -> Option<PathBuf> {
    let state = std::env::var_os("XDG_STATE_HOME").map(PathBuf::from);
    let folder = state
        .or_else(|| Some(std::env::home_dir()?.join(".local/state")))?
        .join("cgf-node");
    std::fs::create_dir_all(&folder).ok()?;
    Some(folder.join("history"))
}

pub(super) fn converse(session: &mut Session) -> anyhow::Result<()> {
    let config = rustyline::Config::builder()
        .completion_type(CompletionType::List)
        .max_history_size(1_000)?;
    let mut editor = Editor::<Completion, FileHistory>::with_config(config.build())?;
    let second = Connection::open(Some(&session.connection.path), Duration::ZERO)?;
    editor.set_helper(Some(Completion(RefCell::new(second))));
    // The prompt works without a history, so failing to read or write one is not reported.
    let history = history_file();
    let _ = history.as_ref().map(|file| editor.load_history(file));
    output::print("`help` lists the commands, Tab completes, and Ctrl-D leaves.")?;
    loop {
        let text = match editor.readline("cgf> ") {
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            text => text?,
        };
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            if ["quit", "exit"].contains(&line) {
                return Ok(());
            }
            editor.add_history_entry(line)?;
            let _ = history.as_ref().map(|file| editor.append_history(file));
            match session.command(line) {
                Err(error) if error.is::<Exit>() => return Err(error),
                Err(error) => output::report(&error),
                Ok(()) => {}
            }
        }
    }
}
