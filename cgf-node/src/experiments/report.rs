//! A batch as a page with plots.

use std::collections::HashSet;

use super::comparison::{Comparison, verdict};
use super::results::{Results, Run, sample};
use super::statistics::{Estimate, significant};
use crate::report::{Axis, escape, page, plot, table};

/// The most sets of values on the page, and the most runs of each that are drawn as dots.
const GROUPS_MAX: usize = 50;
const DOTS_MAX: usize = 300;
const ROW_PIXELS: f64 = 30.0;
const TOP: f64 = 22.0;
/// The left and right edges of the plots of a measure, and of its differences.
const LEFT_PLOT: [f64; 2] = [70.0, 490.0];
const RIGHT_PLOT: [f64; 2] = [550.0, 930.0];

/// The page for the measures that are `shown`. The runs must be sorted.
pub fn write(
    title: &str,
    results: &Results,
    comparison: Option<&Comparison>,
    shown: &HashSet<&str>,
) -> String {
    let groups: Vec<_> = results.groups().take(GROUPS_MAX).collect();
    let describe = |(number, group): (usize, &&[Run])| {
        let values = results.keys.iter().zip(&group[0].values);
        let values: Vec<_> = values
            .map(|(key, value)| escape(&format!("{key} = {value}")))
            .collect();
        let is_baseline = comparison.is_some_and(|it| it.baseline[0].values == group[0].values);
        let role = if is_baseline { "<b>baseline</b>" } else { "" };
        vec![
            number.to_string(),
            values.join("<br>"),
            group.len().to_string(),
            role.to_owned(),
        ]
    };
    let mut body = format!(
        "<h2>Courses of action</h2>\n{}\
         <p class=\"dim\">In the plots, a pale dot is one run, a diamond is a mean, and a bar is the mean's 95% \
         confidence interval. A difference is taken between runs with the same seed. Its verdict is <b>higher</b> \
         or <b>lower</b> only if its whole interval is on one side of 0. By chance, about one such verdict comes \
         for every twenty differences that are not real.</p>\n",
        table(
            &["No.", "Values", ">Runs", ""],
            (1..).zip(&groups).map(describe)
        )
    );
    if results.groups().count() > GROUPS_MAX {
        body += &format!(
            "<p class=\"alert\">Only the first {GROUPS_MAX} sets of values are shown.</p>\n"
        );
    }
    for (index, name) in results.measures.iter().enumerate() {
        let row = |group: &&[Run]| Row {
            values: sample(group, index),
            estimate: Estimate::of(&sample(group, index)),
            difference: comparison.and_then(|it| it.difference(group, index)),
        };
        let rows: Vec<_> = groups.iter().map(row).collect();
        let mut values = rows.iter().flat_map(|row| &row.values);
        let constant = values
            .next()
            .filter(|first| values.all(|value| value == *first));
        let section = match constant {
            _ if !shown.contains(name.as_str()) => continue,
            Some(value) => format!("<p>It is {} in every run.</p>\n", significant(*value)),
            None => plots(name, &rows) + &figures(&rows),
        };
        body += &format!("<h2>{}</h2>\n{section}", escape(name));
    }
    let subtitle = format!(
        "Runs: {}. Sets of values: {}.",
        results.runs.len(),
        results.groups().count()
    );
    page(&format!("Batch: {title}"), &subtitle, &body)
}

/// One measure with one set of values.
struct Row {
    values: Vec<f64>,
    estimate: Estimate,
    difference: Option<Estimate>,
}

