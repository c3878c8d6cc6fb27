//! The memory and processor time that this process has used.

use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

/// A line of `/proc/self/status` that is a size, such as `VmHWM`.
pub fn status_mib(name: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let kib = |line: &str| {
        line.strip_prefix(name)?
            .trim_matches([':', '\t', ' ', 'k', 'B'])
            .parse::<f64>()
            .ok()
    };
    status.lines().find_map(kib).unwrap_or(0.0) / 1024.0
}

/// The processor time that the calling thread has used.
pub fn thread_cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ThreadCPUTime)).unwrap_or_default()
}

/// The processor time that the whole process has used.
pub fn cpu_time() -> Duration {
    Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap_or_default()
}
