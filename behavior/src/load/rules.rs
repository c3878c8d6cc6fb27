//! `[rules.NAME]`: production rules, compiled to states.

use std::sync::Arc;

use super::body::{Body, own_name, summary};
use super::document::{Checked, Node};
use super::expressions::Setting;
use super::statements::Block;
use crate::limits::RULES;
use crate::program::{Condition, Expr, Target};
use crate::spelling;
use crate::syntax::{self, Sentence, SentenceForm};

pub(super) const KEYS: &[&str] = &["rule", "fire", "every", "until"];

struct Rule<'a> {
    /// The node that holds the rule's text.
    node: &'a Node,
    /// The rule's name, if it has one.
    name: Option<String>,
    /// A rule with a higher priority is tried first.
    priority: f64,
    /// One `if`, or statements that always apply.
    sentences: Vec<Sentence>,
}

pub(super) fn build(body: &mut Body<'_>, node: &Node) -> Checked {
    let items = node.require("rule")?.items();
    if items.len() > RULES {
        return Err(node
            .spot
            .problem(format!("a rule set has at most {RULES} rules")));
    }
    let mut rules: Vec<_> = items
        .iter()
        .filter_map(|it| body.report.keep(rule(it)))
        .collect();
    rules.sort_by(|a, b| b.priority.total_cmp(&a.priority));
    body.read_until(node)?;

    let pass = body.add_state("(pass)", node.spot, Vec::new());
    let mut afterwards = Target::End;
    if let Some(every) = node.get("every") {
        let rest = body.add_state("(rest)", every.spot, vec![body.pause(every)?]);
        body.link(rest, None, Target::State(pass));
        afterwards = Target::State(rest);
    }
    let fire = node.get("fire").map(|fire| {
        let choice = spelling::find("value", fire.text()?.trim(), ["best", "all"]);
        choice.map_err(|why| fire.value_spot.problem(why))
    });
    if fire.transpose()? == Some(1) {
        let mut block = Block::default();
        for rule in &rules {
            body.extend(&mut block, &rule.sentences, rule.node, Setting::State);
        }
        body.variant.states[pass].statements = block.statements;
    } else {
        fire_best(body, &rules, pass, afterwards);
    }
    body.link(pass, None, afterwards);
    Ok(())
}

/// Compiles `fire = "best"`, with a state for each branch of each rule. While a branch runs, a
/// higher-ranked rule that becomes true takes over.
fn fire_best(body: &mut Body<'_>, rules: &[Rule<'_>], pass: usize, afterwards: Target) {
    let mut better: Vec<(Arc<Condition>, Target)> = Vec::new();
    for rule in rules {
        let outcomes = outcomes(body, rule);
        let outcomes = body.report.keep(outcomes).unwrap_or_default();
        let mut own = Vec::new();
        for (index, (condition, sentences)) in outcomes.into_iter().enumerate() {
            let mut block = Block::default();
            body.extend(&mut block, sentences, rule.node, Setting::State);
            let name = match &rule.name {
                Some(name) if index > 0 => format!("{name} (else)"),
                Some(name) => name.clone(),
                None => summary(&block.statements),
            };
            own.push((
                condition,
                body.add_state(&name, rule.node.spot, block.statements),
            ));
        }
        for (_, state) in &own {
            body.link(*state, None, afterwards);
            for (condition, target) in &better {
                body.link(*state, Some(condition), *target);
            }
            // Taking a message makes `received` false. That must not switch a rule to its `else`.
            for (condition, other) in own.iter().filter(|it| it.1 != *state) {
                if !condition.reads_messages || other < state {
                    body.link(*state, Some(condition), Target::State(*other));
                }
            }
        }
        better.extend(
            own.into_iter()
                .map(|(it, state)| (it, Target::State(state))),
        );
    }
    for (condition, target) in &better {
        body.link(pass, Some(condition), *target);
    }
}

/// A rule's branches, each with its condition: the `then`, and the `else` if there is one.
fn outcomes<'a>(
    body: &Body<'_>,
    rule: &'a Rule<'_>,
) -> Checked<Vec<(Arc<Condition>, &'a [Sentence])>> {
    let line = rule.node.value_spot.line;
    let [
        Sentence {
            span,
            form: SentenceForm::If(term, yes, no),
        },
    ] = &rule.sentences[..]
    else {
        let always = Condition {
            expr: Expr::Constant(true.into()),
            text: "true".to_owned(),
            line,
            reads_messages: false,
        };
        return Ok(vec![(always.into(), &rule.sentences)]);
    };
    let code = &rule.node.text()?[span.clone()];
    let condition = body.compiler(Setting::State).condition(term, code, line);
    let condition = condition.map_err(|it| rule.node.locate(it))?;
    let opposite = Condition {
        expr: Expr::Not(condition.expr.clone().into()),
        text: format!("not ({})", condition.text),
        ..condition
    };
    let mut outcomes = vec![(condition.into(), &yes[..])];
    outcomes.extend((!no.is_empty()).then(|| (opposite.into(), &no[..])));
    Ok(outcomes)
}

/// Reads `"if ... then ..."` or `{ name, priority, text }`.
fn rule(item: &Node) -> Checked<Rule<'_>> {
    let node = match item.text() {
        Ok(_) => item,
        Err(_) => item
            .allow(&["about", "name", "priority", "text"])
            .and_then(|()| item.require("text"))?,
    };
    let sentences = syntax::statements(node.text()?).map_err(|it| node.locate(it))?;
    if let [
        Sentence {
            form: SentenceForm::If(..),
            ..
        },
        second,
        ..,
    ] = &sentences[..]
    {
        let message =
            "this is outside the rule's `if`; put several actions in braces: { first(); second() }";
        return Err(node.spot_within(second.span.start).problem(message));
    }
    Ok(Rule {
        node,
        name: own_name(item)?,
        priority: item.get("priority").map_or(Ok(0.0), Node::number)?,
        sentences,
    })
}
