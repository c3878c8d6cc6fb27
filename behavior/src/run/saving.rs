//! The saved form of an agent. It refers to everything by name, so that the agent can be restored
//! after its behaviour files have changed.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::agent::Agent;
use super::frame::{Activity, Frame, Role, Stack};
use super::memory::Repair;
use crate::fault::Fault;
use crate::program::{Library, Op, Variant};
use crate::sharing::Message;
use crate::value::Value;

/// The format of a saved agent.
pub(super) const VERSION: u32 = 1;

/// An agent, ready for any serde format that has named fields.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct SavedAgent {
    /// The version of this format.
    pub(super) version: u32,
    /// The behaviour that the agent was about to begin, and the arguments.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) beginning: Option<(String, BTreeMap<String, Value>)>,
    /// The stacks, with the behaviour's own stack first.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) stacks: Vec<SavedStack>,
    /// The variables that have been set.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) variables: BTreeMap<String, Value>,
    /// The agent's value of each descriptor.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) descriptors: BTreeMap<String, String>,
    /// Waiting messages.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) inbox: Vec<Message>,
    /// The last message of each name that a condition took.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) taken: Vec<Message>,
    /// What an earlier restore left to do.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) repairs: Vec<Repair>,
    /// The bits of the events that the agent awaits.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) awaited: u64,
    /// The time of its last step.
    pub(super) instant_us: u64,
    /// The transitions, calls and returns that the agent made at `instant_us`.
    pub(super) moves: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedStack {
    /// The stack and depth of the frame whose parallel task this is.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<(u8, u8)>,
    /// Bottom first.
    pub frames: Vec<SavedFrame>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct SavedFrame {
    /// The behaviour that the frame runs.
    pub behavior: String,
    /// The variant's name. It is empty for the plain body.
    #[serde(default, skip_serializing_if = "is_default")]
    pub variant: String,
    /// The state that the frame is in.
    pub state: String,
    /// The text of the frame's statement, and how many earlier statements in the state have the
    /// same text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub statement: Option<(String, usize)>,
    /// What it is doing.
    pub activity: Activity,
    /// When it entered the state.
    pub entered_us: u64,
    /// For an interrupt or a handler, the depth of the frame that it belongs to.
    #[serde(default, skip_serializing_if = "is_default")]
    pub owner: Option<u8>,
    /// For a handler, whether a condition failed and not a statement.
    #[serde(default, skip_serializing_if = "is_default")]
    pub condition_failed: bool,
    /// The parameters and locals, unless the frame shares those of its owner.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: BTreeMap<String, Value>,
    /// The arguments of the frame's running order.
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: BTreeMap<String, Value>,
    /// The interrupts that have fired, and whose conditions have not been false since. Each is
    /// saved as the text of its condition, and the number of earlier conditions with the same text.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fired: Vec<(String, usize)>,
    /// The parallel tasks that the frame started.
    #[serde(default, skip_serializing_if = "is_default")]
    pub started: Vec<String>,
    /// How many times `catch` has retried the current statement.
    #[serde(default, skip_serializing_if = "is_default")]
    pub retries: u8,
    /// The error that the frame handles, or has yet to raise.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fault: Option<Fault>,
}

fn is_default<T: Default + PartialEq>(value: &T) -> bool {
    *value == T::default()
}

/// Pairs names with values. If `sparse` is set, values that are `nothing` are left out.
fn named<'a>(
    names: impl Iterator<Item = &'a str>,
    values: &[Value],
    sparse: bool,
) -> BTreeMap<String, Value> {
    let pairs = names
        .zip(values)
        .filter(|it| !sparse || it.1.given().is_some());
    pairs
        .map(|(name, value)| (name.to_owned(), value.clone()))
        .collect()
}

/// The interrupts that can fire in a state, each with its bit and its saved form.
pub(super) fn interrupts(
    variant: &Variant,
    state: usize,
) -> impl Iterator<Item = (u64, (String, usize))> {
    variant
        .interrupts(state)
        .enumerate()
        .map(move |(index, (latch, condition))| {
            let before = variant.interrupts(state).take(index);
            let equal = before.filter(|it| it.1.text == condition.text).count();
            (latch, (condition.text.clone(), equal))
        })
}

impl Agent {
    /// The agent's saved form, which refers to everything by name.
    pub fn save(&self, library: &Library) -> SavedAgent {
        let memory = self.memory();
        let beginning = self.beginning.map(|behavior| {
            let behavior = &library.behaviors[usize::from(behavior)];
            let names = behavior.parameters.iter().map(|it| it.name());
            (
                behavior.name.clone(),
                named(names, &self.stacks[0].values, true),
            )
        });
        let stacks = self.stacks.iter().filter(|it| !it.frames.is_empty());
        let stacks = stacks.map(|stack| SavedStack {
            owner: stack.owner,
            frames: stack
                .frames
                .iter()
                .map(|it| it.save(stack, library))
                .collect(),
        });
        let variables = memory.variables.iter();
        let variables =
            variables.map(|(it, value)| (library.variables[*it].name.clone(), value.clone()));
        let descriptors = library
            .trees
            .iter()
            .zip(&memory.descriptors)
            .filter(|it| *it.1 != 0);
        let descriptors =
            descriptors.map(|(tree, it)| (tree.name.clone(), tree.node_name(*it).to_owned()));
        SavedAgent {
            version: VERSION,
            beginning,
            stacks: stacks.collect(),
            variables: variables.collect(),
            descriptors: descriptors.collect(),
            inbox: memory.inbox.clone(),
            taken: memory.taken.clone(),
            repairs: memory.repairs.clone(),
            awaited: self.awaited,
            instant_us: self.instant_us,
            moves: self.moves,
        }
    }
}

impl Frame {
    fn save(&self, stack: &Stack, library: &Library) -> SavedFrame {
        let (variant, state) = (self.variant(library), self.state(library));
        let statement = self.statement(library);
        let values = match self.role.owner() {
            None => &stack.values[self.slots(library)],
            Some(_) => &[],
        };
        let arguments = match (self.activity, statement.map(|it| &it.op)) {
            (Activity::Order(_) | Activity::Suspended, Some(Op::Act(word, _))) => {
                let names = library.vocabulary.words[*word]
                    .inputs
                    .iter()
                    .map(|it| it.name.as_str());
                named(names, &stack.values[self.arguments(library)..], true)
            }
            _ => BTreeMap::new(),
        };
        let fired = interrupts(variant, self.state.into()).filter(|it| self.latches & it.0 != 0);
        let started = variant.parallel.iter().filter(|_| self.role == Role::Call);
        SavedFrame {
            behavior: library.behaviors[variant.behavior].name.clone(),
            variant: variant.name.clone(),
            state: state.name.clone(),
            statement: statement
                .filter(|_| self.activity != Activity::Entered)
                .map(|it| {
                    let before = state.statements[..self.statement.into()].iter();
                    (
                        it.text.clone(),
                        before.filter(|other| other.text == it.text).count(),
                    )
                }),
            activity: self.activity,
            entered_us: self.entered_us,
            owner: self.role.owner().map(|owner| owner as u8),
            condition_failed: matches!(
                self.role,
                Role::Catch {
                    condition: true,
                    ..
                }
            ),
            values: named(
                variant.slots.iter().map(|it| it.name.as_str()),
                values,
                false,
            ),
            arguments,
            fired: fired.map(|it| it.1).collect(),
            started: started.map(|&it| variant.states[it].name.clone()).collect(),
            retries: self.retries,
            fault: self.fault.clone(),
        }
    }
}
