//! A mean, and how well it is known.

use serde::Serialize;

/// Student's t for a two-sided 95% interval, from 1 degree of freedom on.
const T_95: [f64; 5] = [12.706_205, 4.302_653, 3.182_446, 2.776_445, 2.570_582];
/// The two-sided 95% point of the normal distribution.
const Z_95: f64 = 1.959_964;

/// What a sample says about its mean. A sample of one value has no spread, and an empty sample has
/// no mean.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Estimate {
    pub runs: usize,
    pub mean: Option<f64>,
    /// The sample's standard deviation.
    pub sd: Option<f64>,
    /// The ends of the mean's 95% confidence interval.
    pub low: Option<f64>,
    pub high: Option<f64>,
}

impl Estimate {
    pub fn of(values: &[f64]) -> Self {
        let (runs, count) = (values.len(), values.len() as f64);
        let mean = values.iter().sum::<f64>() / count;
        let squares = values.iter().map(|value| (value - mean).powi(2));
        let sd = (runs > 1).then(|| (squares.sum::<f64>() / (count - 1.0)).sqrt());
        let margin = sd.map(|sd| student_t(runs - 1) * sd / count.sqrt());
        Self {
            runs,
            mean: (runs > 0).then_some(significant(mean)),
            sd: sd.map(significant),
            low: margin.map(|margin| significant(mean - margin)),
            high: margin.map(|margin| significant(mean + margin)),
        }
    }
}

/// The value to six significant digits.
pub fn significant(value: f64) -> f64 {
    format!("{value:.5e}").parse().unwrap_or(value) + 0.0
}

/// Past the table, the Cornish-Fisher series in one over the degrees of freedom.
fn student_t(freedom: usize) -> f64 {
    let (z, square) = (Z_95, Z_95 * Z_95);
    let polynomial = |factors: &[f64]| z * factors.iter().fold(0.0, |sum, it| sum * square + it);
    let terms = [
        polynomial(&[79.0, 776.0, 1_482.0, -1_920.0, -945.0]) / 92_160.0,
        polynomial(&[3.0, 19.0, 17.0, -15.0]) / 384.0,
        polynomial(&[5.0, 16.0, 3.0]) / 96.0,
        polynomial(&[1.0, 1.0]) / 4.0,
    ];
    let series = || {
        z + terms
            .iter()
            .fold(0.0, |sum, it| (sum + it) / freedom as f64)
    };
    T_95.get(freedom - 1).copied().unwrap_or_else(series)
}

#[cfg(test)]
mod tests {
    #[test]
    fn t_agrees_with_the_printed_tables() {
        for (freedom, t) in [
            (1, 12.706),
            (5, 2.571),
            (6, 2.447),
            (10, 2.228),
            (29, 2.045),
            (120, 1.980),
        ] {
            assert!((super::student_t(freedom) - t).abs() < 6e-4, "{freedom}");
        }
    }
}
