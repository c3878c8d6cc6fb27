//! How fast a queue of sliced work is served.

/// The slices of work that each simulated millisecond gets. A long queue is served faster, so that the
/// units of a large exercise do not wait for minutes.
pub(crate) fn slices_per_ms(waiting: usize) -> u32 {
    (1 + waiting / 32).min(4) as u32
}
