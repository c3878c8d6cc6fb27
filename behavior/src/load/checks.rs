//! Finds mistakes that do not stop a file from loading, such as states that cannot be reached.

use super::document::{Problem, Spot};
use crate::program::{Expr, Library, Target, Transition, Variant};
use crate::value::Value;

/// What the checks need to know of a variant's text.
pub(super) struct Origins {
    /// Where each state is written.
    pub states: Vec<Spot>,
    /// The behaviours that the variant calls, each with the place of the call.
    pub calls: Vec<(usize, Spot)>,
}

pub(super) fn warnings(library: &Library, origins: &[Origins]) -> Vec<Problem> {
    let mut warnings = Vec::new();
    for (variant, origins) in library.variants.iter().zip(origins) {
        let states = variant
            .states
            .iter()
            .zip(&origins.states)
            .zip(reachable(variant));
        for ((state, spot), _) in states.filter(|it| !it.1 && !it.0.0.name.starts_with('(')) {
            warnings.push(spot.problem(format!("`{}` can never be reached", state.name)));
        }
        // Checking the agent with the most general descriptors that runs this variant is enough: a
        // callee's variant that fits that agent also fits every more specific agent.
        for (behavior, spot) in &origins.calls {
            if let Err(fault) = library.choose(*behavior, &variant.fit) {
                warnings.push(spot.problem(fault.reason()));
            }
        }
    }
    warnings
}

fn reachable(variant: &Variant) -> Vec<bool> {
    let mut reached = vec![false; variant.states.len()];
    let mut next = vec![variant.start];
    next.extend(variant.parallel.iter().chain(&variant.catch));
    next.extend(targets(&variant.transitions));
    while let Some(state) = next.pop() {
        if !std::mem::replace(&mut reached[state], true) {
            next.extend(targets(&variant.states[state].transitions));
        }
    }
    reached
}

/// The states that these transitions can lead to, given that the first true transition wins.
fn targets(transitions: &[Transition]) -> Vec<usize> {
    let (mut states, mut done_is_taken) = (Vec::new(), false);
    for transition in transitions {
        let constant = match transition.condition.as_ref().map(|it| &it.expr) {
            None if std::mem::replace(&mut done_is_taken, true) => Some(false),
            Some(Expr::Constant(Value::Boolean(truth))) => Some(*truth),
            _ => None,
        };
        match transition.target {
            _ if constant == Some(false) => {}
            Target::State(state) | Target::Interrupt { state, .. } => states.push(state),
            Target::End => {}
        }
        if constant == Some(true) && !matches!(transition.target, Target::Interrupt { .. }) {
            break;
        }
    }
    states
}
