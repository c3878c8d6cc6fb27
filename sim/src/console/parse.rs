//! Reading a command.

use cgf_terrain::Preference;

use super::behaving::Probe;
use super::command::{Command, ForceCommand};
use super::help::{verb, with_usage};
use super::line::{Words, bad};
use super::listing::Listing;
use super::parser::{Parser, from_text, whole_number};
use super::reply::Request;
use super::viewing::{Viewing, file_name};
use crate::kernel::{Code, Refusal};
use crate::messages::{Assignment, Itinerary, Order};
use crate::motion::State;
use crate::scenario::EntitySpec;
use crate::text::parse_duration;
use crate::text::values::{parse_angle, parse_number, parse_speed, within};
use crate::text::words::check_name;
use crate::world::World;

/// The most via points of one route, and the most threats that the planner takes.
const VIA_MAX: usize = 64;
const THREATS_MAX: usize = 16;

pub(super) fn parse(line: &str, world: &World) -> Result<Command, Refusal> {
    let words = Words::split(line)?;
    let mut parser = Parser { words, world };
    if parser.words.peek().is_none() {
        return Ok(Command::Nothing);
    }
    let then = parser.words.accept("then");
    let verb = verb(parser.words.take("the order")?)?;
    let command = parser.command(verb, then).and_then(|command| {
        parser.words.finish()?;
        Ok(command)
    });
    match command.map_err(|refusal| with_usage(verb, refusal))? {
        command @ (Command::Order { .. }
        | Command::Behave { .. }
        | Command::Force(ForceCommand::Task { .. } | ForceCommand::Fire { .. })) => Ok(command),
        _ if then => Err(bad(format!(
            "`{verb}` takes no time, so it cannot follow `then`"
        ))),
        command => Ok(command),
    }
}

fn travel_speed(word: &str) -> Result<f64, String> {
    within(parse_speed(word)?, 0.01..=1_000.0, "m/s")
}

