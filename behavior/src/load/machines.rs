//! `[machine.NAME]`: states and transitions, as they are written.

use super::body::Body;
use super::document::{Checked, Node};
use super::expressions::Setting;
use crate::program::{Target, Transition};
use crate::spelling;

pub(super) const KEYS: &[&str] = &["start", "state", "next"];

pub(super) fn build(body: &mut Body<'_>, node: &Node) -> Checked {
    let states = node.section("state")?;
    if states.is_empty() {
        return Err(node
            .spot
            .problem("a machine needs at least one state, such as [machine.NAME.state.first]"));
    }
    let mut names = Vec::new();
    for state in states {
        if state.name()? == "end" {
            return Err(state
                .spot
                .problem("`end` cannot name a state: `to = \"end\"` ends the behaviour"));
        }
        body.report
            .keep(state.allow(&["about", "do", "next", "at"]));
        let statements = body.block(state.get("do"), Setting::State);
        body.add_state(&state.key, state.spot, statements);
        names.push(state.key.as_str());
    }
    if let Some(start) = node.get("start") {
        body.variant.start = find(start, &names)?;
    }
    for item in node.list("next") {
        let transition = item
            .require("when")
            .and_then(|_| transition(body, item, &names));
        body.variant
            .transitions
            .extend(body.report.keep(transition));
    }
    for (index, state) in states.iter().enumerate() {
        for item in state.list("next") {
            let transition = transition(body, item, &names);
            body.variant.states[index]
                .transitions
                .extend(body.report.keep(transition));
        }
    }
    Ok(())
}

/// Reads `"state"`, `{ when, to }`, or an interrupt with `to` or `do`.
fn transition(body: &mut Body<'_>, node: &Node, names: &[&str]) -> Checked<Transition> {
    if node.text().is_ok() {
        return Ok(Transition {
            condition: None,
            target: target(node, names)?,
        });
    }
    node.allow(&["about", "when", "to", "do", "interrupt"])?;
    let condition = node
        .get("when")
        .map(|when| body.condition(when))
        .transpose()?;
    let target = match (
        node.flag("interrupt", false)?,
        node.get("to"),
        node.get("do"),
    ) {
        (false, _, None) => target(node.require("to")?, names)?,
        (false, _, Some(task)) => {
            return Err(task.spot.problem(
                "only an interrupt has `do`; add `interrupt = true`, or move this to a state",
            ));
        }
        (true, ..) if condition.is_none() => {
            return Err(node.spot.problem("an interrupt needs `when`"));
        }
        (true, Some(to), None) => {
            // `to` may name a behaviour, unless a state has that name.
            let name = to.text()?.trim().to_lowercase();
            let is_call = !names.contains(&name.as_str()) && body.library.behavior(&name).is_ok();
            let state = if is_call {
                body.task(to)
            } else {
                find(to, names)?
            };
            body.interrupt(state, node.spot)?
        }
        (true, None, Some(task)) => {
            let state = body.task(task);
            body.interrupt(state, node.spot)?
        }
        (true, ..) => return Err(node.spot.problem("an interrupt needs either `to` or `do`")),
    };
    Ok(Transition { condition, target })
}

fn target(node: &Node, names: &[&str]) -> Checked<Target> {
    let index = find(node, &[names, &["end"]].concat())?;
    Ok(if index == names.len() {
        Target::End
    } else {
        Target::State(index)
    })
}

fn find(node: &Node, names: &[&str]) -> Checked<usize> {
    let found = spelling::find("state", node.text()?.trim(), names.iter().copied());
    found.map_err(|why| node.spot_within(0).problem(why))
}
