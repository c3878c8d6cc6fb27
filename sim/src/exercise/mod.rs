//! The exercise: the world, the subsystems that work on it, and the life cycle of its entities.

mod aggregates;
mod announcing;
mod conditions;
mod duties;
mod initial_orders;
mod lifecycle;
mod overload;
mod remote;
mod state;
mod stopping;
mod subsystems;

pub(crate) use lifecycle::WHEN_PERIOD;
pub use overload::OverloadAction;
pub(crate) use state::{AgentAccess, Exercise};
