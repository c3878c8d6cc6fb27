//! Compiled expressions and statements.

use super::builtins::Function;
use crate::syntax::Operator;
use crate::value::Value;

/// A type-checked expression.
#[derive(Clone, Debug)]
pub(crate) enum Expr {
    Constant(Value),
    Read(Place),
    /// The agent's own entity.
    Me,
    /// A question in the host's vocabulary.
    Ask(usize, Box<[Expr]>),
    /// A function of the language, with its position in the table of built-in words.
    Apply(Function, usize, Box<[Expr]>),
    Recall(usize, Box<[Expr]>),
    /// The certainty of an inference's fact, or with `explain`, the reasons for it.
    Infer {
        inference: usize,
        fact: usize,
        explain: bool,
        arguments: Box<[Expr]>,
    },
    /// Whether the message that the condition is being tried on is this one.
    Received(usize),
    Content(usize),
    Sender(usize),
    /// Whether the agent is at or below this node of this tree.
    Is(usize, u16),
    /// An entity's position.
    Locate(Box<Expr>),
    /// 0 for a position's x, 1 for its y.
    Coordinate(Box<Expr>, usize),
    Index(Box<[Expr; 2]>),
    List(Box<[Expr]>),
    Position(Box<[Expr; 2]>),
    Not(Box<Expr>),
    /// `and`, `or`, `==` or `!=`.
    Logic(Operator, Box<[Expr; 2]>),
    Compare(Operator, Box<[Expr; 2]>),
    Arithmetic(Operator, Box<[Expr; 2]>),
    /// A position plus or minus another, or times or over a number.
    Geometry(Operator, Box<[Expr; 2]>),
    /// Two values of any type, as one text.
    Join(Box<[Expr; 2]>),
    Choice(Box<[Expr; 3]>),
}

/// Where a value is kept.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Place {
    /// A parameter or local of the frame.
    Slot(usize),
    /// One of the library's per-agent variables.
    Variable(usize),
    /// One of the library's blackboard keys.
    Shared(usize),
}

/// An expression that decides something.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    /// Gives true or false.
    pub expr: Expr,
    /// As written, on one line.
    pub text: String,
    /// In its file.
    pub line: usize,
    /// Whether it uses `received`, and so is tried on each waiting message.
    pub reads_messages: bool,
}

/// One operation of a state.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    /// What it does.
    pub op: Op,
    /// As written, on one line. A saved frame finds its place again by this.
    pub text: String,
    /// In its file.
    pub line: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Assign(Place, Expr),
    /// An action in the host's vocabulary.
    Act(usize, Box<[Expr]>),
    /// Another behaviour.
    Call(usize, Box<[Expr]>),
    /// So many seconds.
    Wait(Expr),
    WaitUntil(Condition),
    /// Waits until the frame's parallel tasks have ended.
    WaitForParallel,
    /// This message, with its receiver, content and delay.
    Send(usize, Box<[Expr; 3]>),
    /// Moves the agent to this node of this tree.
    Become(usize, u16),
    /// Goes to that statement if the condition is false.
    Unless(Condition, usize),
    /// Goes to that statement. Only the loader makes one that goes back, and after a wait.
    Jump(usize),
    /// With a reason and a code.
    Fail(Box<[Expr; 2]>),
    Finish,
    Retry(u8),
    Resume,
    Rethrow,
}
