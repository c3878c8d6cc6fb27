//! The table of commands, and finding a line's row in it.

use std::sync::LazyLock;

use super::command::{Command, Parsed};
use super::commands::TOPICS;
use super::line::Words;
use crate::kernel::{Code, Refusal};
use crate::text::words::unknown;
use crate::world::World;

/// Every command, in the order of `help`.
pub(super) static COMMANDS: LazyLock<Vec<Command>> =
    LazyLock::new(|| TOPICS.iter().flat_map(|(_, commands)| commands()).collect());

/// The command with this name, in any letter case.
pub(super) fn find(name: &str) -> Option<&'static Command> {
    let mut commands = COMMANDS.iter();
    commands.find(|command| command.spec.name.eq_ignore_ascii_case(name))
}

pub(super) fn names<'a>() -> impl Iterator<Item = &'a str> {
    COMMANDS.iter().map(|command| command.spec.name)
}

/// Refuses a word that is no command, and suggests one of the known words.
pub(super) fn unknown_command<'a>(word: &str, known: impl Iterator<Item = &'a str>) -> Refusal {
    let known: Vec<_> = known.collect();
    Refusal::of(Code::UnknownCommand, unknown("command", word, &known))
}

/// A line that has been read as far as the command's name.
pub(super) struct Line<'a> {
    /// Whether the line began with `then`.
    pub(super) then: bool,
    pub(super) command: &'static Command,
    arguments: Words<'a>,
}

impl<'a> Line<'a> {
    /// Gives nothing for an empty line or a comment.
    pub(super) fn read(text: &'a str) -> Result<Option<Self>, Refusal> {
        let mut words = Words::split(text)?;
        if words.peek().is_none() {
            return Ok(None);
        }
        let then = words.accept("then");
        let name = words.word("the order")?;
        Ok(Some(Self {
            then,
            command: find(name).ok_or_else(|| unknown_command(name, names()))?,
            arguments: words,
        }))
    }

    /// The word after the command's name, without stray spaces. Empty if there is none.
    pub(super) fn first_argument(&self) -> &'a str {
        self.arguments.peek().unwrap_or_default().trim()
    }

    pub(super) fn parse(self, world: &World) -> Result<Box<dyn Parsed>, Refusal> {
        self.command.parse(self.arguments, self.then, world)
    }
}
