//! An agent as a debugger sees it.

use super::agent::Agent;
use super::frame::{Activity, Frame, Role, Stack};
use crate::fault::Fault;
use crate::program::{Library, Slot};
use crate::spelling;
use crate::value::{Type, Value};

/// One of an agent's stacks.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StackView<'a> {
    /// `main`, or the name of a parallel task.
    pub name: &'a str,
    /// Bottom first.
    pub frames: Vec<FrameView<'a>>,
}

/// One frame of a stack.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FrameView<'a> {
    /// The behaviour that the frame runs.
    pub behavior: &'a str,
    /// The variant's name. It is empty for the behaviour's plain body.
    pub variant: &'a str,
    /// The state that the frame is in.
    pub state: &'a str,
    /// `call`, `parallel`, `interrupt` or `catch`.
    pub role: &'static str,
    /// `ready`, `calling`, `acting`, `suspended`, `waiting` or `done`.
    pub activity: &'static str,
    /// The frame's current statement. It is empty when the statements have finished.
    pub statement: &'a str,
    /// The file that defines the variant.
    pub file: &'a str,
    /// The line of the statement, or else of the state.
    pub line: usize,
    /// When the frame entered the state.
    pub entered_us: u64,
    /// The frame's parameters and locals. Empty if the frame shares those of a frame below it.
    pub values: Vec<(&'a str, &'a Value)>,
}

/// Where a value that can be set by name is kept.
enum Home {
    Slot { stack: usize, index: usize },
    Variable(usize),
}

impl Agent {
    /// The name of the agent's behaviour.
    pub fn behavior<'a>(&self, library: &'a Library) -> Option<&'a str> {
        let running = || {
            Some(
                self.stacks
                    .first()?
                    .frames
                    .first()?
                    .variant(library)
                    .behavior,
            )
        };
        let behavior = self.beginning.map(usize::from).or_else(running)?;
        Some(&library.behaviors[behavior].name)
    }

    /// The agent's stacks, with the behaviour's own stack first.
    pub fn stacks<'a>(&'a self, library: &'a Library) -> Vec<StackView<'a>> {
        let view = |stack: &'a Stack| StackView {
            name: stack
                .owner
                .map_or("main", |_| &stack.frames[0].state(library).name),
            frames: stack
                .frames
                .iter()
                .map(|it| it.view(stack, library))
                .collect(),
        };
        self.stacks.iter().map(view).collect()
    }

    /// Every declared variable, and its value for this agent.
    pub fn variables<'a>(&'a self, library: &'a Library) -> Vec<(&'a str, &'a Value)> {
        let declared = library.variables.iter().enumerate();
        declared
            .map(|(at, it)| (it.name.as_str(), self.memory().variable(at, library)))
            .collect()
    }

    /// The descriptors that the agent has, and their values.
    pub fn descriptors<'a>(&self, library: &'a Library) -> Vec<(&'a str, &'a str)> {
        let set = library
            .trees
            .iter()
            .zip(&self.memory().descriptors)
            .filter(|it| *it.1 != 0);
        set.map(|(tree, &node)| (tree.name.as_str(), tree.node_name(node)))
            .collect()
    }

    /// The names of the messages that wait for the agent, oldest first.
    pub fn messages(&self) -> Vec<&str> {
        self.memory()
            .inbox
            .iter()
            .map(|it| it.name.as_str())
            .collect()
    }

    /// The type of the parameter, local or variable that [`set`](Self::set) would change.
    pub fn type_of(&self, library: &Library, name: &str) -> Result<Type, Fault> {
        Ok(self.find(library, name)?.1)
    }

    /// Sets the innermost parameter or local of this name, or else the variable. Step the agent
    /// afterwards.
    pub fn set(&mut self, library: &Library, name: &str, value: Value) -> Result<(), Fault> {
        match self.find(library, name)? {
            (_, kind) if !value.fits(kind) => return Err(value.is_not(kind)),
            (Home::Slot { stack, index }, _) => self.stacks[stack].values[index] = value,
            (Home::Variable(variable), _) => self.memory_mut().set_variable(variable, value),
        }
        Ok(())
    }

    /// The depth and the slots of the top frame on the agent's first stack.
    pub(crate) fn innermost<'a>(&self, library: &'a Library) -> (usize, &'a [Slot]) {
        let frames = self.stacks.first().map_or(&[][..], |stack| &stack.frames);
        let slots = frames.last().map(|top| &top.variant(library).slots[..]);
        (frames.len().saturating_sub(1), slots.unwrap_or_default())
    }

    fn find(&self, library: &Library, name: &str) -> Result<(Home, Type), Fault> {
        let mut known = Vec::new();
        for (stack, Stack { frames, .. }) in self.stacks.iter().enumerate() {
            for frame in frames.iter().rev() {
                for (slot, index) in frame
                    .variant(library)
                    .slots
                    .iter()
                    .zip(frame.slots(library))
                {
                    known.push((slot.name.as_str(), Home::Slot { stack, index }, slot.kind));
                }
            }
        }
        let variables = library.variables.iter().enumerate();
        known.extend(variables.map(|(at, it)| (it.name.as_str(), Home::Variable(at), it.kind)));
        let found = spelling::find("variable", name, known.iter().map(|it| it.0));
        let (_, home, kind) = known.swap_remove(found.map_err(Fault::bad_value)?);
        Ok((home, kind))
    }
}

impl Frame {
    fn view<'a>(&self, stack: &'a Stack, library: &'a Library) -> FrameView<'a> {
        let (variant, state) = (self.variant(library), self.state(library));
        let statement = self.statement(library);
        let names = variant.slots.iter().map(|slot| slot.name.as_str());
        let values = names.zip(&stack.values[self.slots(library)]);
        FrameView {
            behavior: &library.behaviors[variant.behavior].name,
            variant: &variant.name,
            state: &state.name,
            role: match self.role {
                Role::Call => "call",
                Role::Parallel => "parallel",
                Role::Interrupt { .. } => "interrupt",
                Role::Catch { .. } => "catch",
            },
            activity: match self.activity {
                Activity::Entered | Activity::Ready | Activity::Failed => "ready",
                Activity::Calling => "calling",
                Activity::Order(_) => "acting",
                Activity::Suspended => "suspended",
                Activity::Sleeping(_) | Activity::Watching => "waiting",
                Activity::Done => "done",
            },
            statement: statement.map_or("", |it| &it.text),
            file: &variant.file,
            line: statement.map_or(state.line, |it| it.line),
            entered_us: self.entered_us,
            values: values.filter(|_| self.role.owner().is_none()).collect(),
        }
    }
}
