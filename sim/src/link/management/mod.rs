//! Simulation management: the requests of an exercise manager, our answers, and our own requests.

mod answer;
mod datums;
mod ledger;
mod request;

pub(crate) use answer::send_freeze;
pub(crate) use ledger::Management;
pub(crate) use request::{Ask, Request};
