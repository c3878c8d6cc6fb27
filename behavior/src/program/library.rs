//! Everything that a set of behaviour files defines.

use std::collections::BTreeMap;

use super::behavior::{Behavior, Variant};
use super::builtins::BUILTINS;
use super::descriptors::Tree;
use super::inference::Inference;
use crate::fault::Fault;
use crate::learning::Net;
use crate::spelling;
use crate::value::{Type, Value};
use crate::vocabulary::{Vocabulary, Word};

/// Loaded behaviour files. One library serves any number of agents, and never changes.
#[derive(Clone, Debug, Default)]
pub struct Library {
    /// What the host offers.
    pub(crate) vocabulary: Vocabulary,
    /// The descriptor trees in declared order, which is their priority in choosing a variant.
    pub(crate) trees: Vec<Tree>,
    /// The declared variables. Each agent has its own values for them.
    pub(crate) variables: Vec<Declared>,
    /// Blackboard entries, named `board.key`.
    pub(crate) shared: Vec<Declared>,
    /// The declared messages. A message with no content has the type [`Type::Any`].
    pub(crate) messages: Vec<Declared>,
    /// The neural nets, each with its name.
    pub(crate) nets: Vec<(String, Net)>,
    /// The rule sets with certainty factors.
    pub(crate) inferences: Vec<Inference>,
    /// The behaviours, in the order of their files.
    pub(crate) behaviors: Vec<Behavior>,
    /// The variants of all the behaviours.
    pub(crate) variants: Vec<Variant>,
    /// A hash of the files and the vocabulary.
    pub(crate) fingerprint: u64,
    /// For each file, whether it is one of the host's own.
    pub(crate) hosts_files: Vec<bool>,
    /// The names that the host's files declare, each with what it is called here.
    pub(crate) hosts_names: BTreeMap<(NameKind, String), String>,
}

/// Names of different kinds never clash.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum NameKind {
    /// Also a net or an inference.
    Behavior,
    Variable,
    Message,
    Blackboard,
    Descriptor,
    /// One of the words that a question answers with.
    Answer,
}

/// A variable, a blackboard entry or a message.
#[derive(Clone, Debug)]
pub(crate) struct Declared {
    /// What code calls it.
    pub name: String,
    /// What it holds.
    pub kind: Type,
    /// Its value until it is set.
    pub initial: Value,
}

/// A behaviour with checked arguments. Any number of agents of the same library can start this
/// call.
#[derive(Clone, Debug)]
pub struct Call {
    /// Position in the library's behaviours.
    pub(crate) behavior: usize,
    /// An argument for each parameter. `Nothing` selects the parameter's default.
    pub(crate) arguments: Vec<Value>,
}

