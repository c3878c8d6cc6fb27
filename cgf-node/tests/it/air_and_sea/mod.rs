//! Aircraft, missiles, radars and ships, in runs of `simulate`.

mod fights;
mod flight;
mod on_the_wire;
mod refusals;
mod ships;

use serde_json::Value;

use crate::harness::Folder;
use crate::runs::Run;

const FLAT: &str = "[terrain]\nkind = 'flat'\nsize = 300000\n";
const GRAVITY_MPS2: f64 = 9.81;

/// The table of an entity, or of a unit if `what` is a pair or a battery. Names that start with `Red` are
/// of the opposing force.
fn table(name: &str, what: &str, [x, y]: [f64; 2], heading: f64, more: &str) -> String {
    let is_unit = what.ends_with("-pair") || what.ends_with("-battery");
    let head = if is_unit {
        "[[unit]]\ntemplate"
    } else {
        "[[entity]]\ntype"
    };
    let force = if name.starts_with("Red") {
        "force = 'opposing'"
    } else {
        ""
    };
    format!(
        "{head} = '{what}'\nname = '{name}'\nat = '{x:.0},{y:.0}'\nheading = {:.3}\n{force}\n{more}\n",
        heading.rem_euclid(360.0)
    )
}

fn order(time_s: u32, command: &str) -> String {
    format!("[[order]]\ntime = '{time_s}s'\ncommand = '{command}'\n")
}

/// The point so far from another on a heading.
fn offset([x, y]: [f64; 2], heading: f64, distance_m: f64) -> [f64; 2] {
    let (sin, cos) = heading.to_radians().sin_cos();
    [x + distance_m * sin, y + distance_m * cos]
}

fn place([x, y]: [f64; 2]) -> String {
    format!("{x:.0},{y:.0}")
}

fn run(parts: &[&str], seconds: f64) -> Run {
    Run::of(&Folder::new(), &parts.concat(), seconds)
}

/// The events of a kind about the entities whose names start so.
fn events<'a>(run: &'a Run, name: &str, kind: &str) -> Vec<&'a Value> {
    let is_it = |event: &&Value| {
        event["event"] == kind
            && event["entity"]
                .as_str()
                .is_some_and(|it| it.starts_with(name))
    };
    run.events.iter().filter(is_it).collect()
}

/// The second of the first such event.
#[track_caller]
fn second(run: &Run, name: &str, kind: &str) -> usize {
    let first = events(run, name, kind)
        .first()
        .map(|event| event["time"].as_f64().unwrap() as usize);
    first.unwrap_or_else(|| panic!("{name} has no `{kind}`: {:?}", run.trouble()))
}
