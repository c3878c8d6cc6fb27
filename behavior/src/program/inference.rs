//! Forward chaining over facts with certainty factors, from -1 (surely not) to 1 (surely).

use std::fmt::Write;

use super::behavior::Slot;
use super::code::Expr;
use crate::limits::TEXT_BYTES;
use crate::vocabulary::Input;

/// A set of facts, and the rules that conclude some facts from others.
#[derive(Clone, Debug, Default)]
pub(crate) struct Inference {
    /// What expressions call it.
    pub name: String,
    /// Its parameters, as calls see them.
    pub inputs: Vec<Input>,
    /// Its parameters, as its evidence sees them.
    pub slots: Vec<Slot>,
    /// The names of the facts: the evidence first, then the conclusions.
    pub facts: Vec<String>,
    /// An expression for the certainty of each fact of evidence: a number, or true or false.
    pub evidence: Vec<Expr>,
    /// The rules, sorted so that each rule follows every rule that concludes one of its premises.
    pub rules: Vec<Implication>,
}

#[derive(Clone, Debug)]
pub(crate) struct Implication {
    /// The rule's `if` part.
    pub premise: Premise,
    /// The fact that the rule supports. With a negative factor, the rule speaks against that fact.
    pub conclusion: usize,
    /// The conclusion's certainty when the premise is sure.
    pub factor: f64,
    /// As written.
    pub text: String,
}

#[derive(Clone, Debug)]
pub(crate) enum Premise {
    Fact(usize),
    Not(Box<Premise>),
    And(Box<[Premise; 2]>),
    Or(Box<[Premise; 2]>),
}

impl Premise {
    fn certainty(&self, facts: &[f64]) -> f64 {
        match self {
            Self::Fact(fact) => facts[*fact],
            Self::Not(inner) => -inner.certainty(facts),
            Self::And(pair) => pair[0].certainty(facts).min(pair[1].certainty(facts)),
            Self::Or(pair) => pair[0].certainty(facts).max(pair[1].certainty(facts)),
        }
    }

    /// The facts that it mentions.
    pub fn facts(&self) -> Vec<usize> {
        match self {
            Self::Fact(fact) => vec![*fact],
            Self::Not(inner) => inner.facts(),
            Self::And(pair) | Self::Or(pair) => pair.iter().flat_map(Self::facts).collect(),
        }
    }
}

impl Implication {
    /// The certainty that the rule adds to its conclusion; `None` unless the premise is above 0.
    fn support(&self, facts: &[f64]) -> Option<f64> {
        let premise = self.premise.certainty(facts);
        (premise > 0.0).then_some(premise * self.factor)
    }
}

impl Inference {
    /// Computes the certainty of every fact from the certainties of the evidence.
    pub fn conclude(&self, mut facts: Vec<f64>) -> Vec<f64> {
        facts.resize(self.facts.len(), 0.0);
        for rule in &self.rules {
            if let Some(support) = rule.support(&facts) {
                facts[rule.conclusion] = combine(facts[rule.conclusion], support);
            }
        }
        facts
    }

    /// Lists the rules that led to a fact, and then explains the facts that those rules used.
    pub fn explain(&self, fact: usize, facts: &[f64]) -> String {
        let (mut text, mut told, mut next) = (String::new(), vec![fact], 0);
        while let Some(&fact) = told.get(next).filter(|_| text.len() < TEXT_BYTES) {
            next += 1;
            let mut reasons = Vec::new();
            if fact < self.evidence.len() {
                reasons.push("evidence".to_owned());
            }
            for rule in self.rules.iter().filter(|rule| rule.conclusion == fact) {
                let Some(support) = rule.support(facts) else {
                    continue;
                };
                reasons.push(format!("{support:.2} by \"{}\"", rule.text));
                for used in rule.premise.facts() {
                    if !told.contains(&used) {
                        told.push(used);
                    }
                }
            }
            if reasons.is_empty() {
                reasons.push("no rule applies".to_owned());
            }
            let (name, reasons) = (&self.facts[fact], reasons.join(", "));
            let _ = write!(text, "{name} is {:.2}: {reasons}. ", facts[fact]);
        }
        text.truncate(text.floor_char_boundary(TEXT_BYTES));
        text.trim_end().to_owned()
    }
}

/// Combines two independent certainties by MYCIN's rule.
fn combine(a: f64, b: f64) -> f64 {
    if a * b >= 0.0 {
        return a + b * (1.0 - a.abs());
    }
    match 1.0 - a.abs().min(b.abs()) {
        0.0 => 0.0,
        doubt => (a + b) / doubt,
    }
}
