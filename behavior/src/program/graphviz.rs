//! A behaviour as a Graphviz graph.

use std::fmt::Write;

use super::behavior::{Target, Transition, Variant};
use super::code::{Op, Statement};
use super::library::Library;
use crate::fault::Fault;

impl Library {
    /// The behaviour in the DOT language, with a cluster for each variant. Interrupts are dashed,
    /// and parallel tasks dotted.
    pub fn graphviz(&self, behavior: &str) -> Result<String, Fault> {
        let behavior = self.behavior(behavior)?;
        let mut dot = format!("digraph \"{}\" {{\n", behavior.name);
        dot.push_str("  node [shape=box, style=rounded];\n");
        for (number, &variant) in behavior.variants.iter().enumerate() {
            let variant = &self.variants[variant];
            let mut title = self.title(variant);
            if !variant.name.is_empty() {
                title = format!("{title}, for {}", self.describe(&variant.fit));
            }
            let _ = writeln!(
                dot,
                "  subgraph cluster_{number} {{\n    label=\"{title}\";"
            );
            for line in lines(variant, &format!("v{number}_")) {
                let _ = writeln!(dot, "    {line};");
            }
            dot.push_str("  }\n");
        }
        Ok(dot + "}\n")
    }
}

/// The DOT lines for one variant's nodes and edges. Each node's name starts with `id`.
fn lines(variant: &Variant, id: &str) -> Vec<String> {
    let mut lines = vec![
        format!("{id}start [shape=point]"),
        format!("{id}start -> {id}{}", variant.start),
    ];
    let edge = |from: &str, transition: &Transition| {
        let label = transition.condition.as_ref().map(|it| escaped(&it.text));
        let (to, style) = match transition.target {
            Target::State(state) => (state.to_string(), ""),
            Target::Interrupt { state, .. } => (state.to_string(), ", style=dashed"),
            Target::End => ("end".to_owned(), ""),
        };
        format!(
            "{id}{from} -> {id}{to} [label=\"{}\"{style}]",
            label.unwrap_or_default()
        )
    };
    for (index, state) in variant.states.iter().enumerate() {
        let border = if state.transitions.is_empty() {
            ", peripheries=2"
        } else {
            ""
        };
        let label = label(&state.name, &state.statements);
        lines.push(format!("{id}{index} [label=\"{label}\"{border}]"));
        lines.extend(
            state
                .transitions
                .iter()
                .map(|it| edge(&index.to_string(), it)),
        );
    }
    if !variant.transitions.is_empty() {
        lines.push(format!("{id}any [label=\"any state\", shape=plaintext]"));
        lines.extend(variant.transitions.iter().map(|it| edge("any", it)));
    }
    let parallel = variant.parallel.iter();
    lines.extend(parallel.map(|state| format!("{id}start -> {id}{state} [style=dotted]")));
    if !variant.always.is_empty() {
        let label = label("always", &variant.always);
        lines.push(format!("{id}always [label=\"{label}\", shape=note]"));
    }
    let own = variant.states.iter().flat_map(|state| &state.transitions);
    if own
        .chain(&variant.transitions)
        .any(|it| it.target == Target::End)
    {
        lines.push(format!("{id}end [label=\"end\", shape=doublecircle]"));
    }
    lines
}

/// A state's label: its name above its statements. Statements inside an `if` are indented.
fn label(name: &str, statements: &[Statement]) -> String {
    let mut label = format!("{}\\n", escaped(name));
    let mut branch_ends = Vec::new();
    for (index, statement) in statements.iter().enumerate() {
        branch_ends.retain(|&end| end > index);
        let (text, levels) = match statement.op {
            Op::Jump(end) if end > index => ("else", branch_ends.len().saturating_sub(1)),
            _ => (statement.text.as_str(), branch_ends.len()),
        };
        if text != name {
            let _ = write!(label, "{}{}\\l", "  ".repeat(levels), escaped(text));
        }
        if let Op::Unless(_, end) | Op::Jump(end) = statement.op {
            branch_ends.push(end);
        }
    }
    label
}

fn escaped(text: &str) -> String {
    text.replace('\\', "\\\\").replace('"', "\\\"")
}
