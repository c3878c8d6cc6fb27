//! A behaviour and its variants. Machines, rule sets, plans and scripts all have this form.

use std::sync::Arc;

use super::code::{Condition, Expr, Statement};
use crate::fault::Fault;
use crate::value::{Type, Value};
use crate::vocabulary::Input;

/// Something that an agent can be given to do, or that another behaviour can call.
#[derive(Clone, Debug)]
pub struct Behavior {
    /// The name by which the behaviour is called.
    pub(crate) name: String,
    /// The names that it had before, by which orders and saved agents still find it.
    pub(crate) former_names: Vec<String>,
    /// The author's description.
    pub(crate) about: String,
    /// The parameters, which all the behaviour's variants share.
    pub(crate) parameters: Vec<Parameter>,
    /// The behaviour's variants, as indices into the library's variants.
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
    /// The default, both compiled and as written.
    pub(crate) default: Option<(Expr, String)>,
    /// The least and greatest values that a number parameter accepts.
    pub(crate) range: Option<[f64; 2]>,
    /// The author's description.
    pub(crate) about: String,
}

impl Parameter {
    /// Its name, in lower case.
    pub fn name(&self) -> &str {
        &self.input.name
    }

    /// The parameter's type.
    pub fn kind(&self) -> Type {
        self.input.kind
    }

    /// Its type as written, which tells `duration` and `speed` from other numbers.
    pub fn type_name(&self) -> &str {
        &self.type_name
    }

    /// Whether every call must give this parameter.
    pub fn is_required(&self) -> bool {
        !self.input.optional
    }

    /// The parameter's default, if that is a constant and not an expression to evaluate at the
    /// call.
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
    /// The variant's behaviour, as an index into the library's behaviours.
    pub behavior: usize,
    /// The variant's name. It is empty for the behaviour's plain body.
    pub name: String,
    /// The file that defines it.
    pub file: String,
    /// The agents that the variant fits: a node in each of the library's descriptor trees.
    pub fit: Vec<u16>,
    /// The behaviour's parameters, then this variant's locals.
    pub slots: Vec<Slot>,
    /// The states in the file, and the states generated for `catch`, interrupts and parallel tasks.
    pub states: Vec<State>,
    /// The first state.
    pub start: usize,
    /// The transitions that are tried in every state, before the state's own transitions.
    pub transitions: Vec<Transition>,
    /// Whether the callers' transitions are skipped while this variant runs
    /// (`interruptible = false`).
    pub shielded: bool,
    /// The state that handles errors.
    pub catch: Option<usize>,
    /// The statements that run when the frame is popped.
    pub always: Vec<Statement>,
    /// The states that run on stacks of their own while the frame lasts.
    pub parallel: Vec<usize>,
}

/// A parameter or local.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    /// The name that code uses for the slot.
    pub name: String,
    /// The slot's type.
    pub kind: Type,
    /// The slot's value when the call gives no value.
    pub initial: Option<Expr>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct State {
    /// The state's name, which is unique in its variant.
    pub name: String,
    /// The state's line in its file.
    pub line: usize,
    /// The statements, which run once on entry, in order.
    pub statements: Vec<Statement>,
    /// The state's transitions. If there are none, the frame ends when the statements have
    /// finished.
    pub transitions: Vec<Transition>,
}

#[derive(Clone, Debug)]
pub(crate) struct Transition {
    /// If there is no condition, the transition is taken when the state's statements have finished.
    pub condition: Option<Arc<Condition>>,
    /// Where it leads.
    pub target: Target,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Target {
    State(usize),
    /// Runs the state in a new frame on top. `latch` is this interrupt's bit in the frame's
    /// `latches`.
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