impl Parser<'_> {
    fn command(&mut self, verb: &str, then: bool) -> Result<Command, Refusal> {
        if let Some(command) = self.force_command(verb, then)? {
            return Ok(Command::Force(command));
        }
        let words = &mut self.words;
        if let Some(probe) = Probe::parse(verb, words)? {
            return Ok(Command::Probe(probe));
        }
        Ok(match verb {
            "create" => Command::Create(self.spec()?),
            "remove" => Command::Remove(self.name()?),
            "show" => Command::Show(self.name()?),
            "behave" => {
                let entity = self.name()?;
                let assignment =
                    Assignment::parse(self.words.rest("the behaviour")?).map_err(bad)?;
                Command::Behave {
                    entity,
                    assignment,
                    then,
                }
            }
            "reload" => Command::Program(Request::Reload),
            "wait" => Command::Wait {
                order: words.read("the order's number", whole_number)?,
                timeout: self.optional("timeout", parse_duration)?,
            },
            "list" => {
                let paged = words
                    .peek()
                    .is_some_and(|word| word.eq_ignore_ascii_case("from"));
                let only = if paged {
                    None
                } else {
                    words.option(&["local", "remote"])?
                };
                Command::List(Listing {
                    local: only != Some("remote"),
                    remote: only != Some("local"),
                    from: self.optional("from", whole_number)?.unwrap_or(0),
                })
            }
            "near" => Command::Near {
                at: self.place()?,
                radius_m: self.words.read("the distance", |word| {
                    within(parse_number(word)?, 0.0..=1e6, "m")
                })?,
            },
            "view" => Command::View(Viewing::parse(words, self.world)?),
            "save" => Command::Program(Request::SaveScenario {
                path: words.read("the file", |word| file_name(word, "toml"))?,
                replace: words.option(&["replace"])?.is_some(),
            }),
            "types" => Command::Types,
            "status" => Command::Status,
            "metrics" => Command::Metrics,
            "peers" => Command::Peers,
            "doctor" => Command::Doctor,
            "help" => Command::Help(words.take("").ok().map(str::to_owned)),
            "get" => Command::Get(words.take("").ok().map(str::to_lowercase)),
            "set" => Command::Set(
                words.take("the key")?.to_lowercase(),
                words.take("the value")?.to_owned(),
            ),
            "pause" | "resume" => Command::Pause(verb == "pause"),
            "step" => Command::Step(words.read("the time", parse_duration)?),
            "reset" => Command::Reset(self.optional("seed", whole_number)?),
            "exercise" => {
                Command::Freeze(words.choose("action", &[("freeze", true), ("start", false)])?)
            }
            "checkpoint" => Command::Program(Request::Checkpoint {
                path: words.take("the file")?.into(),
            }),
            "restore" => Command::Program(Request::Restore {
                path: words.take("the file")?.into(),
            }),
            "shutdown" => Command::Program(Request::Shutdown),
            "watch" => Command::Program(Request::Watch {
                since: self.optional("since", whole_number)?,
            }),
            "format" => Command::Program(Request::Format {
                json: words.choose("format", &[("json", true), ("text", false)])?,
            }),
            _ => Command::Order {
                entity: self.name()?,
                order: self.order(verb)?,
                then,
            },
        })
    }

    fn order(&mut self, verb: &str) -> Result<Order, Refusal> {
        let words = &mut self.words;
        Ok(match verb {
            "speed" => Order::Speed {
                mps: words.read("the speed", parse_speed)?,
            },
            "accel" => Order::Acceleration {
                mps2: words.read("the rate", |word| {
                    within(parse_number(word)?, 0.01..=1e9, "m/s²")
                })?,
            },
            "turn" => {
                let sign =
                    words.choose("way", &[("left", -1.0), ("right", 1.0), ("straight", 0.0)])?;
                let rate = |word: &str| {
                    within(
                        parse_angle(word)?.to_degrees(),
                        0.0..=720.0,
                        "degrees a second",
                    )
                };
                let rate_degps = if sign == 0.0 {
                    0.0
                } else {
                    words.read("the rate", rate)?
                };
                Order::Turn {
                    radps: sign * rate_degps.to_radians(),
                }
            }
            "heading" => Order::Heading { rad: self.angle()? },
            "turret" => Order::Turret { rad: self.angle()? },
            "gun" => Order::Gun { rad: self.angle()? },
            "altitude" => Order::Altitude {
                m: words.read("the height", |word| {
                    within(parse_number(word)?, 5.0..=20_000.0, "m")
                })?,
            },
            "halt" => Order::Halt,
            "goto" => {
                let to = self.position()?;
                let option = self.words.option(&["speed", "through"])?;
                let speed = option.map(|_| self.words.read("the speed", travel_speed));
                Order::Goto {
                    to,
                    speed_mps: speed.transpose()?,
                    through: option == Some("through"),
                }
            }
            "route" => Order::Route(Box::new(self.itinerary()?)),
            _ => return Err(bad(format!("`{verb}` is not an order"))),
        })
    }

    fn itinerary(&mut self) -> Result<Itinerary, Refusal> {
        const OPTIONS: &[&str] = &["via", "speed", "prefer", "threat"];
        let mut itinerary = Itinerary {
            to: self.position()?,
            via: Vec::new(),
            speed_mps: None,
            preference: Preference::default(),
            threats: Vec::new(),
        };
        while let Some(option) = self.words.option(OPTIONS)? {
            match option {
                "speed" => itinerary.speed_mps = Some(self.words.read("the speed", travel_speed)?),
                "prefer" => itinerary.preference = self.words.read("the preference", from_text)?,
                _ => loop {
                    match option {
                        "via" => itinerary.via.push(self.position()?),
                        _ => itinerary.threats.push(self.place()?),
                    }
                    // No position is all letters.
                    if self
                        .words
                        .peek()
                        .is_none_or(|word| word.chars().all(char::is_alphabetic))
                    {
                        break;
                    }
                },
            }
        }
        if itinerary.via.len() > VIA_MAX || itinerary.threats.len() > THREATS_MAX {
            return Err(Refusal::of(
                Code::Limit,
                "a route has at most 64 via points and 16 threats",
            ));
        }
        Ok(itinerary)
    }

    fn spec(&mut self) -> Result<EntitySpec, Refusal> {
        let name = check_name(self.words.take("the name")?).map_err(bad)?;
        let kind = self.world.catalog.find(self.words.take("the type")?);
        let kind = kind.map_err(|cause| Refusal::of(Code::NoSuchType, cause))?;
        let position = self.position()?;
        let (mut heading_rad, mut force) = (0.0, None);
        while let Some(option) = self.words.option(&["heading", "force"])? {
            match option {
                "heading" => heading_rad = self.angle()?,
                _ => force = Some(self.words.read("the force", from_text)?),
            }
        }
        Ok(EntitySpec::new(
            name,
            kind,
            force,
            State::at_rest(position, heading_rad),
        ))
    }
}
