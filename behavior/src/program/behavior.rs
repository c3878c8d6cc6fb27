//! A behaviour and its variants. Machines, rule sets, plans and scripts all have this form.

use std::sync::Arc;

use super::code::{Condition, Expr, Statement};
use crate::fault::Fault;
use crate::value::{Type, Value};
use crate::vocabulary::Input;

/// Something that an agent can be given to do, or that another behaviour can call.
#[derive(Clone, Debug)]
pub struct Behavior {
    /// What calls name it by.
    pub(crate) name: String,
    /// The author's description.
    pub(crate) about: String,
    /// Shared by all its variants.
    pub(crate) parameters: Vec<Parameter>,
    /// Positions in the library's variants.
    pub(crate) variants: Vec<usize>,
}

impl Behavior {
    /// Its name, in lower case.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The author's description; may be empty.
    pub fn about(&self) -> &str {
        &self.about
    }

    /// Its parameters, in written order.
    pub fn parameters(&self) -> &[Parameter] {
        &self.parameters
    }

    /// How it is called, as in `patrol(to: position, speed: number = 8)`.
    pub fn signature(&self) -> String {
        let parameters = self.parameters.iter().map(|it| match &it.default {
            Some((_, default)) => format!("{}: {} = {default}", it.name(), it.type_name),
            None => format!("{}: {}", it.name(), it.type_name),
        });
        let parameters: Vec<_> = parameters.collect();
        format!("{}({})", self.name, parameters.join(", "))
    }
}

/// A declared parameter of a behaviour.
#[derive(Clone, Debug)]
pub struct Parameter {
    /// Its name and type, as calls see them.
    pub(crate) input: Input,
    /// The type as it was written.
    pub(crate) type_name: String,
    /// Compiled, and as written.
    pub(crate) default: Option<(Expr, String)>,
    /// The least and greatest number that it takes.
    pub(crate) range: Option<[f64; 2]>,
    /// The author's description.
    pub(crate) about: String,
}

impl Parameter {
    /// Its name, in lower case.
    pub fn name(&self) -> &str {
        &self.input.name
    }

    /// What it takes.
    pub fn kind(&self) -> Type {
        self.input.kind
    }

    /// Its type as written, which tells `duration` and `speed` from other numbers.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// Whether a call must give it.
    pub fn is_required(&self) -> bool {
        !self.input.optional
    }

    /// Its default, if that is a plain value and not worked out at the call.
    pub fn default(&self) -> Option<&Value> {
        match &self.default {
            Some((Expr::Constant(value), _)) => Some(value),
            _ => None,
        }
    }

    /// Its declared `min` and `max`: the range in which evolution may tune it.
    pub fn range(&self) -> Option<[f64; 2]> {
        self.range
    }

    /// The author's description; may be empty.
    pub fn about(&self) -> &str {
        &self.about
    }

    /// Refuses a value of another type, or out of range.
    pub(crate) fn admit(&self, value: &Value) -> Result<(), Fault> {
        let name = self.name();
        match (value, self.range) {
            (Value::Number(number), Some([min, max])) if !(min..=max).contains(number) => {
                let reason = format!("`{name}` is {number}, but must be from {min} to {max}");
                Err(Fault::bad_value(reason))
            }
            _ if value.fits(self.kind()) => Ok(()),
            _ => {
                let reason = format!("`{name}`: {}", value.is_not(self.kind()));
                Err(Fault::bad_value(reason))
            }
        }
    }
}

/// One way to carry out a behaviour, for the agents that it fits.
#[derive(Clone, Debug, Default)]
pub(crate) struct Variant {
    /// Position in the library's behaviours.
    pub behavior: usize,
    /// Empty for the behaviour's own, plain body.
    pub name: String,
    /// The file that defines it.
    pub file: String,
    /// A node in each of the library's descriptor trees.
    pub fit: Vec<u16>,
    /// The behaviour's parameters, then this variant's locals.
    pub slots: Vec<Slot>,
    /// Those that were written, and those made for `catch`, interrupts and parallel tasks.
    pub states: Vec<State>,
    /// The first state.
    pub start: usize,
    /// Tried in every state, before the state's own.
    pub transitions: Vec<Transition>,
    /// Whether the frames under it go untried.
    pub shielded: bool,
    /// The state that handles errors.
    pub catch: Option<usize>,
    /// Run when the frame is popped.
    pub always: Vec<Statement>,
    /// The states that run on stacks of their own while the frame lasts.
    pub parallel: Vec<usize>,
}

/// A parameter or local.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    /// What code calls it.
    pub name: String,
    /// What it holds.
    pub kind: Type,
    /// Its value when the call gives none.
    pub initial: Option<Expr>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    /// Unique in its variant.
    pub name: String,
    /// In its file.
    pub line: usize,
    /// Run once on entry, in order.
    pub statements: Vec<Statement>,
    /// With none, the frame ends when the statements do.
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Debug)]
pub(crate) struct Transition {
    /// With none, it waits for the state's statements to end.
    pub condition: Option<Arc<Condition>>,
    /// Where it leads.
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    State(usize),
    /// Runs the state in a frame on top. `latch` is its bit among the frame's fired interrupts.
    Interrupt {
        state: usize,
        latch: u64,
    },
    End,
}

impl Variant {
    pub fn state_named(&self, name: &str) -> Option<usize> {
        self.states.iter().position(|state| state.name == name)
    }

    /// The interrupts that can fire in a state: each one's bit and condition.
    pub fn interrupts(&self, state: usize) -> impl Iterator<Item = (u64, &Condition)> {
        let transitions = self
            .transitions
            .iter()
            .chain(&self.states[state].transitions);
        transitions.filter_map(|it| match (it.target, &it.condition) {
            (Target::Interrupt { latch, .. }, Some(condition)) => Some((latch, &**condition)),
            _ => None,
        })
    }
}
