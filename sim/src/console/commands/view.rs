//! The plan view's camera, and saving the present as a picture or a scenario.

use std::collections::BTreeSet;
use std::path::PathBuf;

use cgf_terrain::Position;
use glam::DVec2;

use crate::console::call::{Answer, Call};
use crate::console::command::{Command, Spec};
use crate::console::describe::{Description, EntityDescription};
use crate::console::parser::Parser;
use crate::console::reply::Request;
use crate::display::{Camera, Layer, Viewport};
use crate::exercise::Exercise;
use crate::kernel::{Code, Refusal, to_json};
use crate::text::values::{parse_number, within};
use crate::text::words::{keyword, quoted};

/// How far `view pan` can take the centre from the arena's corner.
const REACH_M: f64 = 1e6;

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("view", "Show the plan view's address, centre, scale and layers")
            .or("view center POS|NAME", "Centre the plan view on a place or an entity")
            .or("view pan DX,DY", "Move it, in metres east and north")
            .or("view scale M", "Show this many metres from edge to edge")
            .or("view layer terrain|grid|labels|units|areas|routes|shots|fixes|visible|planner|patches|cover|posts on|off", "Choose what it draws")
            .or("view select [NAME]", "Choose whose visible area and local map it draws")
            .or("view save FILE.png [center POS] [scale M] [select NAME] [layers LIST] [new]", "Write it, or another view, as a picture. With `new`, refuse to replace a file")
            .steps(parse_view, view),
        Spec::new("save FILE.toml [replace]", "Write a scenario that starts from where things stand")
            .steps(parse_save, |_, request| Ok(Answer::request(request))),
    ]
}

enum Action {
    Describe,
    Center(DVec2),
    CenterOn(String),
    Pan(DVec2),
    Scale(f64),
    Layer(Layer, bool),
    Select(Option<String>),
    Save(Picture),
}

/// The arguments of `view save`.
struct Picture {
    path: PathBuf,
    /// How the picture differs from the camera's view.
    changes: Vec<Action>,
    layers: Option<BTreeSet<Layer>>,
    replace: bool,
}

fn parse_view(parser: &mut Parser) -> Result<Action, Refusal> {
    let actions = [
        "center", "centre", "pan", "scale", "layer", "select", "save",
    ];
    Ok(match parser.words.option(&actions)? {
        None => Action::Describe,
        Some("pan") => Action::Pan(parser.words.read("the distance", offset)?),
        Some("scale") => Action::Scale(parser.words.read("the width in metres", width)?),
        Some("layer") => Action::Layer(
            parser.words.choose("layer", &Layer::NAMES)?,
            parser.switch()?,
        ),
        Some("select") => Action::Select(parser.words.take_if_any().map(str::to_owned)),
        Some("save") => Action::Save(parse_picture(parser)?),
        Some(_) => parse_center(parser)?,
    })
}

fn parse_picture(parser: &mut Parser) -> Result<Picture, Refusal> {
    let mut picture = Picture {
        path: parser.file("png")?,
        changes: Vec::new(),
        layers: None,
        replace: true,
    };
    let layers = |list: &str| {
        let names = list.split_terminator(',');
        names
            .map(|it| keyword("layer", it, &Layer::NAMES))
            .collect()
    };
    let options = ["center", "scale", "select", "layers", "new"];
    while let Some(option) = parser.words.option(&options)? {
        let changes = &mut picture.changes;
        match option {
            "center" => changes.push(Action::Center(parser.place()?)),
            "scale" => changes.push(Action::Scale(
                parser.words.read("the width in metres", width)?,
            )),
            "select" => changes.push(Action::Select(
                Some(parser.name()?).filter(|it| !it.is_empty()),
            )),
            "layers" => picture.layers = Some(parser.words.read("the layers", layers)?),
            _ => picture.replace = false,
        }
    }
    Ok(picture)
}

fn width(word: &str) -> Result<f64, String> {
    within(parse_number(word)?, Camera::WIDTHS_M, "m")
}

fn offset(word: &str) -> Result<DVec2, String> {
    match word.parse() {
        Ok(Position::Local(by_m)) => Ok(by_m.into()),
        _ => Err(format!(
            "{} is not metres east and north, like 500,-200",
            quoted(word)
        )),
    }
}

fn parse_center(parser: &mut Parser) -> Result<Action, Refusal> {
    let has_comma = parser.words.peek().is_some_and(|word| word.contains(','));
    match has_comma || parser.words.peek_position().is_some() {
        true => parser.place().map(Action::Center),
        false => Ok(Action::CenterOn(
            parser.words.word("the position")?.to_owned(),
        )),
    }
}

fn view(call: &mut Call, action: Action) -> Result<Answer, Refusal> {
    let exercise = &mut *call.exercise;
    let mut camera = exercise.display.camera.clone();
    let request = act(exercise, &mut camera, action)?;
    let result = to_json(&camera.describe(exercise.world.terrain.arena()));
    exercise.display.camera = camera;
    Ok(match request {
        Some(request) => Answer::Request { result, request },
        None => Answer::Result(result),
    })
}

/// Changes a camera, or gives what the program has to do.
fn act(
    exercise: &Exercise,
    camera: &mut Camera,
    action: Action,
) -> Result<Option<Request>, Refusal> {
    let arena = exercise.world.terrain.arena();
    let (mut center, mut request) = (None, None);
    match action {
        Action::Describe => request = Some(Request::View),
        Action::Save(picture) => {
            let mut own = camera.clone();
            own.layers = picture.layers.unwrap_or(own.layers);
            for change in picture.changes {
                act(exercise, &mut own, change)?;
            }
            request = Some(Request::Picture {
                path: picture.path,
                view: Box::new(Viewport::of(&own, arena)),
                replace: picture.replace,
            });
        }
        Action::Center(at) => center = Some(at),
        Action::Pan(by_m) => center = Some(camera.center(arena) + by_m),
        Action::CenterOn(name) => {
            let Some(at) = Description::named(exercise, &name)?.position() else {
                let reason = format!("{} is more than 500 km from the arena", quoted(&name));
                return Err(Refusal::of(Code::OutsideArena, reason));
            };
            center = Some(at.into());
        }
        Action::Scale(width_m) => {
            camera.width_m = Some(width_m);
            camera.moves += 1;
        }
        Action::Layer(layer, true) => _ = camera.layers.insert(layer),
        Action::Layer(layer, false) => _ = camera.layers.remove(&layer),
        Action::Select(name) => {
            if let Some(name) = &name {
                EntityDescription::named(exercise, name)?;
            }
            camera.selected = name;
        }
    }
    if let Some(at) = center {
        camera.center = Some(at.clamp(DVec2::splat(-REACH_M), DVec2::splat(REACH_M)));
        camera.moves += 1;
    }
    Ok(request)
}

fn parse_save(parser: &mut Parser) -> Result<Request, Refusal> {
    Ok(Request::SaveScenario {
        path: parser.file("toml")?,
        replace: parser.words.option(&["replace"])?.is_some(),
    })
}
