//! Tasks as a behaviour file: a script for each, which waits for its turn and calls a mission.

use std::cmp::Reverse;
use std::collections::{BTreeSet, HashMap};
use std::fmt::Write;
use std::time::Duration;

use cgf_terrain::{Geodetic, Position};
use toml::Value;

use super::model::{Link, Task, Verb};

/// The most points of a task, as many as a route can have.
pub const POINTS_MAX: usize = 64;

/// Around a text of several lines.
const QUOTES: &str = "\"\"\"";

/// What the script of a task is called.
pub fn script_name(index: usize, task: &Task) -> String {
    let words = task.origin.name.split(|c: char| !c.is_ascii_alphanumeric());
    let name: String = words
        .filter(|it| !it.is_empty())
        .map(|word| format!("_{word}"))
        .collect();
    format!("task{}{name:.40}", index + 1)
}

/// The file, with the tasks whose indices are in `order`.
pub fn file(tasks: &[Task], order: &[usize]) -> String {
    let mut text =
        "# The tasks of the orders. The scenario gives each unit its tasks in turn.\nversion = 1\n"
            .to_owned();
    let links = order.iter().flat_map(|index| &tasks[*index].links);
    let flags: BTreeSet<_> = links.map(|link| flag(link.task, link.is_end)).collect();
    if !flags.is_empty() {
        text += "\n[blackboard.tasks]\n";
        flags
            .iter()
            .for_each(|flag| _ = writeln!(text, "{flag} = false"));
    }
    let mut last_places = HashMap::new();
    for &index in order {
        let task = &tasks[index];
        let [started, ended] = [false, true].map(|is_end| {
            let flag = flag(index, is_end);
            flags
                .contains(&flag)
                .then(|| format!("tasks.{flag} = true"))
        });
        let goal = task.points.last().filter(|_| {
            matches!(
                task.verb,
                Verb::Move | Verb::Attack | Verb::Defend | Verb::Occupy | Verb::Withdraw
            )
        });
        let is_there = last_places.insert(task.performer, goal).flatten() == task.points.last();
        let weapons = task.roe.map(|rule| format!("weapons({rule})"));
        let steps = waiting(task)
            .into_iter()
            .chain(started)
            .chain(weapons)
            .chain(calls(task, is_there))
            .chain(ended.clone());
        let about = format!(
            "{}, from {}:{}",
            task.origin.name, task.origin.file, task.origin.line
        );
        let _ = writeln!(
            text,
            "\n[script.{}]\nabout = {}\nsequence = {QUOTES}",
            script_name(index, task),
            Value::from(about)
        );
        steps.for_each(|step| _ = writeln!(text, "  {step}"));
        let _ = writeln!(text, "{QUOTES}");
        // A task that fails has ended too.
        ended
            .iter()
            .for_each(|ended| _ = writeln!(text, "catch = \"{ended}\""));
    }
    text
}

fn flag(index: usize, is_end: bool) -> String {
    format!(
        "task{}_{}",
        index + 1,
        if is_end { "ended" } else { "started" }
    )
}

fn seconds(duration: Duration) -> String {
    format!("{:.3}", duration.as_secs_f64())
        .trim_end_matches('0')
        .trim_end_matches('.')
        .to_owned()
        + "s"
}

/// The statements that hold a task back until its time. Meanwhile the unit does not open fire.
fn waiting(task: &Task) -> Vec<String> {
    let (mut steps, mut links) = (Vec::new(), task.links.clone());
    // Of two links to one moment, the longer delay counts. Delays run while the other links wait.
    links.sort_by_key(|link| (link.task, link.is_end, Reverse(link.delay)));
    links.dedup_by_key(|link| (link.task, link.is_end));
    links.sort_by_key(|link| Reverse(link.delay));
    for Link {
        task,
        is_end,
        delay,
    } in links
    {
        steps.push(format!("wait_until(tasks.{})", flag(task, is_end)));
        steps.extend((!delay.is_zero()).then(|| format!("wait({})", seconds(delay))));
    }
    let start = task.start.filter(|start| !start.is_zero());
    steps.extend(start.map(|start| format!("wait_until(time() >= {})", seconds(start))));
    if !steps.is_empty() {
        steps.insert(
            0,
            format!(
                "weapons({})",
                task.roe.filter(|it| *it == "hold").unwrap_or("return")
            ),
        );
    }
    steps
}

/// The statements that carry a task out. `is_there` if the task before ended at this one's goal.
fn calls(task: &Task, is_there: bool) -> Vec<String> {
    let place = |point: &Geodetic| format!("place('{:.6}')", Position::Geographic(*point));
    let path = |points: &[Geodetic]| {
        format!(
            "[{}]",
            points.iter().map(place).collect::<Vec<_>>().join(", ")
        )
    };
    let (goal, way) = match task.points.split_last() {
        Some((goal, way)) => (place(goal), way),
        None => ("here()".into(), &[][..]),
    };
    let via = match way {
        [] => String::new(),
        _ => format!(", via = {}", path(way)),
    };
    let timed = |key: &str| {
        task.duration
            .map(|it| format!(", {key} = {}", seconds(it)))
            .unwrap_or_default()
    };
    let pause = task.duration.map(|it| format!("wait({})", seconds(it)));
    let mission = match task.verb {
        Verb::Move => return vec![format!("move({goal}{via})")],
        Verb::Attack => return vec![format!("attack({goal}{via})")],
        Verb::Screen => {
            return vec![format!(
                "screen({}{})",
                path(&task.points),
                timed("time_limit")
            )];
        }
        Verb::Patrol => return vec![format!("patrol({})", path(&task.points))],
        Verb::Hold => return vec![pause.unwrap_or("wait(1s)".into())],
        Verb::Defend => format!("defend({goal}{})", timed("time_limit")),
        Verb::Occupy => format!(
            "occupy({goal}){}",
            pause.map(|it| format!("; {it}")).unwrap_or_default()
        ),
        Verb::Recon => format!("recon({goal}{})", timed("watch")),
        Verb::Withdraw => format!("withdraw({goal})"),
        Verb::Ambush => format!(
            "ambush([{goal} - (300, 300), {goal} + (300, 300)]{})",
            timed("patience")
        ),
        Verb::Support => format!("support({goal})"),
    };
    // These missions take no route, so the unit first moves to the route's last point.
    let approach = way.split_last().filter(|_| !is_there);
    let approach =
        approach.map(|(last, way)| format!("lead({}, via = {})", place(last), path(way)));
    approach.into_iter().chain([mission]).collect()
}
