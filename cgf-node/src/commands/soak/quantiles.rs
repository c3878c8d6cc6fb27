//! Medians and percentiles of any number of values, in fixed memory.

use cgf_text::histogram::{Histogram, Scale};

/// The smallest and the largest value that is told apart from its neighbours.
const RANGE: [f64; 2] = [1e-9, 1e12];
/// Bins that cover that range, and give a result to 0.5%.
const SCALE: Scale = Scale {
    unit: 1.0,
    growth: 1.01,
    first_bin: -2_083,
    last_bin: 2_777,
};

/// A histogram that also knows its greatest value exactly.
#[derive(Default)]
pub struct Quantiles {
    histogram: Histogram,
    greatest: f64,
}

impl Quantiles {
    pub fn add(&mut self, value: f64) {
        let value = if value.is_nan() {
            RANGE[1]
        } else {
            value.clamp(RANGE[0], RANGE[1])
        };
        self.histogram.add(SCALE, value);
        self.greatest = self.greatest.max(value);
    }

    /// The value that `share` of the values are at or below, or `None` if there are no values.
    pub fn at(&self, share: f64) -> Option<f64> {
        let estimate = self.histogram.quantile(SCALE, share)?;
        let count = self.histogram.count() as f64;
        Some(if (share * count).ceil() == count {
            self.greatest
        } else {
            estimate.min(self.greatest)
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
