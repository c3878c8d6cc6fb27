//! The text of expressions and statements, as trees. Names mean nothing here yet.

mod parser;
mod statements;
mod tokens;
mod tree;

pub(crate) use parser::expression;
pub(crate) use statements::{implication, statements};
pub(crate) use tree::{Argument, Form, Mistake, Operator, Sentence, SentenceForm, Term};