impl Library {
    /// The words that the language has with any host.
    pub fn builtin_words() -> impl Iterator<Item = &'static Word> {
        BUILTINS.iter().map(|row| &row.1)
    }

    /// The behaviours, in the order of their files.
    pub fn behaviors(&self) -> &[Behavior] {
        &self.behaviors
    }

    /// The behaviour that has this name, or else had it `formerly`.
    pub fn behavior(&self, name: &str) -> Result<&Behavior, Fault> {
        Ok(&self.behaviors[self.find_behavior(name)?])
    }

    /// The names of a behaviour's states, in all its variants.
    pub fn states(&self, behavior: &str) -> Result<Vec<&str>, Fault> {
        let variants = self.behavior(behavior)?.variants.iter();
        let states = variants.flat_map(|&variant| &self.variants[variant].states);
        Ok(states.map(|state| state.name.as_str()).collect())
    }

    /// Each descriptor's name and values.
    pub fn descriptors(&self) -> impl Iterator<Item = (&str, Vec<&str>)> {
        self.trees.iter().map(|tree| {
            let values = tree.nodes[1..].iter().map(|node| node.0.as_str());
            (tree.name.as_str(), values.collect())
        })
    }

    /// The net with this name.
    pub fn net(&self, name: &str) -> Option<&Net> {
        let mut nets = self.nets.iter();
        nets.find(|it| it.0.eq_ignore_ascii_case(name))
            .map(|it| &it.1)
    }

    /// A hash of the library's files and words. If an agent is restored into a library whose
    /// fingerprint differs from the one that it was saved with, step the agent at once: the
    /// conditions that it waits for may have changed.
    pub fn fingerprint(&self) -> u64 {
        self.fingerprint
    }

    /// Checks named arguments against a behaviour's parameters.
    pub fn call(&self, name: &str, arguments: &[(&str, Value)]) -> Result<Call, Fault> {
        let behavior = self.find_behavior(name)?;
        let parameters = &self.behaviors[behavior].parameters;
        let mut given = vec![None; parameters.len()];
        for (name, value) in arguments {
            let names = parameters.iter().map(|parameter| parameter.name());
            let index = spelling::find("parameter", name, names).map_err(Fault::bad_value)?;
            parameters[index].admit(value)?;
            if given[index].replace(value.clone()).is_some() {
                return Err(Fault::bad_value(format_args!("`{name}` is given twice")));
            }
        }
        let mut pairs = parameters.iter().zip(&given);
        if let Some((missing, _)) = pairs.find(|it| it.0.is_required() && it.1.is_none()) {
            let (name, signature) = (missing.name(), self.behaviors[behavior].signature());
            return Err(Fault::bad_value(format_args!(
                "`{name}` is missing from {signature}"
            )));
        }
        let arguments = given.into_iter().map(Option::unwrap_or_default).collect();
        Ok(Call {
            behavior,
            arguments,
        })
    }

    pub(crate) fn find_behavior(&self, name: &str) -> Result<usize, Fault> {
        let names = self.behaviors.iter().map(|behavior| behavior.name());
        spelling::find("behaviour", name, names).or_else(|why| {
            let name = name.to_lowercase();
            let mut behaviors = self.behaviors.iter();
            behaviors
                .position(|behavior| behavior.former_names.contains(&name))
                .ok_or_else(|| Fault::new("no_such_behavior", why))
        })
    }

    pub(crate) fn find_tree(&self, name: &str) -> Result<usize, String> {
        spelling::find(
            "descriptor",
            name,
            self.trees.iter().map(|it| it.name.as_str()),
        )
    }

    /// The most specific variant of a behaviour that fits an agent with these descriptors.
    pub(crate) fn choose(&self, behavior: usize, descriptors: &[u16]) -> Result<usize, Fault> {
        let node = |tree: usize| descriptors.get(tree).copied().unwrap_or(0);
        let fits = |variant: &usize| {
            let mut pairs = self
                .trees
                .iter()
                .zip(&self.variants[*variant].fit)
                .enumerate();
            pairs.all(|(index, (tree, &wanted))| tree.is_within(node(index), wanted))
        };
        // The fitting nodes all lie on one path from the root, so a higher index means a deeper
        // node.
        let Behavior { name, variants, .. } = &self.behaviors[behavior];
        let fitting = variants.iter().copied().filter(fits);
        fitting
            .max_by_key(|&it| &self.variants[it].fit)
            .ok_or_else(|| {
                let agent = self.describe(descriptors);
                let reason = format!("no variant of `{name}` fits an agent with {agent}");
                Fault::new("no_variant", reason)
            })
    }

    /// Descriptors as a phrase.
    pub(crate) fn describe(&self, descriptors: &[u16]) -> String {
        let set = self.trees.iter().zip(descriptors).filter(|it| *it.1 != 0);
        let set = set.map(|(tree, &node)| format!("{}={}", tree.name, tree.node_name(node)));
        match set.collect::<Vec<_>>().join(" ") {
            none if none.is_empty() => "no descriptors".to_owned(),
            some => some,
        }
    }

    /// `behavior`, or `behavior/variant`.
    pub(crate) fn title(&self, variant: &Variant) -> String {
        let behavior = &self.behaviors[variant.behavior].name;
        match variant.name.as_str() {
            "" => behavior.clone(),
            name => format!("{behavior}/{name}"),
        }
    }
}
