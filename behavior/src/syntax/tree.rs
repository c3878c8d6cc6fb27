//! What the parser builds.

use std::ops::Range;

/// What is wrong with a piece of code.
#[derive(Clone, Debug)]
pub(crate) struct Mistake {
    /// Bytes from the start of the code.
    pub at: usize,
    /// For the author.
    pub message: String,
    /// Whether an unknown name stands where an entity could.
    pub may_be_entity: bool,
}

impl Mistake {
    pub fn new(at: usize, message: impl Into<String>) -> Self {
        Self {
            at,
            message: message.into(),
            may_be_entity: false,
        }
    }

    /// The message, with any advice that quotes the code as it was written.
    pub fn explain(&self, code: &str) -> String {
        let ends_name = |it: char| !it.is_ascii_alphanumeric() && it != '_';
        let rest = code.get(self.at..).filter(|_| self.may_be_entity);
        match rest.and_then(|rest| rest.split(ends_name).next()) {
            Some(name) => format!(
                "{} (to name an entity, write entity('{name}'))",
                self.message
            ),
            None => self.message.clone(),
        }
    }
}

/// An operator between two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
    Or,
    And,
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

/// An expression.
#[derive(Clone, Debug)]
pub(crate) struct Term {
    /// Where it starts.
    pub at: usize,
    /// Levels from here to its deepest leaf.
    pub depth: usize,
    /// What it is.
    pub form: Form,
}

#[derive(Clone, Debug)]
pub(crate) enum Form {
    Number(f64),
    Text(String),
    Name(String),
    /// `a.b`
    Member(Box<Term>, String),
    /// `a(...)`, or `a.b(...)` with the name `a.b`.
    Call(String, Vec<Argument>),
    /// `a[b]`
    Index(Box<[Term; 2]>),
    List(Vec<Term>),
    /// `(x, y)`
    Position(Box<[Term; 2]>),
    Not(Box<Term>),
    Negative(Box<Term>),
    Binary(Operator, Box<[Term; 2]>),
    /// `a ? b : c`
    Choice(Box<[Term; 3]>),
}

/// One argument of a call.
#[derive(Clone, Debug)]
pub(crate) struct Argument {
    /// Where it starts.
    pub at: usize,
    /// The parameter's name, if the argument is written as `name = value`.
    pub name: Option<String>,
    /// What is passed.
    pub value: Term,
}

/// A statement.
#[derive(Clone, Debug)]
pub(crate) struct Sentence {
    /// The statement's bytes in the code. For an `if`, the bytes of the condition.
    pub span: Range<usize>,
    /// What it is.
    pub form: SentenceForm,
}

#[derive(Clone, Debug)]
pub(crate) enum SentenceForm {
    /// `place = value`. The parser expands `+=` and `-=` into this form.
    Assign(Term, Term),
    /// A call, or a word on its own.
    Do(Term),
    /// `if condition then ... else ...`
    If(Term, Vec<Sentence>, Vec<Sentence>),
}
