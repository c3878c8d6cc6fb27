//! `[script.NAME]`: tasks in sequence, in parallel and set off by events, compiled to states.
//!
//! A task's state is named by its text, so a running script keeps its place when the file changes.

use super::body::{Body, own_name, summary};
use super::document::{Checked, Node};
use super::expressions::Setting;
use crate::program::{Condition, Expr, Op, Statement, Target, Transition};

pub(super) const KEYS: &[&str] = &["sequence", "on", "repeat", "until"];

pub(super) fn build(body: &mut Body<'_>, node: &Node) -> Checked {
    let tasks = node.list("sequence");
    for (index, task) in tasks.iter().enumerate() {
        let code = match task.entries() {
            Ok(_) => task
                .allow(&["about", "name", "do", "until"])
                .and_then(|()| task.require("do"))?,
            Err(_) => task,
        };
        let statements = body.block(Some(code), Setting::State);
        let name = own_name(task)?.unwrap_or_else(|| summary(&statements));
        body.add_state(&name, task.spot, statements);
        let next = match index + 1 {
            next if next < tasks.len() => Target::State(next),
            _ if node.flag("repeat", false)? => Target::State(0),
            _ => Target::End,
        };
        let until = task
            .get("until")
            .map(|until| body.condition(until))
            .transpose()?;
        body.link(index, until.as_ref(), next);
    }
    if tasks.is_empty() {
        let line = node.spot.line;
        let never = Condition {
            expr: Expr::Constant(false.into()),
            text: "false".to_owned(),
            line,
            reads_messages: false,
        };
        let (op, text) = match (node.get("parallel"), node.get("on")) {
            (Some(_), _) => (Op::WaitForParallel, "(parallel tasks)"),
            (None, Some(_)) => (Op::WaitUntil(never), "(events)"),
            (None, None) => {
                return Err(node
                    .spot
                    .problem("a script needs `sequence`, `parallel` or `on`"));
            }
        };
        body.add_state(
            "(waiting)",
            node.spot,
            vec![Statement {
                op,
                text: text.to_owned(),
                line,
            }],
        );
    }
    body.read_until(node)?;
    for trigger in node.list("on") {
        trigger.allow(&["about", "when", "do"])?;
        let condition = Some(body.condition(trigger.require("when")?)?);
        let state = body.task(trigger.require("do")?);
        let target = body.interrupt(state, trigger.spot)?;
        body.variant
            .transitions
            .push(Transition { condition, target });
    }
    Ok(())
}
