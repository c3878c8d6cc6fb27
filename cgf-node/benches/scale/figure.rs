//! Medians, and how they are printed.

pub const RUNS: usize = 3;

pub enum Target {
    AtMost(f64),
    AtLeast(f64),
    None,
}

pub fn quantile(values: &mut [f64], fraction: f64) -> f64 {
    values.sort_by(f64::total_cmp);
    let place = (values.len().saturating_sub(1) as f64 * fraction).round();
    values.get(place as usize).copied().unwrap_or(f64::NAN)
}

/// Prints a figure that follows from others.
pub fn show(name: &str, target: Target, figure: f64) {
    Runs(vec![figure]).show(name, target, |it| *it);
}

/// The results of several runs.
pub struct Runs<T>(pub Vec<T>);

impl<T> Runs<T> {
    pub fn of(mut run: impl FnMut() -> anyhow::Result<T>) -> anyhow::Result<Self> {
        (0..RUNS).map(|_| run()).collect::<Result<_, _>>().map(Self)
    }

    /// Prints one of their figures, and gives its median.
    pub fn show(&self, name: &str, target: Target, figure: impl Fn(&T) -> f64) -> f64 {
        let mut values: Vec<_> = self.0.iter().map(figure).collect();
        let runs = format!("{values:.2?}");
        let median = quantile(&mut values, 0.5);
        let verdict = |met| if met { "met" } else { "MISSED" };
        let target = match target {
            Target::AtMost(most) => format!("at most {most}: {}", verdict(median <= most)),
            Target::AtLeast(least) => format!("at least {least}: {}", verdict(median >= least)),
            Target::None => String::new(),
        };
        println!("  {name:<62} {median:>10.3}  {target:<22} {runs}");
        median
    }
}
