//! The `view` commands.

use std::path::PathBuf;

use cgf_terrain::Position;
use glam::DVec2;
use serde_json::Value;

use super::line::{Words, bad};
use super::reply::Request;
use super::state::Console;
use super::{describe, intelligence};
use crate::display::{Camera, Layer};
use crate::exercise::Exercise;
use crate::kernel::{Code, Refusal};
use crate::text::values::{parse_number, within};
use crate::text::words::quoted;
use crate::world::World;

/// How far `view pan` can take the centre from the arena's corner.
const REACH_M: f64 = 1e6;

#[derive(Debug)]
pub(super) enum Viewing {
    Describe,
    Center(DVec2),
    CenterOn(String),
    Pan(DVec2),
    Scale(f64),
    Layer(Layer, bool),
    Select(Option<String>),
    Save(PathBuf),
}

/// A word that names a file of one kind.
pub(super) fn file_name(word: &str, extension: &str) -> Result<PathBuf, String> {
    let path = PathBuf::from(word);
    match path
        .extension()
        .is_some_and(|it| it.eq_ignore_ascii_case(extension))
    {
        true => Ok(path),
        false => Err(format!("{} does not end in .{extension}", quoted(word))),
    }
}

impl Viewing {
    pub(super) fn parse(words: &mut Words, world: &World) -> Result<Self, Refusal> {
        let actions = [
            "center", "centre", "pan", "scale", "layer", "select", "save",
        ];
        Ok(match words.option(&actions)? {
            None => Self::Describe,
            Some("pan") => Self::Pan(words.read("the distance", |word| match word.parse() {
                Ok(Position::Local(by_m)) => Ok(by_m.into()),
                _ => Err(format!(
                    "{} is not metres east and north, like 500,-200",
                    quoted(word)
                )),
            })?),
            Some("scale") => Self::Scale(words.read("the width in metres", |word| {
                within(parse_number(word)?, Camera::WIDTHS_M, "m")
            })?),
            Some("layer") => Self::Layer(
                words.choose("layer", &Layer::NAMES)?,
                words.choose("setting", &[("on", true), ("off", false)])?,
            ),
            Some("select") => Self::Select(words.take("").ok().map(str::to_owned)),
            Some("save") => Self::Save(words.read("the file", |word| file_name(word, "png"))?),
            Some(_) => {
                let word = words.take("the position")?;
                match word.parse::<Position>() {
                    Ok(position) => match world.terrain.arena().resolve(&position) {
                        Ok(at) => Self::Center(at.into()),
                        Err(error) => {
                            return Err(Refusal::of(Code::OutsideArena, error.to_string()));
                        }
                    },
                    Err(error) if word.contains(',') => return Err(bad(error.to_string())),
                    Err(_) => Self::CenterOn(word.to_owned()),
                }
            }
        })
    }
}

impl Console {
    /// The command's result, unless the program has to finish it.
    pub(super) fn view(
        &mut self,
        exercise: &mut Exercise,
        ticket: u64,
        viewing: Viewing,
    ) -> Result<Option<Value>, Refusal> {
        let mut camera = exercise.display.camera.clone();
        let arena = exercise.world.terrain.arena();
        let (mut center, mut request) = (None, None);
        match viewing {
            Viewing::Describe => request = Some(Request::View),
            Viewing::Save(path) => request = Some(Request::Picture { path }),
            Viewing::Center(at) => center = Some(at),
            Viewing::Pan(by_m) => center = Some(camera.center(arena) + by_m),
            Viewing::CenterOn(name) => {
                let shown = match exercise.units.find(&name) {
                    Some(unit) => intelligence::unit(exercise, unit),
                    None => describe::show(exercise, &name)?,
                };
                let Some((x, y)) = shown["x"].as_f64().zip(shown["y"].as_f64()) else {
                    let reason = format!("{} is more than 500 km from the arena", quoted(&name));
                    return Err(Refusal::of(Code::OutsideArena, reason));
                };
                center = Some(DVec2::new(x, y));
            }
            Viewing::Scale(width_m) => {
                camera.width_m = Some(width_m);
                camera.moves += 1;
            }
            Viewing::Layer(layer, true) => _ = camera.layers.insert(layer),
            Viewing::Layer(layer, false) => _ = camera.layers.remove(&layer),
            Viewing::Select(name) => {
                name.iter()
                    .try_for_each(|it| describe::show(exercise, it).map(drop))?;
                camera.selected = name;
            }
        }
        if let Some(at) = center {
            camera.center = Some(at.clamp(DVec2::splat(-REACH_M), DVec2::splat(REACH_M)));
            camera.moves += 1;
        }
        let result = camera.describe(arena);
        exercise.display.camera = camera;
        if request.is_none() {
            return Ok(Some(result));
        }
        self.reply(ticket, Ok(result)).request = request;
        Ok(None)
    }
}
