//! The axes of plots, in SVG.

use cgf_text::values::rounded;

/// A linear scale from values to pixels, with round ticks.
pub struct Axis {
    values: [f64; 2],
    pixels: [f64; 2],
    step: f64,
}

impl Axis {
    /// An axis with about six ticks, whose step is `least_step` or more.
    pub fn new([low, high]: [f64; 2], pixels: [f64; 2], least_step: f64) -> Self {
        let values = if high > low {
            [low, high]
        } else {
            [low - 1.0, low + 1.0]
        };
        let step = round_up(((values[1] - values[0]) / 6.0).max(least_step));
        Self {
            values,
            pixels,
            step,
        }
    }

    /// An axis of seconds, whose ticks are whole minutes or hours if it is long.
    pub fn of_time(seconds: [f64; 2], pixels: [f64; 2]) -> Self {
        let axis = Self::new(seconds, pixels, 1.0);
        let wanted_s = (axis.values[1] - axis.values[0]) / 6.0;
        let unit_s = [3_600.0, 60.0]
            .into_iter()
            .find(|unit_s| wanted_s > unit_s / 2.0);
        let step = unit_s.map_or(axis.step, |unit_s| unit_s * round_up(wanted_s / unit_s));
        Self { step, ..axis }
    }

    pub fn at(&self, value: f64) -> f64 {
        let ([low, high], [start, end]) = (self.values, self.pixels);
        rounded(start + (value - low) / (high - low) * (end - start), 1)
    }

    /// The distance between ticks.
    pub fn step(&self) -> f64 {
        self.step
    }

    fn ticks(&self) -> impl Iterator<Item = f64> {
        let first = (self.values[0] / self.step).ceil();
        let ticks = (0..12).map(move |nth| (first + f64::from(nth)) * self.step);
        ticks.take_while(|tick| *tick <= self.values[1])
    }

    /// Upright grid lines between two heights, each with its label below.
    pub fn columns(&self, [top, bottom]: [f64; 2], label: impl Fn(f64) -> String) -> String {
        let column = |tick| {
            let (x, label, under) = (self.at(tick), label(tick), bottom + 16.0);
            format!(
                "<path class=\"grid\" d=\"M{x} {top}V{bottom}\"/>\
                 <text class=\"tick\" x=\"{x}\" y=\"{under}\" text-anchor=\"middle\">{label}</text>"
            )
        };
        self.ticks().map(column).collect()
    }

    /// Level grid lines between two edges, each with its value on the left.
    pub fn rows(&self, [left, right]: [f64; 2]) -> String {
        let row = |tick| {
            let (y, beside) = (self.at(tick), left - 8.0);
            format!(
                "<path class=\"grid\" d=\"M{left} {y}H{right}\"/>\
                 <text class=\"tick\" x=\"{beside}\" y=\"{y}\" dy=\"4\" text-anchor=\"end\">{tick}</text>"
            )
        };
        self.ticks().map(row).collect()
    }
}

/// The least of 1, 2, 5, 10, 20 and so on, or of their tenths, that is no smaller.
fn round_up(value: f64) -> f64 {
    let unit = libm::pow(10.0, libm::log10(value).floor());
    let steps = [1.0, 2.0, 5.0].map(|factor| factor * unit);
    (steps.into_iter().find(|step| *step >= value)).unwrap_or(10.0 * unit)
}

/// A picture with a description for those who cannot see it. `content` is SVG.
pub fn plot([width, height]: [f64; 2], description: &str, content: &str) -> String {
    let description = super::escape(description);
    format!(
        "<svg class=\"plot\" viewBox=\"0 0 {width} {height}\" role=\"img\" aria-label=\"{description}\">\n{content}\n</svg>\n"
    )
}
