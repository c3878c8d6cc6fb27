//! Reads behaviour files, checks them, and compiles them into a library.

mod document;
mod source;

mod builtins;
mod calls;
mod expressions;
mod statements;

mod body;
mod declarations;
mod inference;
mod machines;
mod plans;
mod rules;
mod scripts;

mod behaviors;
mod checks;
mod hosts_names;
mod library;
mod standalone;

pub use source::{Diagnostic, LoadError, Source};
pub use standalone::Expression;
