//! Seeing inside agents, and changing them. Looking changes nothing, not even a random stream.

use cgf_behavior::{Agent, Expression, Library, Source, Type, Value};
use cgf_executive::BlockId;
use serde::Serialize;

use super::Context;
use super::arguments::{Reader, refusal};
use super::host::{Breakpoint, Stage};
use super::state::{Agents, Running};
use super::words::{AgentMemory, WordContext, entities};
use crate::kernel::{Code, Refusal, as_map};
use crate::text::words::unknown;
use crate::world::World;

const BREAKPOINTS_MAX: usize = 1_000;

/// A behaviour's value as a reply shows it. An entity is shown by its name.
#[derive(Serialize)]
#[serde(untagged)]
pub(crate) enum ValueView {
    Nothing,
    Number(f64),
    Boolean(bool),
    Text(String),
    Position([f64; 2]),
    List(Vec<ValueView>),
}

impl ValueView {
    fn of(world: &World, value: &Value) -> Self {
        match value {
            Value::Number(number) if number.is_finite() => Self::Number(*number),
            Value::Boolean(truth) => Self::Boolean(*truth),
            Value::Text(text) => Self::Text(text.to_string()),
            Value::Position(at) => Self::Position(*at),
            Value::Entity(entity) => Self::Text(entities::name(world, *entity)),
            Value::List(items) => {
                Self::List(items.iter().map(|item| Self::of(world, item)).collect())
            }
            _ => Self::Nothing,
        }
    }
}

/// The reply to `stack`.
#[derive(Serialize)]
pub(crate) struct Stack {
    /// The entity's name.
    pub(crate) name: String,
    behavior: Option<String>,
    pub(crate) frames: Vec<StackFrame>,
    #[serde(serialize_with = "as_map")]
    variables: Vec<(String, ValueView)>,
    #[serde(serialize_with = "as_map")]
    descriptors: Vec<(String, String)>,
    /// The messages that wait to be taken.
    messages: Vec<String>,
}

#[derive(Serialize)]
pub(crate) struct StackFrame {
    stack: String,
    behavior: String,
    variant: String,
    state: String,
    role: &'static str,
    activity: &'static str,
    statement: String,
    /// The exercise time at which the state was entered.
    since: f64,
    file: String,
    line: usize,
    #[serde(serialize_with = "as_map")]
    values: Vec<(String, ValueView)>,
}

#[derive(Serialize)]
pub(crate) struct BreakpointRow {
    state: String,
    /// With none, every entity breaks there.
    entity: Option<String>,
}

impl Agents {
    /// An entity's frames, variables, descriptors and waiting messages.
    pub(crate) fn describe(&self, world: &World, entity: BlockId) -> Stack {
        let (library, idle) = (&self.library, Agent::default());
        let agent = self.slots.get(entity).map_or(&idle, |slot| &slot.agent);
        let named = |values: &[(&str, &Value)]| {
            values
                .iter()
                .map(|&(name, value)| (name.to_owned(), ValueView::of(world, value)))
                .collect()
        };
        let mut frames = Vec::new();
        for stack in agent.stacks(library) {
            frames.extend(stack.frames.iter().map(|frame| StackFrame {
                stack: stack.name.to_owned(),
                behavior: frame.behavior.to_owned(),
                variant: frame.variant.to_owned(),
                state: frame.state.to_owned(),
                role: frame.role,
                activity: frame.activity,
                statement: frame.statement.to_owned(),
                since: frame.entered_us as f64 / 1e6,
                file: frame.file.to_owned(),
                line: frame.line,
                values: named(&frame.values),
            }));
        }
        let descriptors = agent.descriptors(library).into_iter();
        Stack {
            name: world.roster[entity].name.to_string(),
            behavior: agent.behavior(library).map(str::to_owned),
            frames,
            variables: named(&agent.variables(library)),
            descriptors: descriptors
                .map(|(tree, value)| (tree.to_owned(), value.to_owned()))
                .collect(),
            messages: agent.messages().into_iter().map(str::to_owned).collect(),
        }
    }

    pub(crate) fn trace(&mut self, entity: BlockId, on: bool) {
        match on {
            true => self.commons.traced.insert(entity),
            false => self.commons.traced.remove(&entity),
        };
    }

