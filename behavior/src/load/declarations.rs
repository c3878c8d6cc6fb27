//! Parameters, locals, variables, blackboards, messages, descriptors and nets.

use super::document::{Checked, Content, Node, check_name};
use super::expressions::{Compiler, Setting};
use crate::learning::{Net, Scale};
use crate::limits::ENTRIES;
use crate::program::{Declared, Expr, Library, Parameter, Slot, Tree};
use crate::spelling;
use crate::syntax::{self, Mistake};
use crate::value::{Type, Value};
use crate::vocabulary::Input;

/// Reads `name = 8`, `name = "type"`, `name = "type = code"` or `name = { type, default, ... }`.
/// The code can use the `slots` that were declared before.
pub(super) fn declaration(node: &Node, library: &Library, slots: &[Slot]) -> Checked<Parameter> {
    let name = node.name()?.to_owned();
    // The node and text of the type; and the value's node, with the byte at which its code starts.
    let (typed, value) = match &node.content {
        Content::Text(text, _) => match text.split_once('=') {
            Some((kind, _)) => (Some((node, kind)), Some((node, kind.len() + 1))),
            None => (Some((node, text.as_str())), None),
        },
        Content::Table(_) => {
            node.allow(&["type", "default", "min", "max", "about"])?;
            let typed = node.get("type").map(|it| Ok((it, it.text()?)));
            (typed.transpose()?, node.get("default").map(|it| (it, 0)))
        }
        _ => (None, Some((node, 0))),
    };
    let mut kind = match typed {
        Some((node, name)) => Type::named(name).map_err(|why| {
            node.spot_within(0)
                .problem(format!("{why} (write \"TYPE\" or \"TYPE = VALUE\")"))
        })?,
        None => Type::Any,
    };
    let mut default = None;
    if let Some((node, start)) = value {
        let code = code_of(node)?;
        let mut compiler = Compiler::at(node, library, slots, Setting::Opening);
        let compiled = syntax::expression(&code[start..]).and_then(|term| match kind {
            Type::Any => compiler.term(&term),
            _ => Ok((compiler.typed(&term, kind, &format!("`{name}`"))?, kind)),
        });
        let (expr, found) = compiled.map_err(|it| {
            node.locate(Mistake {
                at: it.at + start,
                ..it
            })
        })?;
        (kind, default) = (found, Some((expr, spelling::one_line(&code[start..]))));
    }
    let range = match (node.get("min"), node.get("max")) {
        (None, None) => None,
        _ => Some([
            node.require("min")?.number()?,
            node.require("max")?.number()?,
        ]),
    };
    if let Some([min, max]) = range {
        let sound = kind.unify(Type::Number).filter(|_| min <= max);
        kind = sound.ok_or_else(|| {
            node.spot
                .problem("`min` and `max` need a number, and `min` at most `max`")
        })?;
    }
    if matches!(kind, Type::Any | Type::List(Type::Any)) {
        return Err(node.spot.problem(format!("`{name}` needs a `type`")));
    }
    let parameter = Parameter {
        input: Input {
            name,
            kind,
            optional: default.is_some(),
            choices: Vec::new(),
        },
        type_name: typed.map_or(kind.to_string(), |it| {
            spelling::one_line(it.1).to_lowercase()
        }),
        default,
        range,
        about: node.about()?,
    };
    if let Some(value) = parameter.default() {
        parameter
            .admit(value)
            .map_err(|fault| node.spot.problem(fault.reason()))?;
    }
    Ok(parameter)
}

/// Returns the parameter with a new default, which is the node's value or code.
pub(super) fn with_default(
    parameter: &Parameter,
    node: &Node,
    library: &Library,
    slots: &[Slot],
) -> Checked<Parameter> {
    let (code, what) = (code_of(node)?, format!("`{}`", parameter.name()));
    let mut compiler = Compiler::at(node, library, slots, Setting::Opening);
    let expr =
        syntax::expression(&code).and_then(|it| compiler.typed(&it, parameter.kind(), &what));
    let mut changed = parameter.clone();
    changed.default = Some((
        expr.map_err(|it| node.locate(it))?,
        spelling::one_line(&code),
    ));
    changed.input.optional = true;
    let admitted = changed
        .default()
        .map(|value| changed.admit(value))
        .transpose();
    admitted.map_err(|fault| node.spot.problem(fault.reason()))?;
    Ok(changed)
}

