//! Values as the console and scenarios write them, read by the type that is wanted.

use cgf_behavior::{Agent, Call, Fault, Library, Type, Value};
use cgf_terrain::Position;
use glam::DVec2;

use super::library::Areas;
use super::words::entities::Subject;
use crate::kernel::{Code, Refusal};
use crate::messages::Assignment;
use crate::text::parse_duration;
use crate::text::values::{parse_number, parse_speed};
use crate::text::words::{keyword, quoted, unknown};
use crate::world::World;

/// One position, given for an area, stands for the square that reaches this far around it.
const AROUND_M: f64 = 300.0;

/// An assignment that has been checked, ready for any number of entities.
pub(crate) struct Briefing {
    /// The behaviour and its arguments.
    pub(super) call: Call,
    /// Each descriptor and its value.
    descriptors: Vec<(String, String)>,
}

impl Briefing {
    /// Gives an idle agent the descriptors and the behaviour.
    pub(super) fn start(&self, agent: &mut Agent, library: &Library) -> Result<(), Fault> {
        for (tree, value) in &self.descriptors {
            agent.describe(library, tree, value)?;
        }
        agent.start(library, &self.call)
    }
}

/// Reads values for one world.
pub(super) struct Reader<'a> {
    pub(super) world: &'a World,
    pub(super) areas: &'a Areas,
    /// Whether an entity of this name does not exist yet but will. Only a check can use the value.
    pub(super) expected: &'a dyn Fn(&str) -> bool,
}

