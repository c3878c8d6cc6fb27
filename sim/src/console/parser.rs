//! Reading the values that commands are made of.

use std::path::PathBuf;
use std::str::FromStr;

use glam::DVec2;

use super::line::Words;
use crate::kernel::{Code, Refusal};
use crate::scenario::position_in;
use crate::text::values::parse_angle;
use crate::text::words::quoted;
use crate::world::World;

/// The words after a command's name, and the world that gives them meaning.
pub(super) struct Parser<'a> {
    pub(super) words: Words<'a>,
    pub(super) world: &'a World,
}

pub(super) fn from_text<T: FromStr<Err: ToString>>(word: &str) -> Result<T, String> {
    word.parse().map_err(|error: T::Err| error.to_string())
}

pub(super) fn whole_number(word: &str) -> Result<u64, String> {
    word.parse()
        .map_err(|_| format!("{} is not a whole number", quoted(word)))
}

/// The parse step of a command that has no arguments.
pub(super) fn nothing(_: &mut Parser) -> Result<(), Refusal> {
    Ok(())
}

/// The parse step of a command whose one argument is an entity or a unit.
pub(super) fn only_name(parser: &mut Parser) -> Result<String, Refusal> {
    parser.name()
}

impl Parser<'_> {
    /// The name of an entity or a unit. The name is looked up when the command runs.
    pub(super) fn name(&mut self) -> Result<String, Refusal> {
        Ok(self.words.word("the entity")?.trim().to_owned())
    }

    pub(super) fn angle(&mut self) -> Result<f64, Refusal> {
        self.words.read("the angle", parse_angle)
    }

    /// A position in the arena.
    pub(super) fn position(&mut self) -> Result<DVec2, Refusal> {
        let position = self.words.position()?;
        let inside = position_in(self.world.terrain.arena(), &position);
        inside.map_err(|cause| Refusal::of(Code::OutsideArena, cause))
    }

    /// A position in or near the arena.
    pub(super) fn place(&mut self) -> Result<DVec2, Refusal> {
        let position = self.words.position()?;
        let near = self.world.terrain.arena().resolve(&position);
        near.map(DVec2::from)
            .map_err(|error| Refusal::of(Code::OutsideArena, error.to_string()))
    }

    /// `on` or `off`.
    pub(super) fn switch(&mut self) -> Result<bool, Refusal> {
        self.words
            .choose("setting", &[("on", true), ("off", false)])
    }

    /// A file whose name has this extension.
    pub(super) fn file(&mut self, extension: &str) -> Result<PathBuf, Refusal> {
        self.words.read("the file", |word| {
            let path = PathBuf::from(word);
            match path.extension() {
                Some(found) if found.eq_ignore_ascii_case(extension) => Ok(path),
                _ => Err(format!("{} does not end in .{extension}", quoted(word))),
            }
        })
    }

    /// The value of the command's one option, if it is given.
    pub(super) fn optional<T>(
        &mut self,
        name: &'static str,
        read: fn(&str) -> Result<T, String>,
    ) -> Result<Option<T>, Refusal> {
        let given = self.words.option(&[name])?;
        given
            .map(|_| self.words.read(&format!("the value for `{name}`"), read))
            .transpose()
    }
}
