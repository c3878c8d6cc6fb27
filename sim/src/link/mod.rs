//! The network manager's side inside the simulation: datagrams in and out, with no socket.

mod aggregates;
mod attribution;
mod frame;
mod inbox;
mod management;
mod outbox;
mod peers;
mod projectiles;
mod radio;
mod recent;
mod update;
mod warfare;
mod witness;

pub(crate) use aggregates::{InPlan, RemoteAggregate, RemoteAggregates};
pub(crate) use inbox::Inbox;
pub(crate) use management::{Ask, Management, Request, send_freeze};
pub(crate) use outbox::Outbox;
pub(crate) use peers::{Fault, Peer};
pub(crate) use projectiles::{News, publish_projectiles};
pub(crate) use radio::{RemoteReport, Station};
pub(crate) use recent::Row;
pub(crate) use update::{SavedUpdates, Updates};