    /// Sets variables, locals and descriptors: all of them, or none.
    pub(crate) fn assign(
        &mut self,
        world: &mut World,
        entity: BlockId,
        pairs: &[(String, String)],
    ) -> Result<(), Refusal> {
        let mut agent = self.slot(world, entity).agent.clone();
        let (library, reader) = (
            &self.library,
            Reader {
                world,
                areas: &self.areas,
                expected: &|_| false,
            },
        );
        for (key, text) in pairs {
            match agent.type_of(library, key) {
                Ok(kind) => agent.set(library, key, reader.value(key, text, kind, "")?),
                Err(_) if library.descriptors().any(|(tree, _)| tree == key) => {
                    agent.describe(library, key, text)
                }
                Err(fault) => Err(fault),
            }
            .map_err(refusal)?;
        }
        self.slots[entity].agent = agent;
        self.rouse(world, entity);
        Ok(())
    }

    /// The value of an expression in an entity's innermost frame, or with no entity. With no
    /// entity, the expression can use the named numbers.
    pub(crate) fn evaluate(
        &mut self,
        cx: &mut Context,
        entity: Option<BlockId>,
        code: &str,
        numbers: &[(&str, f64)],
    ) -> Result<ValueView, Refusal> {
        let is_entity = |name: &str| entities::Subject::named(cx.world, name).is_some();
        let expression = match entity {
            None => Some(self.compile_with(code, Type::Any, &is_entity, numbers)?),
            Some(_) => None,
        };
        let (agent, mut memory): (Agent, AgentMemory) =
            match entity.and_then(|entity| self.slots.get(entity)) {
                Some(slot) => (slot.agent.clone(), slot.memory.clone()),
                None => (Agent::default(), self.memory.clone()),
            };
        let words = WordContext::new(cx, entity, &mut memory);
        let mut stage = Stage {
            cx: words,
            commons: &mut self.commons.clone(),
            broke_at: None,
        };
        let value = match expression {
            Some(expression) => expression.evaluate(&self.library, &mut stage),
            None => agent.evaluate(&self.library, &mut stage, code),
        };
        Ok(ValueView::of(stage.cx.world, &value.map_err(refusal)?))
    }

    /// Compiles an expression that belongs to no entity. It can use entities' names as they are.
    pub(crate) fn compile(
        &self,
        code: &str,
        kind: Type,
        is_entity: &dyn Fn(&str) -> bool,
    ) -> Result<Expression, Refusal> {
        self.compile_with(code, kind, is_entity, &[])
    }

    fn compile_with(
        &self,
        code: &str,
        kind: Type,
        is_entity: &dyn Fn(&str) -> bool,
        numbers: &[(&str, f64)],
    ) -> Result<Expression, Refusal> {
        let shorthand = |name: &str| match numbers.iter().find(|(known, _)| *known == name) {
            Some((_, number)) => Some(number.to_string()),
            None => is_entity(name).then(|| format!("entity('{name}')")),
        };
        Expression::compile(&self.library, code, kind, &shorthand).map_err(|mistake| {
            // The name of a unit's member reads as a subtraction.
            let words =
                code.split(|letter: char| !letter.is_alphanumeric() && !"_.-".contains(letter));
            let mut members =
                words.filter(|word| word.contains('-') && is_entity(&word.to_lowercase()));
            let member = members.find(|name| !code.contains(&format!("'{name}'")));
            let advice = member.map(|name| format!("; to name {name}, write entity('{name}')"));
            let reason = format!(
                "column {}: {}{}",
                mistake.column,
                mistake.message,
                advice.unwrap_or_default()
            );
            Refusal::of(Code::BadExpression, reason)
        })
    }

    /// Whether a scenario's condition is true. A condition that cannot be worked out, such as one
    /// about an entity that is not there, counts as false.
    pub(crate) fn holds(&mut self, cx: &mut Context, code: &str) -> bool {
        let Ok(condition) = self.compile(code, Type::Boolean, &|_| true) else {
            return false;
        };
        let words = WordContext::new(cx, None, &mut self.memory);
        let mut stage = Stage {
            cx: words,
            commons: &mut self.commons,
            broke_at: None,
        };
        condition.evaluate(&self.library, &mut stage) == Ok(true.into())
    }

