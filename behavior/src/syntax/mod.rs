//! Parses expressions and statements into syntax trees. Names are resolved later, in `load`.

mod mentions;
mod parser;
mod statements;
mod tokens;
mod tree;

pub use mentions::called_names;
pub(crate) use parser::expression;
pub(crate) use statements::{implication, statements};
pub(crate) use tree::{Argument, Form, Mistake, Operator, Sentence, SentenceForm, Term};
