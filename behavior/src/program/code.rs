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
    /// The certainty of one of an inference's facts. With `explain`, the reasons for that
    /// certainty.
    Infer {
        inference: usize,
        fact: usize,
        explain: bool,
        arguments: Box<[Expr]>,
    },
    /// Whether the waiting message that the condition is being tested against is of this kind.
    Received(usize),
    Content(usize),
    Sender(usize),
    /// Whether the agent's value in this descriptor tree is at or below this node.
    Is(usize, u16),
    /// An entity's position.
    Locate(Box<Expr>),
    /// One coordinate of a position: 0 for x, 1 for y.
    Coordinate(Box<Expr>, usize),
    Index(Box<[Expr; 2]>),
    List(Box<[Expr]>),
    Position(Box<[Expr; 2]>),
    Not(Box<Expr>),
    /// `and`, `or`, `==` or `!=`.
    Logic(Operator, Box<[Expr; 2]>),
    Compare(Operator, Box<[Expr; 2]>),
    Arithmetic(Operator, Box<[Expr; 2]>),
    /// A position plus or minus another position, or multiplied or divided by a number.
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

/// An expression that decides a transition or an `if`.
#[derive(Clone, Debug)]
pub(crate) struct Condition {
    /// Gives true or false.
    pub expr: Expr,
    /// The condition as written, on one line.
    pub text: String,
    /// The condition's line in its file.
    pub line: usize,
    /// Whether the condition uses `received`, and so is tested against each waiting message.
    pub reads_messages: bool,
}

/// One operation of a state.
#[derive(Clone, Debug)]
pub(crate) struct Statement {
    /// What it does.
    pub op: Op,
    /// The statement as written, on one line. A restored frame finds its statement again by this
    /// text.
    pub text: String,
    /// The statement's line in its file.
    pub line: usize,
}

#[derive(Clone, Debug)]
pub(crate) enum Op {
    Assign(Place, Expr),
    /// An action in the host's vocabulary.
    Act(usize, Box<[Expr]>),
    /// Calls another behaviour.
    Call(usize, Box<[Expr]>),
    /// Waits for this many seconds.
    Wait(Expr),
    WaitUntil(Condition),
    /// Waits until the frame's parallel tasks have ended.
    WaitForParallel,
    /// Sends this message. The expressions are the receiver, the content and the delay.
    Send(usize, Box<[Expr; 3]>),
    /// Sets the agent's value in this descriptor tree to this node.
    Become(usize, u16),
    /// Jumps to the statement with this index if the condition is false.
    Unless(Condition, usize),
    /// Jumps to the statement with this index. Only the loader makes a backward jump, always after
    /// a wait.
    Jump(usize),
    /// Raises an error. The expressions are the reason and the code.
    Fail(Box<[Expr; 2]>),
    Finish,
    Retry(u8),
    Resume,
    Rethrow,
}