    /// Sets a breakpoint on `BEHAVIOR.STATE`.
    pub(crate) fn add_breakpoint(
        &mut self,
        place: &str,
        entity: Option<BlockId>,
    ) -> Result<(), Refusal> {
        let (behavior, state) = place.split_once('.').unwrap_or((place, ""));
        let states = self.library.states(behavior).map_err(refusal)?;
        let Some(state) = states
            .iter()
            .find(|known| known.eq_ignore_ascii_case(state))
        else {
            return Err(Refusal::of(
                Code::NoSuchState,
                unknown("state", state, &states),
            ));
        };
        let breakpoint = Breakpoint {
            behavior: self
                .library
                .behavior(behavior)
                .map_err(refusal)?
                .name()
                .into(),
            state: (*state).to_owned(),
            entity,
        };
        let breakpoints = &mut self.commons.breakpoints;
        breakpoints.retain(|known| *known != breakpoint);
        if breakpoints.len() >= BREAKPOINTS_MAX {
            return Err(Refusal::of(Code::Limit, "there can be 1000 breakpoints"));
        }
        breakpoints.push(breakpoint);
        Ok(())
    }

    /// Removes the breakpoints on `BEHAVIOR.STATE`, or all of them.
    pub(crate) fn remove_breakpoints(&mut self, place: Option<&str>) -> Result<(), Refusal> {
        let breakpoints = &mut self.commons.breakpoints;
        let places: Vec<_> = breakpoints.iter().map(Breakpoint::place).collect();
        breakpoints.retain(|breakpoint| {
            place.is_some_and(|place| !breakpoint.place().eq_ignore_ascii_case(place))
        });
        match place.filter(|_| breakpoints.len() == places.len()) {
            None => Ok(()),
            Some(place) => {
                let places: Vec<_> = places.iter().map(String::as_str).collect();
                Err(Refusal::of(
                    Code::NoSuchState,
                    unknown("breakpoint", place, &places),
                ))
            }
        }
    }

    pub(crate) fn breakpoints(&self, world: &World) -> Vec<BreakpointRow> {
        let row = |breakpoint: &Breakpoint| BreakpointRow {
            state: breakpoint.place(),
            entity: breakpoint
                .entity
                .map(|entity| world.roster[entity].name.to_string()),
        };
        self.commons.breakpoints.iter().map(row).collect()
    }

    /// Has an entity break at the next state that it enters, or none.
    pub(crate) fn break_next(&mut self, entity: Option<BlockId>) {
        self.commons.stepping = entity;
    }

    /// Moves every agent to the library of these files.
    pub(crate) fn reload(&mut self, cx: &mut Context, library: Library, sources: Vec<Source>) {
        for entity in self
            .slots
            .iter()
            .map(|slot| slot.entity)
            .collect::<Vec<_>>()
        {
            let Running {
                agent,
                library: old,
                mut stage,
            } = self.stage(cx, entity);
            let was_running = agent.is_running();
            agent.reload(old, &library, &mut stage);
            if was_running {
                self.wake_at(cx.world, entity, Some(cx.world.now()));
            }
        }
        for breakpoint in &mut self.commons.breakpoints {
            breakpoint.follow(&self.library, &library);
        }
        (self.library, self.sources) = (library, sources);
    }
}

impl Breakpoint {
    /// Takes the new names of its behaviour and its state. A state has been renamed if it is gone,
    /// and a state that is new stands in its place.
    fn follow(&mut self, old: &Library, new: &Library) -> Option<()> {
        let before = old.states(&self.behavior).ok()?;
        self.behavior = new.behavior(&self.behavior).ok()?.name().into();
        let after = new.states(&self.behavior).ok()?;
        let successor = after.get(before.iter().position(|state| *state == self.state)?)?;
        if !after.contains(&self.state.as_str()) && !before.contains(successor) {
            self.state = (*successor).into();
        }
        Some(())
    }

    fn place(&self) -> String {
        format!("{}.{}", self.behavior, self.state)
    }
}
