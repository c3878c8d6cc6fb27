//! The state of the node and of its network.

use serde::Serialize;

use crate::console::command::{Command, Spec};
use crate::console::doctor::{doctor, peers};
use crate::console::parser::nothing;

#[derive(Serialize)]
struct Metrics {
    prometheus: String,
}

#[rustfmt::skip]
pub(super) fn commands() -> Vec<Command> {
    vec![
        Spec::new("status", "Show the time and the counters")
            .reads_report()
            .steps(nothing, |call, ()| Ok(call.console.status(call.exercise))),
        Spec::new("metrics", "Show the counters as Prometheus reads them")
            .reads_report()
            .steps(nothing, |call, ()| Ok(Metrics { prometheus: call.console.metrics(call.exercise) })),
        Spec::new("peers", "Show who is sending")
            .steps(nothing, |call, ()| Ok(peers(call.exercise))),
        Spec::new("doctor", "Show what we send, where to, and what looks wrong")
            .reads_report()
            .steps(nothing, |call, ()| Ok(doctor(call.exercise, &call.console.report))),
    ]
}
