//! `[plans.NAME]`, compiled to states. Each plan repeats its step until its end condition is true.

use super::body::Body;
use super::document::{Checked, Node};
use super::expressions::Setting;
use super::statements::jump;
use crate::program::{Expr, Op, Statement, Target};

pub(super) const KEYS: &[&str] = &["plan", "otherwise", "every", "until"];

pub(super) fn build(body: &mut Body<'_>, node: &Node) -> Checked {
    let pause = match node.get("every") {
        Some(every) => body.pause(every)?,
        None => Statement {
            op: Op::Wait(Expr::Constant(1.0.into())),
            text: "(pause)".to_owned(),
            line: node.spot.line,
        },
    };
    let repeated = |body: &mut Body<'_>, step: &Node| {
        let mut statements = body.block(Some(step), Setting::State);
        statements.extend([pause.clone(), jump(pause.line)]);
        statements
    };
    body.read_until(node)?;
    let choosing = body.add_state("(no plan)", node.spot, Vec::new());
    let rest = body.add_state("(rest)", node.spot, vec![pause.clone()]);
    body.link(rest, None, Target::State(choosing));
    let mut idle = vec![choosing];
    if let Some(otherwise) = node.get("otherwise") {
        let statements = repeated(body, otherwise);
        idle.push(body.add_state("(otherwise)", otherwise.spot, statements));
    }
    for plan in node.require("plan")?.entries()? {
        plan.allow(&["about", "when", "step", "until"])?;
        let statements = repeated(body, plan.require("step")?);
        let state = body.add_state(plan.name()?, plan.spot, statements);
        let (when, until) = (
            body.condition(plan.require("when")?)?,
            body.condition(plan.require("until")?)?,
        );
        for &from in &idle {
            body.link(from, Some(&when), Target::State(state));
        }
        body.link(state, Some(&until), Target::State(rest));
    }
    if let [_, otherwise] = idle[..] {
        body.link(choosing, None, Target::State(otherwise));
    }
    Ok(())
}
