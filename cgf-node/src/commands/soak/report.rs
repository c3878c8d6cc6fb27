//! A soak's verdict.

use std::fmt;

use serde::Serialize;

#[derive(Default, Serialize)]
pub struct Report {
    pub passed: bool,
    /// Why not, a sentence for each cause.
    pub failures: Vec<String>,
    pub datagrams_sent: u64,
    pub pdus_sent: u64,
    pub pdus_received: u64,
    /// Datagrams that did not reach the node, or Entity States that a relay did not return.
    pub lost: u64,
    /// What the receiving end could not read.
    pub malformed: u64,
    pub entities_seen: u64,
    /// The distance from each fix to the one before it, extrapolated, for moving entities.
    pub dr_error_median_m: Option<f64>,
    pub rss_peak_mib: f64,
    #[serde(flatten)]
    pub node: Option<NodeFigures>,
    #[serde(flatten)]
    pub relay: Option<RelayFigures>,
}

#[derive(Serialize)]
pub struct NodeFigures {
    /// The tracks that the node had when the capture ended.
    pub remote_entities: u64,
    /// PDUs of other exercises, which the node received and ignored.
    pub other_exercise: u64,
    /// The seconds that passed on the node's clock.
    pub simulated: f64,
    /// The most resident memory in each quarter of the run.
    pub rss_quarters_mib: [f64; 4],
    /// The most that the node's loop was behind its clock.
    pub stall_max_ms: f64,
}

#[derive(Serialize)]
pub struct RelayFigures {
    pub states_sent: u64,
    /// States that came back beyond those sent: duplicates, or the relay's own extrapolations.
    pub states_added: u64,
    pub latency_median_ms: Option<f64>,
    pub latency_p99_ms: Option<f64>,
    pub position_error_max_m: Option<f64>,
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let shown = |value: Option<f64>, unit: &str| {
            value.map_or("none".into(), |value| format!("{value:.3} {unit}"))
        };
        writeln!(
            f,
            "sent            {} PDUs in {} datagrams",
            self.pdus_sent, self.datagrams_sent
        )?;
        writeln!(
            f,
            "received        {} PDUs, and {} malformed",
            self.pdus_received, self.malformed
        )?;
        writeln!(f, "lost            {}", self.lost)?;
        writeln!(f, "entities        {}", self.entities_seen)?;
        writeln!(
            f,
            "dead reckoning  median error {}",
            shown(self.dr_error_median_m, "m")
        )?;
        if let Some(node) = &self.node {
            if node.other_exercise > 0 {
                writeln!(
                    f,
                    "ignored         {} PDUs of other exercises",
                    node.other_exercise
                )?;
            }
            writeln!(f, "tracks at end   {}", node.remote_entities)?;
            writeln!(f, "longest stall   {:.0} ms", node.stall_max_ms)?;
            writeln!(f, "peak memory     {:.1} MiB", self.rss_peak_mib)?;
        }
        if let Some(relay) = &self.relay {
            let [median, p99] =
                [relay.latency_median_ms, relay.latency_p99_ms].map(|value| shown(value, "ms"));
            writeln!(f, "latency         median {median}, 99th percentile {p99}")?;
            writeln!(
                f,
                "position error  at most {}",
                shown(relay.position_error_max_m, "m")
            )?;
        }
        f.write_str(if self.passed { "passed" } else { "FAILED" })
    }
}
