//! Gathers the behaviours of all the files, and compiles each variant.

use super::body::{Body, COMMON_KEYS};
use super::declarations::{check_room, declaration, with_default};
use super::document::{Checked, Node, Report};
use super::source::Source;
use super::{machines, plans, rules, scripts};
use crate::limits::SLOTS;
use crate::program::{Behavior, Library, NameKind, Parameter, Variant};
use crate::spelling;

/// A kind of behaviour.
pub(super) struct Model {
    /// The file's table that holds behaviours of this kind.
    pub section: &'static str,
    /// The keys that only this kind has.
    keys: &'static [&'static str],
    /// Adds the states of a behaviour of this kind.
    build: fn(&mut Body<'_>, &Node) -> Checked,
}

pub(super) const MODELS: [Model; 4] = [
    Model {
        section: "machine",
        keys: machines::KEYS,
        build: machines::build,
    },
    Model {
        section: "rules",
        keys: rules::KEYS,
        build: rules::build,
    },
    Model {
        section: "plans",
        keys: plans::KEYS,
        build: plans::build,
    },
    Model {
        section: "script",
        keys: scripts::KEYS,
        build: scripts::build,
    },
];

/// A variant that is yet to be compiled.
pub(super) struct Draft<'a> {
    /// The kind of behaviour.
    model: &'a Model,
    /// The variant's table in the file.
    node: &'a Node,
    /// The parts of the variant that are known so far.
    variant: Variant,
}

/// Declares a behaviour. A table that holds only variants adds them to an existing behaviour.
pub(super) fn declare<'a>(
    model: &'a Model,
    node: &'a Node,
    library: &mut Library,
    drafts: &mut Vec<Draft<'a>>,
    sources: &[Source],
) -> Checked {
    node.allow(&[model.keys, &["params", "variant", "formerly"], &COMMON_KEYS].concat())?;
    let (entries, variants) = (node.entries()?, node.section("variant")?);
    let known = library.behaviors.iter().position(|it| it.name == node.key);
    let behavior = known.unwrap_or(library.behaviors.len());
    if known.is_none() || !is_extension(node) {
        check_room(behavior, node)?;
        let former_names = node.list("formerly").iter();
        let former_names = former_names.map(|name| Ok(name.text()?.trim().to_lowercase()));
        let declared = Behavior {
            name: node.key.clone(),
            former_names: former_names.collect::<Checked<_>>()?,
            about: node.about()?,
            parameters: parameters(node, library)?,
            variants: Vec::new(),
        };
        drafts.retain(|draft| draft.variant.behavior != behavior);
        match known {
            Some(known) => library.behaviors[known] = declared,
            None => library.behaviors.push(declared),
        }
    }
    let has_body = entries
        .iter()
        .any(|it| !["about", "params", "variant", "formerly"].contains(&it.key.as_str()));
    let plain = (has_body || variants.is_empty()).then_some((node, ""));
    for (node, name) in plain
        .into_iter()
        .chain(variants.iter().map(|it| (it, it.key.as_str())))
    {
        let mut fit = vec![0; library.trees.len()];
        if !name.is_empty() {
            node.name()?;
            node.allow(&[model.keys, &["for"], &COMMON_KEYS].concat())?;
            for entry in node.require("for")?.entries()? {
                let tree = match sources[node.spot.file].replaceable {
                    true => library.hosts_name(NameKind::Descriptor, &entry.key),
                    false => &entry.key,
                };
                let tree = library
                    .find_tree(tree)
                    .map_err(|why| entry.spot.problem(why))?;
                fit[tree] = library.trees[tree]
                    .find(entry.text()?)
                    .map_err(|why| entry.value_spot.problem(why))?;
            }
        }
        let clashes = |it: &Draft<'_>| {
            it.variant.behavior == behavior && (it.variant.fit == fit || it.variant.name == name)
        };
        let is_fixed = |it: &&Draft<'_>| {
            it.node.spot.file == node.spot.file || !sources[it.node.spot.file].replaceable
        };
        if let Some(other) = drafts.iter().filter(|it| clashes(it)).find(is_fixed) {
            let (file, line) = (&other.variant.file, other.node.spot.line);
            return Err(node.spot.problem(format!(
                "the variant at {file}:{line} has the same name or the same `for`"
            )));
        }
        drafts.retain(|draft| !clashes(draft));
        check_room(drafts.len(), node)?;
        let variant = Variant {
            behavior,
            name: name.to_owned(),
            file: sources[node.spot.file].name().to_owned(),
            fit,
            slots: library.behaviors[behavior]
                .parameters
                .iter()
                .map(Parameter::slot)
                .collect(),
            ..Variant::default()
        };
        drafts.push(Draft {
            model,
            node,
            variant,
        });
    }
    Ok(())
}

/// Gives a behaviour's parameters the defaults in a `[defaults.NAME]` table.
pub(super) fn change_defaults(
    node: &Node,
    library: &mut Library,
    drafts: &mut [Draft<'_>],
) -> Checked {
    let behavior = library.find_behavior(&node.key);
    let behavior = behavior.map_err(|fault| node.spot.problem(fault.reason()))?;
    for entry in node.entries()? {
        let parameters = &library.behaviors[behavior].parameters;
        let index = spelling::find(
            "parameter",
            &entry.key,
            parameters.iter().map(Parameter::name),
        );
        let index = index.map_err(|why| entry.spot.problem(why))?;
        let slots: Vec<_> = parameters[..index].iter().map(Parameter::slot).collect();
        let changed = with_default(&parameters[index], entry, library, &slots)?;
        for draft in drafts
            .iter_mut()
            .filter(|it| it.variant.behavior == behavior)
        {
            draft.variant.slots[index] = changed.slot();
        }
        library.behaviors[behavior].parameters[index] = changed;
    }
    Ok(())
}

/// Whether the table only adds variants.
pub(super) fn is_extension(node: &Node) -> bool {
    matches!(node.entries(), Ok([only]) if only.key == "variant")
}

fn parameters(node: &Node, library: &Library) -> Checked<Vec<Parameter>> {
    let (mut parameters, mut slots) = (Vec::new(), Vec::new());
    for entry in node.section("params")? {
        if slots.len() >= SLOTS {
            return Err(entry
                .spot
                .problem(format!("a behaviour has at most {SLOTS} parameters")));
        }
        let parameter = declaration(entry, library, &slots)?;
        slots.push(parameter.slot());
        parameters.push(parameter);
    }
    Ok(parameters)
}

impl Draft<'_> {
    pub fn compile<'a>(
        self,
        library: &'a Library,
        sources: &[Source],
        report: &'a mut Report,
    ) -> Body<'a> {
        let mut body = Body {
            is_hosts: sources[self.node.spot.file].replaceable,
            library,
            report,
            variant: self.variant,
            spots: Vec::new(),
            calls: Vec::new(),
            interrupts: 0,
        };
        let locals = body.read_locals(self.node);
        if body.report.keep(locals).is_some() {
            let built = (self.model.build)(&mut body, self.node);
            body.report.keep(built);
            let common = body.read_common(self.node);
            body.report.keep(common);
        }
        body
    }
}