fn figures(rows: &[Row]) -> String {
    let number = |value: Option<f64>| value.map_or(String::new(), four_digits);
    let cells = |estimate: &Estimate| {
        let interval = estimate
            .low
            .map(|_| format!("{} to {}", number(estimate.low), number(estimate.high)));
        [number(estimate.mean), interval.unwrap_or_default()]
    };
    let row = |(nth, row): (usize, &Row)| {
        let mut line = [
            &[nth.to_string()][..],
            &cells(&row.estimate),
            &[number(row.estimate.sd)],
        ]
        .concat();
        line.extend(row.difference.as_ref().map(cells).unwrap_or_default());
        line.push(match row.difference.as_ref().map(verdict) {
            Some(word @ ("higher" | "lower")) => format!("<b>{word}</b>"),
            word => word.unwrap_or_default().to_owned(),
        });
        line
    };
    let headings = [
        "No.",
        ">Mean",
        ">95% interval",
        ">SD",
        ">Difference",
        ">95% interval",
        "Verdict",
    ];
    let is_compared = rows.iter().any(|row| row.difference.is_some());
    table(
        &headings[..if is_compared { 7 } else { 4 }],
        (1..).zip(rows).map(row),
    )
}

fn four_digits(value: f64) -> String {
    (format!("{value:.3e}").parse().unwrap_or(value) + 0.0).to_string()
}

/// An axis that holds some values, with a little room at its ends.
fn axis(values: impl Iterator<Item = f64> + Clone, pixels: [f64; 2]) -> Axis {
    let [low, high] = [f64::min, f64::max].map(|pick| values.clone().reduce(pick).unwrap_or(0.0));
    let room = (high - low) / 25.0;
    Axis::new([low - room, high + room], pixels, 0.0)
}

fn ends(estimate: &Estimate) -> impl Iterator<Item = f64> + Clone + use<> {
    [estimate.low, estimate.mean, estimate.high]
        .into_iter()
        .flatten()
}

fn plots(name: &str, rows: &[Row]) -> String {
    let bottom = TOP + ROW_PIXELS * rows.len() as f64;
    let all = rows
        .iter()
        .flat_map(|row| row.values.iter().copied().chain(ends(&row.estimate)));
    let differences = rows.iter().flat_map(|row| &row.difference).flat_map(ends);
    let is_compared = differences.clone().next().is_some();
    let (left, right) = (
        axis(all, LEFT_PLOT),
        axis(differences.chain([0.0]), RIGHT_PLOT),
    );
    let frame = |axis: &Axis, [x, _]: [f64; 2], title| {
        let title = format!("<text class=\"tick\" x=\"{x}\" y=\"12\">{title}</text>");
        title + &axis.columns([TOP, bottom], |tick| significant(tick).to_string())
    };
    let mut content = frame(&left, LEFT_PLOT, "Each run, and the mean");
    if is_compared {
        content += &frame(&right, RIGHT_PLOT, "Difference from the baseline");
        content += &format!(
            "<path class=\"line\" d=\"M{} {TOP}V{bottom}\"/>",
            right.at(0.0)
        );
    }
    for (nth, row) in (1..).zip(rows) {
        let y = TOP + ROW_PIXELS * (f64::from(nth) - 0.5);
        content += &format!("\n<text x=\"0\" y=\"{y}\" dy=\"4\">No. {nth}</text>");
        for (run, value) in row.values.iter().take(DOTS_MAX).enumerate() {
            // Runs with one value are spread up and down, so that each shows.
            let (x, y) = (left.at(*value), y + (run * 7 % 19) as f64 - 9.0);
            content += &format!(
                "<circle class=\"dot friendly\" opacity=\"0.25\" cx=\"{x}\" cy=\"{y}\" r=\"2.5\"/>"
            );
        }
        content += &interval(&left, &row.estimate, y);
        content.extend(row.difference.iter().map(|it| interval(&right, it, y)));
    }
    plot(
        [960.0, bottom + 26.0],
        &format!("{name} for each course of action"),
        &content,
    )
}

fn interval(axis: &Axis, estimate: &Estimate, y: f64) -> String {
    let bar = (estimate.low.zip(estimate.high)).map(|(low, high)| {
        let [left, right] = [low, high].map(|end| axis.at(end));
        format!("<path class=\"line\" stroke-width=\"2\" d=\"M{left} {y}H{right}\"/>")
    });
    let diamond = |mean| {
        format!(
            "<path class=\"dot\" d=\"M{} {y}m0-6l6 6-6 6-6-6z\"/>",
            axis.at(mean)
        )
    };
    bar.into_iter().chain(estimate.mean.map(diamond)).collect()
}
