//! Medians and percentiles of any number of values, in fixed memory.

use std::collections::BTreeMap;

/// Each bucket is this much wider than the one below, so a result is within 0.5%.
const GROWTH: f64 = 1.01;
/// Values outside this range share its first or last bucket.
const RANGE: [f64; 2] = [1e-9, 1e12];

#[derive(Default)]
pub struct Quantiles {
    buckets: BTreeMap<i32, u64>,
    count: u64,
    greatest: f64,
}

impl Quantiles {
    pub fn add(&mut self, value: f64) {
        let value = if value.is_nan() {
            RANGE[1]
        } else {
            value.clamp(RANGE[0], RANGE[1])
        };
        *self
            .buckets
            .entry(value.log(GROWTH).round() as i32)
            .or_default() += 1;
        self.count += 1;
        self.greatest = self.greatest.max(value);
    }

    /// The value that `share` of them are at or below; `None` if there are none.
    pub fn at(&self, share: f64) -> Option<f64> {
        let (rank, mut below) = ((share * self.count as f64).ceil() as u64, 0);
        let (&bucket, _) = self.buckets.iter().find(|&(_, count)| {
            below += count;
            below >= rank
        })?;
        Some(if rank == self.count {
            self.greatest
        } else {
            GROWTH.powi(bucket).min(self.greatest)
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_thousand_even_steps() {
        let mut values = Quantiles::default();
        assert_eq!(values.at(0.5), None);
        (1..=1000).for_each(|step| values.add(step.into()));
        assert!((values.at(0.5).unwrap() - 500.0).abs() <= 2.5);
        assert!((values.at(0.99).unwrap() - 990.0).abs() <= 5.0);
        assert_eq!(values.at(1.0), Some(1000.0));
    }
}
