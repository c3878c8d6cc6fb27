//! `[inference.NAME]`: evidence, and rules with certainty factors.

use super::declarations::{code_of, declaration};
use super::document::{Checked, Node};
use super::expressions::{Compiled, Compiler, Setting};
use crate::program::{Implication, Inference, Library, Premise};
use crate::spelling;
use crate::syntax::{self, Form, Mistake, Operator, Term};
use crate::value::Type;

pub(super) fn inference(node: &Node, library: &Library) -> Checked<Inference> {
    node.allow(&["about", "params", "evidence", "rules"])?;
    let mut inference = Inference {
        name: node.key.clone(),
        ..Inference::default()
    };
    for entry in node.section("params")? {
        let parameter = declaration(entry, library, &[])?;
        if parameter.default.is_some() || parameter.range.is_some() {
            return Err(entry.must_be("only a type, in an inference"));
        }
        inference.slots.push(parameter.slot());
        inference.inputs.push(parameter.input);
    }
    for entry in node.section("evidence")? {
        let mut compiler = Compiler::at(node, library, &inference.slots, Setting::Evidence);
        let compiled = syntax::expression(&code_of(entry)?).and_then(|term| compiler.term(&term));
        let (expr, Type::Boolean | Type::Number) = compiled.map_err(|it| entry.locate(it))? else {
            return Err(entry.must_be("a condition, or a certainty from -1 to 1"));
        };
        inference.facts.push(entry.name()?.to_owned());
        inference.evidence.push(expr);
    }

    let mut parsed = Vec::new();
    for item in node.require("rules")?.items() {
        let (premise, name, factor) =
            syntax::implication(item.text()?).map_err(|it| item.locate(it))?;
        let known = inference.facts.iter().position(|fact| *fact == name);
        if known.is_some_and(|fact| fact < inference.evidence.len()) {
            return Err(item
                .spot
                .problem(format!("`{name}` is evidence, so no rule can conclude it")));
        }
        parsed.push((
            item,
            premise,
            known.unwrap_or(inference.facts.len()),
            factor,
        ));
        inference.facts.extend(known.is_none().then_some(name));
    }
    let mut rules = Vec::new();
    for (item, term, conclusion, factor) in parsed {
        let premise = premise(&term, &inference.facts).map_err(|it| item.locate(it))?;
        let text = spelling::one_line(item.text()?);
        rules.push((
            item,
            premise.facts(),
            Implication {
                premise,
                conclusion,
                factor,
                text,
            },
        ));
    }

    // A rule can be placed next when no unplaced rule concludes one of its premises.
    let mut pending = vec![0_usize; inference.facts.len()];
    rules
        .iter()
        .for_each(|rule| pending[rule.2.conclusion] += 1);
    while let Some(ready) = rules
        .iter()
        .position(|rule| rule.1.iter().all(|it| pending[*it] == 0))
    {
        let (_, _, rule) = rules.remove(ready);
        pending[rule.conclusion] -= 1;
        inference.rules.push(rule);
    }
    match rules.first() {
        Some(rule) => Err(rule
            .0
            .spot
            .problem("this rule rests on conclusions that rest on each other")),
        None => Ok(inference),
    }
}

fn premise(term: &Term, facts: &[String]) -> Compiled<Premise> {
    let both = |pair: &[Term; 2]| {
        Ok(Box::new([
            premise(&pair[0], facts)?,
            premise(&pair[1], facts)?,
        ]))
    };
    match &term.form {
        Form::Name(name) => spelling::find("fact", name, facts.iter().map(String::as_str))
            .map(Premise::Fact)
            .map_err(|why| Mistake::new(term.at, why)),
        Form::Not(inner) => Ok(Premise::Not(premise(inner, facts)?.into())),
        Form::Binary(Operator::And, pair) => both(pair).map(Premise::And),
        Form::Binary(Operator::Or, pair) => both(pair).map(Premise::Or),
        _ => {
            let message =
                "a premise joins facts with `and`, `or` and `not`; name this under `evidence`";
            Err(Mistake::new(term.at, message))
        }
    }
}
