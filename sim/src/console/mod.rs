//! The console manager: one language for the control socket, the prompt and scenario orders.

mod behaving;
mod command;
mod describe;
mod doctor;
mod execute;
mod forces;
mod frames;
mod help;
mod intelligence;
mod laydown;
mod line;
mod listing;
mod live_settings;
mod metrics;
mod parse;
mod parse_forces;
mod parser;
mod reply;
mod script;
mod state;
mod viewing;

pub(crate) use behaving::reload;
pub use describe::Status;
pub use doctor::LinkReport;
pub use help::keywords;
pub use reply::{Reply, Request};
pub(crate) use script::check_orders;
pub(crate) use state::{Console, Ledger};
