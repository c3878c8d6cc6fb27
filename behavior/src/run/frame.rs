//! Stacks and their frames.

use std::ops::Range;

use crate::fault::Fault;
use crate::program::{Library, Op, State, Statement, Variant};
use crate::value::Value;

/// The call stack of an agent's behaviour, or of one of its parallel tasks.
#[derive(Clone, Debug, Default)]
pub(super) struct Stack {
    /// Bottom first.
    pub frames: Vec<Frame>,
    /// Each frame's parameters and locals, then the arguments of its running order.
    pub values: Vec<Value>,
    /// For a parallel task, the stack and depth of the frame that started it. That stack comes
    /// earlier in the agent's list.
    pub owner: Option<(u8, u8)>,
}

/// A running behaviour, or an interrupt, handler or parallel task of one.
#[derive(Clone, Debug)]
pub(super) struct Frame {
    /// Position in the library's variants.
    pub variant: u32,
    /// Position in the variant's states.
    pub state: u16,
    /// The statement that runs next, or is being waited for.
    pub statement: u16,
    /// Where the frame's parameters and locals start in the stack's values.
    pub base: u16,
    /// How many values the stack held before this frame was pushed.
    pub floor: u16,
    /// Why the frame was pushed.
    pub role: Role,
    /// How often `catch` has retried the current statement.
    pub retries: u8,
    /// Whether, for the rest of this step, a condition that fails counts as false.
    pub lenient: bool,
    /// What it is doing.
    pub activity: Activity,
    /// When the frame entered its state.
    pub entered_us: u64,
    /// A bit for each interrupt that has fired, and whose condition has not been false since.
    pub latches: u64,
    /// The error that the frame handles, or that its order ended with.
    pub fault: Option<Fault>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Role {
    /// The frame was called, or runs the agent's top-level behaviour.
    Call,
    /// The frame runs a parallel task, with a copy of its owner's parameters and locals.
    Parallel,
    /// The frame runs an interrupt of the frame at depth `owner`, and shares that frame's
    /// parameters and locals.
    Interrupt { owner: u8 },
    /// The frame handles an error in a statement or a condition of the frame at depth `owner`.
    Catch { owner: u8, condition: bool },
}

impl Role {
    /// The depth of the frame whose parameters and locals this frame shares.
    pub fn owner(self) -> Option<usize> {
        match self {
            Self::Call | Self::Parallel => None,
            Self::Interrupt { owner } | Self::Catch { owner, .. } => Some(owner.into()),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Activity {
    /// The frame has just entered its state, and runs before any transition is tried.
    Entered,
    /// The frame can run its statement.
    Ready,
    /// The frame waits for the frame above it.
    Calling,
    /// The frame waits for the host's order with this number.
    Order(u64),
    /// The frame's order was suspended by an interrupt, and will be given again.
    Suspended,
    /// The frame's order failed, and the error is yet to be raised.
    Failed,
    /// The frame waits until this time, in microseconds.
    Sleeping(u64),
    /// The frame tests its statement again at every step.
    Watching,
    /// The state's statements have finished.
    Done,
}

impl Frame {
    pub fn new(variant: usize, state: usize, role: Role, base: usize, floor: usize) -> Self {
        Self {
            variant: variant as u32,
            state: state as u16,
            statement: 0,
            base: base as u16,
            floor: floor as u16,
            role,
            retries: 0,
            lenient: false,
            activity: Activity::Entered,
            entered_us: 0,
            latches: 0,
            fault: None,
        }
    }

    #[inline]
    pub fn variant<'a>(&self, library: &'a Library) -> &'a Variant {
        &library.variants[self.variant as usize]
    }

    #[inline]
    pub fn state<'a>(&self, library: &'a Library) -> &'a State {
        &self.variant(library).states[usize::from(self.state)]
    }

    pub fn statement<'a>(&self, library: &'a Library) -> Option<&'a Statement> {
        let statements = &self.state(library).statements;
        statements.get(usize::from(self.statement))
    }

    /// Where its parameters and locals are in the stack's values.
    pub fn slots(&self, library: &Library) -> Range<usize> {
        let base = usize::from(self.base);
        base..base + self.variant(library).slots.len()
    }

    /// Where the arguments of its order start in the stack's values.
    pub fn arguments(&self, library: &Library) -> usize {
        self.slots(library).end.max(self.floor.into())
    }

    /// Moves the frame to a statement, or past the last statement.
    pub fn jump(&mut self, mut to: usize, library: &Library) {
        let statements = &self.state(library).statements;
        while let Some(Op::Jump(further)) = statements.get(to).map(|it| &it.op) {
            to = *further;
        }
        self.statement = to.min(statements.len()) as u16;
        self.retries = 0;
        self.activity = match to < statements.len() {
            true => Activity::Ready,
            false => Activity::Done,
        };
    }

    /// Goes on after the current statement.
    pub fn proceed(&mut self, library: &Library) {
        self.jump(usize::from(self.statement) + 1, library);
    }

    /// `behavior.state`.
    pub fn title(&self, library: &Library) -> String {
        let behavior = library.title(self.variant(library));
        format!("{behavior}.{}", self.state(library).name)
    }
}

impl Stack {
    /// Adds a frame without reserving spare capacity, because there can be a great many agents.
    pub fn push(&mut self, frame: Frame) {
        self.frames.reserve_exact(1);
        self.frames.push(frame);
    }

    pub fn top(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a running stack has a frame")
    }

    /// The depth of the frame that holds the parameters and locals for the frame at `depth`.
    pub fn home(&self, mut depth: usize) -> usize {
        while let Some(owner) = self.frames[depth].role.owner() {
            depth = owner;
        }
        depth
    }
}
