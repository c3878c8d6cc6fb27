//! The network manager's side inside the simulation: datagrams in and out, with no socket.

mod frame;
mod inbox;
mod management;
mod outbox;
mod peers;
mod update;
mod warfare;

pub(crate) use inbox::Inbox;
pub(crate) use management::send_freeze;
pub(crate) use outbox::Outbox;
pub(crate) use peers::{Fault, Peer};
pub(crate) use update::{SavedUpdates, Updates};
