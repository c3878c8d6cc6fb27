//! Behaviours as they are after loading: checked, and with every name resolved to an index.

mod behavior;
mod builtins;
mod code;
mod descriptors;
mod graphviz;
mod inference;
mod library;

pub use behavior::{Behavior, Parameter};
pub(crate) use behavior::{Slot, State, Target, Transition, Variant};
pub(crate) use builtins::{BUILTINS, Builtin, Command, Function};
pub(crate) use code::{Condition, Expr, Op, Place, Statement};
pub(crate) use descriptors::Tree;
pub(crate) use inference::{Implication, Inference, Premise};
pub(crate) use library::Declared;
pub(crate) use library::NameKind;
pub use library::{Call, Library};
