//! `metrics`: the counters in Prometheus's text format.

use super::doctor::LinkReport;
use super::health::FilePart;
use super::state::Console;
use super::status::Status;
use crate::exercise::Exercise;

/// One metric's lines. Each sample has its labels, with their braces, and its value.
fn family(name: &str, about: &str, samples: &[(&str, f64)]) -> String {
    let counts = name.ends_with("_total");
    let kind = if counts { "counter" } else { "gauge" };
    let mut text = format!("# HELP {name} {about}\n# TYPE {name} {kind}\n");
    for (labels, value) in samples {
        text += &format!("{name}{labels} {value}\n");
    }
    text
}

fn single(name: &str, about: &str, value: f64) -> String {
    family(name, about, &[("", value)])
}

impl Console {
    pub(crate) fn metrics(&self, exercise: &Exercise) -> String {
        all_families(exercise, &self.report)
    }
}

#[rustfmt::skip]
fn all_families(exercise: &Exercise, report: &LinkReport) -> String {
    let (world, status) = (&exercise.world, Status::of(exercise, 0));
    let cache = world.terrain.cache_stats();
    let version = concat!("{version=\"", env!("CARGO_PKG_VERSION"), "\"}");
    let error_m = status.dr_error_median_m.unwrap_or(f64::NAN);
    let failed = FilePart::ALL.map(|part| {
        let has_failed = report.failures.iter().any(|failure| failure.part == part);
        (format!("{{part=\"{}\"}}", <&str>::from(part)), f64::from(has_failed))
    });
    let families = [
        family("cgf_build_info", "The program's version.", &[(version, 1.0)]),
        single("cgf_uptime_seconds", "Link time, which never pauses.", world.link_now().seconds()),
        single("cgf_exercise_time_seconds", "Exercise time.", status.time),
        single("cgf_paused", "1 while exercise time stands still.", status.paused.into()),
        family("cgf_entities", "Entities simulated here, and tracked.", &[
            ("{owner=\"local\"}", status.local_entities as f64),
            ("{owner=\"remote\"}", status.remote_entities as f64),
        ]),
        single("cgf_pdus_sent_total", "PDUs sent.", status.pdus_out as f64),
        single("cgf_pdus_received_total", "Well-formed PDUs received, of any exercise.", status.pdus_in as f64),
        family("cgf_pdus_ignored_total", "PDUs that arrived and were not used.", &[
            ("{reason=\"malformed\"}", status.malformed as f64),
            ("{reason=\"other_exercise\"}", status.other_exercise as f64),
            ("{reason=\"implausible\"}", status.implausible as f64),
            ("{reason=\"stale\"}", status.stale as f64),
            ("{reason=\"tracker_full\"}", status.dropped as f64),
        ]),
        family("cgf_datagrams_dropped_total", "Datagrams that the kernel had no room for, or would not send.", &[
            ("{direction=\"in\"}", report.overflows as f64),
            ("{direction=\"out\"}", report.send_errors as f64),
        ]),
        single("cgf_tracks_started_total", "Remote entities that appeared or came back.", status.tracks_started as f64),
        single("cgf_dead_reckoning_error_meters", "The median distance from a remote fix to its prediction.", error_m),
        single("cgf_events_total", "Events.", world.events.count() as f64),
        single("cgf_lag_seconds", "How far the node is behind its clock.", report.lag.as_secs_f64()),
        single("cgf_overload_stage", "0 normally, 1 while updates are thinned, 2 while only heartbeats are sent.", status.overload.into()),
        single("cgf_skipped_seconds_total", "Real time that was not simulated, after a stop or under overload.", status.skipped),
        family("cgf_file_failed", "1 while a file cannot be written, or the terrain's is damaged.",
            &failed.each_ref().map(|(labels, value)| (labels.as_str(), *value))),
        single("cgf_terrain_cache_bytes", "The size of the cached patches.", cache.bytes as f64),
        single("cgf_terrain_patches_loaded_total", "Patches read or generated.", cache.misses as f64),
        single("cgf_terrain_patches_evicted_total", "Patches dropped to make room.", cache.evictions as f64),
        single("process_cpu_seconds_total", "User and system CPU time.", report.cpu.as_secs_f64()),
        single("process_resident_memory_bytes", "Resident memory.", report.resident_bytes as f64),
    ];
    families.concat()
}
