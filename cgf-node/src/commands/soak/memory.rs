//! Whether resident memory keeps growing.

/// The most readings that are kept; past that, neighbours are merged.
const READINGS_MAX: usize = 1024;
/// A generous cost for a track: in the node, and in the soak's own records.
const TRACK_MIB: f64 = 2.0 / 1024.0;

/// Readings of memory at even intervals. Growth that is explained by the peak number of tracks does
/// not count.
#[derive(Default)]
pub struct Memory {
    /// Each reading as it was taken, and with the tracks' memory subtracted.
    readings_mib: Vec<(f64, f64)>,
    /// How many times the readings have been merged.
    halvings: u32,
    offered: u64,
    tracks_max: u64,
}

impl Memory {
    pub fn add(&mut self, resident_mib: f64, tracks: u64) {
        self.tracks_max = self.tracks_max.max(tracks);
        if self.offered.is_multiple_of(1 << self.halvings) {
            self.readings_mib.push((
                resident_mib,
                resident_mib - self.tracks_max as f64 * TRACK_MIB,
            ));
        }
        self.offered += 1;
        if self.readings_mib.len() == READINGS_MAX {
            self.readings_mib = self.readings_mib.iter().copied().step_by(2).collect();
            self.halvings += 1;
        }
    }

    /// The highest reading in each quarter of the run.
    pub fn quarters_mib(&self) -> [f64; 4] {
        let count = self.readings_mib.len();
        [0, 1, 2, 3].map(|quarter| {
            let readings = &self.readings_mib[count * quarter / 4..count * (quarter + 1) / 4];
            readings
                .iter()
                .map(|&(whole_mib, _)| whole_mib)
                .fold(0.0, f64::max)
        })
    }

    /// How far memory rose after the first quarter of the run, if it rose in both the middle half
    /// and the last quarter. Warming up is forgiven, and so is a single step.
    pub fn steady_growth_mib(&self) -> f64 {
        let count = self.readings_mib.len();
        let peak = |range: std::ops::Range<usize>| {
            self.readings_mib[range]
                .iter()
                .map(|&(_, without_tracks_mib)| without_tracks_mib)
                .reduce(f64::max)
        };
        match [0..count / 4, count / 4..count * 3 / 4, count * 3 / 4..count].map(peak) {
            [Some(early), Some(middle), Some(late)]
                if (middle - early).min(late - middle) > (late - early) / 20.0 =>
            {
                late - early
            }
            _ => 0.0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn growth(reading: impl Fn(f64) -> (f64, u64)) -> f64 {
        let mut memory = Memory::default();
        for (resident_mib, tracks) in (0..5000).map(|step| reading(f64::from(step) / 5000.0)) {
            memory.add(resident_mib, tracks);
        }
        memory.steady_growth_mib()
    }

    #[test]
    fn only_a_leak_counts() {
        assert!((growth(|time| (10.0 + 100.0 * time, 5)) - 75.0).abs() < 1.0);
        assert_eq!(growth(|time| (10.0 + 100.0 * time.min(0.2), 5)), 0.0);
        assert_eq!(
            growth(|time| (if time < 0.5 { 10.0 } else { 90.0 }, 5)),
            0.0
        );
        assert_eq!(
            growth(|time| (10.0 + 100.0 * time, (1e5 * time) as u64)),
            0.0
        );
    }
}