impl Reader<'_> {
    /// A position, or each of a list, moved as far as the arena allows.
    fn shifted(&self, value: &Value, by: DVec2) -> Value {
        let arena = self.world.terrain.arena();
        match value {
            Value::Position(at) => Value::Position(arena.clamp((DVec2::from(*at) + by).into())),
            Value::List(items) => {
                Value::List(items.iter().map(|item| self.shifted(item, by)).collect())
            }
            other => other.clone(),
        }
    }

    /// Checks an assignment for an agent with the descriptors that this one has.
    pub(super) fn brief(
        &self,
        library: &Library,
        assignment: &Assignment,
        agent: &Agent,
    ) -> Result<Briefing, Refusal> {
        let behavior = library.behavior(&assignment.behavior).map_err(refusal)?;
        let parameter = |key: &str| {
            behavior
                .parameters()
                .iter()
                .find(|parameter| parameter.name() == key)
        };
        let (mut arguments, mut descriptors) = (Vec::new(), Vec::new());
        for (key, text) in assignment.pairs.iter().chain(&assignment.descriptors) {
            if let Some(parameter) = parameter(key) {
                let mut value = self.value(key, text, parameter.kind(), parameter.type_name())?;
                if assignment.shift != DVec2::ZERO && parameter.type_name() != "area" {
                    value = self.shifted(&value, assignment.shift);
                }
                arguments.push((key.as_str(), value));
            } else if library.descriptors().any(|(name, _)| name == key) {
                descriptors.push((key.clone(), text.clone()));
            } else {
                let parameters = behavior
                    .parameters()
                    .iter()
                    .map(|parameter| parameter.name());
                let known: Vec<_> = parameters
                    .chain(library.descriptors().map(|(name, _)| name))
                    .collect();
                return Err(Refusal::of(
                    Code::BadValue,
                    unknown("parameter or descriptor", key, &known),
                ));
            }
        }
        if let Some(area) = assignment.area
            && parameter("area").is_some_and(|area| area.kind() == Type::List(&Type::Position))
            && arguments.iter().all(|(name, _)| *name != "area")
        {
            arguments.push((
                "area",
                [area.low.to_array(), area.high.to_array()]
                    .into_iter()
                    .collect(),
            ));
        }
        let call = library.call(behavior.name(), &arguments).map_err(refusal)?;
        let briefing = Briefing { call, descriptors };
        briefing
            .start(&mut agent.twin(), library)
            .map_err(refusal)?;
        Ok(briefing)
    }

    /// The value for `key`. `type_name` tells a duration from other numbers.
    pub(super) fn value(
        &self,
        key: &str,
        text: &str,
        kind: Type,
        type_name: &str,
    ) -> Result<Value, Refusal> {
        let value = self.read(text, kind, type_name);
        value.map_err(|why| Refusal::of(Code::BadValue, format!("{}: {why}", quoted(key))))
    }

    fn read(&self, text: &str, kind: Type, type_name: &str) -> Result<Value, String> {
        let area = self
            .areas
            .iter()
            .find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        let seconds = |_| parse_duration(text).map(|duration| duration.as_secs_f64());
        match kind {
            Type::Number if type_name == "duration" => {
                parse_number(text).or_else(seconds).map(Value::from)
            }
            Type::Number if type_name == "speed" => parse_speed(text).map(Value::from),
            Type::Number => parse_number(text).map(Value::from),
            Type::Boolean => {
                keyword("value", text, &[("true", true), ("false", false)]).map(Value::from)
            }
            Type::Text => Ok(text.into()),
            Type::Entity => match Subject::named(self.world, text) {
                Some(subject) => Ok(Value::Entity(subject.number(self.world))),
                None if (self.expected)(text) => Ok(Value::Entity(0)),
                None => Err(unknown("entity", text, &[])),
            },
            Type::Position => {
                let position = match text.parse::<Position>() {
                    Ok(position) => position,
                    Err(why) => return self.landmark(text, area).ok_or(why.to_string()),
                };
                let at = self.world.terrain.arena().resolve(&position);
                at.map(Value::from).map_err(|why| why.to_string())
            }
            Type::List(Type::Position)
                if !text.contains(';') && text.parse::<Position>().is_err() && !text.is_empty() =>
            {
                let names: Vec<_> = self.areas.iter().map(|(name, _)| name.as_str()).collect();
                let expected =
                    (self.expected)(text).then(|| [[0.0; 2], [1.0; 2]].into_iter().collect());
                area.map(|(_, corners)| corners.clone())
                    .or(expected)
                    .ok_or_else(|| unknown("area", text, &names))
            }
            Type::List(Type::Position)
                if type_name == "area" && text.parse::<Position>().is_ok() =>
            {
                let at = DVec2::from(
                    self.read(text, Type::Position, "")?
                        .position()
                        .map_err(|error| error.to_string())?,
                );
                Ok([at - AROUND_M, at + AROUND_M]
                    .map(<[f64; 2]>::from)
                    .into_iter()
                    .collect())
            }
            Type::List(item) => text
                .split_terminator(';')
                .map(|word| self.read(word.trim(), *item, ""))
                .collect(),
            _ => Err(format!("a value of type {kind} cannot be written here")),
        }
    }
}

impl Reader<'_> {
    /// The middle of an area, or where an entity is now.
    fn landmark(&self, name: &str, area: Option<&(String, Value)>) -> Option<Value> {
        let Some((_, corners)) = area else {
            let subject =
                Subject::named(self.world, name).and_then(|subject| subject.state(self.world).ok());
            let is_expected = name.starts_with(char::is_alphabetic) && (self.expected)(name);
            let at = subject
                .map(|state| state.position)
                .or(is_expected.then_some(DVec2::ZERO));
            return at.map(|at| at.to_array().into());
        };
        let corners = corners.list().ok()?;
        let sum: DVec2 = corners
            .iter()
            .filter_map(|corner| corner.position().ok())
            .map(DVec2::from)
            .sum();
        Some((sum / corners.len() as f64).to_array().into())
    }
}

/// A fault as the refusal of a command.
pub(super) fn refusal(fault: Fault) -> Refusal {
    let known = [
        Code::NoSuchBehavior,
        Code::NoVariant,
        Code::BadExpression,
        Code::NoSuchEntity,
        Code::Limit,
    ];
    let code = known.into_iter().find(|code| code.name() == fault.code());
    Refusal::of(code.unwrap_or(Code::BadValue), fault.reason())
}
