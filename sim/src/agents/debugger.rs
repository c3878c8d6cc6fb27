//! Seeing inside agents, and changing them. Looking changes nothing, not even a random stream.

use cgf_behavior::{Agent, Expression, Library, Source, Type, Value};
use cgf_executive::BlockId;
use serde_json::{Map, Value as Json, json};

use super::Context;
use super::arguments::{Reader, refusal};
use super::host::{Breakpoint, Stage};
use super::state::{Agents, Running};
use super::words::{AgentMemory, WordContext, entities};
use crate::kernel::{Code, Refusal};
use crate::text::words::unknown;
use crate::world::World;

const BREAKPOINTS_MAX: usize = 1_000;

impl Agents {
    /// An entity's frames, variables, descriptors and waiting messages.
    pub(crate) fn describe(&self, world: &World, entity: BlockId) -> Json {
        let (library, idle) = (&self.library, Agent::default());
        let agent = self.slots.get(entity).map_or(&idle, |slot| &slot.agent);
        let named = |values: &[(&str, &Value)]| -> Map<_, _> {
            values
                .iter()
                .map(|(name, value)| ((*name).to_owned(), to_json(world, value)))
                .collect()
        };
        let mut frames = Vec::new();
        for stack in agent.stacks(library) {
            frames.extend(stack.frames.iter().map(|it| json!({
                "stack": stack.name, "behavior": it.behavior, "variant": it.variant, "state": it.state,
                "role": it.role, "activity": it.activity, "statement": it.statement,
                "since": it.entered_us as f64 / 1e6, "file": it.file, "line": it.line, "values": named(&it.values),
            })));
        }
        let descriptors = agent.descriptors(library).into_iter();
        let descriptors: Map<_, _> = descriptors
            .map(|(tree, value)| (tree.to_owned(), value.into()))
            .collect();
        json!({
            "name": world.roster[entity].name, "behavior": agent.behavior(library), "frames": frames,
            "variables": named(&agent.variables(library)), "descriptors": descriptors, "messages": agent.messages(),
        })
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
                Err(_) if library.descriptors().any(|it| it.0 == key) => {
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

    /// The value of an expression in an entity's innermost frame, or with no entity.
    pub(crate) fn evaluate(
        &mut self,
        cx: &mut Context,
        entity: Option<BlockId>,
        code: &str,
    ) -> Result<Json, Refusal> {
        self.evaluate_with(cx, entity, code, &[])
    }

    /// The same, and with no entity it can use these named numbers.
    pub(crate) fn evaluate_with(
        &mut self,
        cx: &mut Context,
        entity: Option<BlockId>,
        code: &str,
        numbers: &[(&str, f64)],
    ) -> Result<Json, Refusal> {
        let is_entity = |name: &str| entities::Subject::named(cx.world, name).is_some();
        let expression = match entity {
            None => Some(self.compile_with(code, Type::Any, &is_entity, numbers)?),
            Some(_) => None,
        };
        let (agent, mut memory): (Agent, AgentMemory) =
            match entity.and_then(|it| self.slots.get(it)) {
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
        Ok(json!({"value": to_json(stage.cx.world, &value.map_err(refusal)?)}))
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
        let shorthand = |name: &str| match numbers.iter().find(|it| it.0 == name) {
            Some((_, number)) => Some(number.to_string()),
            None => is_entity(name).then(|| format!("entity('{name}')")),
        };
        Expression::compile(&self.library, code, kind, &shorthand).map_err(|it| {
            // The name of a unit's member reads as a subtraction.
            let words = code.split(|it: char| !it.is_alphanumeric() && !"_.-".contains(it));
            let mut members = words.filter(|it| it.contains('-') && is_entity(&it.to_lowercase()));
            let member = members.find(|it| !code.contains(&format!("'{it}'")));
            let advice = member.map(|it| format!("; to name {it}, write entity('{it}')"));
            let reason = format!(
                "column {}: {}{}",
                it.column,
                it.message,
                advice.unwrap_or_default()
            );
            Refusal::of(Code::BadExpression, reason)
        })
    }

    /// Whether a scenario's condition is true. One that cannot be worked out, as when it is about
    /// an entity that is not there, is not.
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
        let Some(state) = states.iter().find(|it| it.eq_ignore_ascii_case(state)) else {
            return Err(Refusal::of(
                Code::NoSuchState,
                unknown("state", state, &states),
            ));
        };
        let breakpoint = Breakpoint {
            behavior: behavior.to_lowercase(),
            state: (*state).to_owned(),
            entity,
        };
        let breakpoints = &mut self.commons.breakpoints;
        breakpoints.retain(|it| *it != breakpoint);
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
        breakpoints.retain(|it| place.is_some_and(|place| !it.place().eq_ignore_ascii_case(place)));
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

    pub(crate) fn breakpoints(&self, world: &World) -> Json {
        let row = |it: &Breakpoint| json!({"state": it.place(), "entity": it.entity.map(|it| &world.roster[it].name)});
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
        (self.library, self.sources) = (library, sources);
    }
}

impl Breakpoint {
    fn place(&self) -> String {
        format!("{}.{}", self.behavior, self.state)
    }
}

fn to_json(world: &World, value: &Value) -> Json {
    match value {
        Value::Number(number) => json!(number),
        Value::Boolean(truth) => json!(truth),
        Value::Text(text) => json!(**text),
        Value::Position(at) => json!(at),
        Value::Entity(entity) => json!(entities::name(world, *entity)),
        Value::List(items) => items.iter().map(|item| to_json(world, item)).collect(),
        _ => Json::Null,
    }
}