/// A node's value as code: the text of a string, or a number, boolean or list written out as code.
pub(super) fn code_of(node: &Node) -> Checked<String> {
    Ok(match &node.content {
        Content::Text(text, _) => text.clone(),
        Content::Number(number) => number.to_string(),
        Content::Boolean(truth) => truth.to_string(),
        Content::List(items) => format!(
            "[{}]",
            items
                .iter()
                .map(code_of)
                .collect::<Checked<Vec<_>>>()?
                .join(", ")
        ),
        Content::Table(_) => return Err(node.must_be("a value, or code in quotes")),
    })
}

impl Parameter {
    pub(super) fn slot(&self) -> Slot {
        Slot {
            name: self.name().to_owned(),
            kind: self.kind(),
            initial: self.default.clone().map(|it| it.0),
        }
    }
}

/// Reads a variable or a blackboard entry, whose name starts with `prefix`.
pub(super) fn variable(node: &Node, prefix: &str, library: &Library) -> Checked<Declared> {
    let declared = declaration(node, library, &[])?;
    if declared.range.is_some() {
        return Err(node.spot.problem("only a parameter has `min` and `max`"));
    }
    let initial = match &declared.default {
        None => declared.kind().blank(),
        Some((Expr::Constant(value), _)) => value.clone(),
        Some(_) => return Err(node.must_be("given a plain value to start from")),
    };
    Ok(Declared {
        name: format!("{prefix}{}", node.key),
        kind: declared.kind(),
        initial,
    })
}

pub(super) fn message(node: &Node, library: &Library) -> Checked<Declared> {
    match node.text().map(str::trim) {
        Ok(kind) if kind.eq_ignore_ascii_case("nothing") => Ok(Declared {
            name: node.name()?.to_owned(),
            kind: Type::Any,
            initial: Value::Nothing,
        }),
        _ => variable(node, "", library),
    }
}

/// Adds a declaration. Several files may declare the same name if they agree on its type. The last
/// of those files decides the initial value.
pub(super) fn declare(list: &mut Vec<Declared>, new: Declared, node: &Node) -> Checked {
    match list.iter().position(|old| old.name == new.name) {
        Some(old) if list[old].kind == new.kind => list[old] = new,
        Some(old) => {
            let message = format!(
                "another file declares `{}` as {}",
                new.name,
                list[old].kind.phrase()
            );
            return Err(node.spot.problem(message));
        }
        None => {
            check_room(list.len(), node)?;
            list.push(new);
        }
    }
    Ok(())
}

pub(super) fn check_room(count: usize, node: &Node) -> Checked {
    match count < ENTRIES {
        true => Ok(()),
        false => Err(node
            .spot
            .problem(format!("there can be at most {ENTRIES} of these"))),
    }
}

/// Reads `expertise = ["low", "low/conscript", "high"]`, adding to the tree if it exists.
pub(super) fn descriptor(node: &Node, trees: &mut Vec<Tree>) -> Checked {
    let name = node.name()?;
    let index = trees
        .iter()
        .position(|tree| tree.name == name)
        .unwrap_or(trees.len());
    if index == trees.len() {
        check_room(index, node)?;
        trees.push(Tree::new(name));
    }
    let nodes = &mut trees[index].nodes;
    for item in node.items() {
        let mut parent = 0;
        for step in item.text()?.to_lowercase().split('/').map(str::trim) {
            check_name(step, item.spot)?;
            parent = match nodes.iter().position(|node| node.0 == step) {
                Some(known) if nodes[known].1 == parent => known as u16,
                Some(_) => {
                    return Err(item
                        .spot
                        .problem(format!("`{step}` is already elsewhere in `{name}`")));
                }
                None => {
                    check_room(nodes.len(), item)?;
                    nodes.push((step.to_owned(), parent));
                    nodes.len() as u16 - 1
                }
            };
        }
    }
    Ok(())
}

pub(super) fn net(node: &Node) -> Checked<Net> {
    node.allow(&["about", "layers", "scales", "weights"])?;
    let numbers = |node: &Node| {
        node.items()
            .iter()
            .map(Node::number)
            .collect::<Checked<Vec<_>>>()
    };
    let layers = numbers(node.require("layers")?)?;
    let layers = layers
        .iter()
        .map(|it| if it.fract() == 0.0 { *it as usize } else { 0 });
    let rows = node.require("weights")?.items().iter().map(numbers);
    let pair = |it: &Node| {
        Scale::try_from(numbers(it)?).map_err(|_| it.must_be("pairs of a mean and a spread"))
    };
    let scales = node
        .list("scales")
        .iter()
        .map(pair)
        .collect::<Checked<_>>()?;
    Net::from_parts(
        layers.collect(),
        rows.collect::<Checked<Vec<_>>>()?.concat(),
        scales,
    )
    .map_err(|fault| node.spot.problem(fault.reason()))
}
