//! Builds one variant. This is the part that machines, rule sets, plans and scripts share.

use std::sync::Arc;

use super::declarations::{code_of, declaration};
use super::document::{Checked, Node, Report, Spot};
use super::expressions::{Compiler, Setting};
use super::statements::Block;
use crate::limits::{INTERRUPTS, SLOTS, STACKS};
use crate::program::{Condition, Expr, Library, Op, State, Statement, Target, Transition, Variant};
use crate::spelling;
use crate::syntax::{self, Sentence};
use crate::value::Type;

/// The keys that every kind of behaviour has.
pub(super) const COMMON_KEYS: [&str; 6] = [
    "about",
    "locals",
    "interruptible",
    "catch",
    "always",
    "parallel",
];

/// A variant under construction. A mistake in one piece of code is reported, and the rest is
/// still read.
pub(super) struct Body<'a> {
    /// The library so far, which has everything but the variants.
    pub library: &'a Library,
    /// Whether the variant is in one of the host's own files.
    pub is_hosts: bool,
    /// Where mistakes go.
    pub report: &'a mut Report,
    /// The variant that is being built.
    pub variant: Variant,
    /// Where each state is written.
    pub spots: Vec<Spot>,
    /// The behaviours that the variant calls, each with the place of the call.
    pub calls: Vec<(usize, Spot)>,
    /// How many interrupts the variant has so far.
    pub interrupts: usize,
}

impl Body<'_> {
    pub fn read_locals(&mut self, node: &Node) -> Checked {
        for (count, entry) in node.section("locals")?.iter().enumerate() {
            let local = declaration(entry, self.library, &self.variant.slots)?;
            if count >= SLOTS {
                return Err(entry
                    .spot
                    .problem(format!("a behaviour has at most {SLOTS} locals")));
            }
            if local.range.is_some() {
                return Err(entry.spot.problem("only a parameter has `min` and `max`"));
            }
            if self.variant.slots.iter().any(|slot| slot.name == entry.key) {
                return Err(entry
                    .spot
                    .problem(format!("`{}` is already a parameter", entry.key)));
            }
            let mut slot = local.slot();
            slot.initial
                .get_or_insert(Expr::Constant(slot.kind.blank()));
            self.variant.slots.push(slot);
        }
        Ok(())
    }

    /// Reads `interruptible`, `catch`, `always` and `parallel`.
    pub fn read_common(&mut self, node: &Node) -> Checked {
        self.variant.shielded = !node.flag("interruptible", true)?;
        self.variant.always = self.block(node.get("always"), Setting::Always);
        if let Some(catch) = node.get("catch") {
            let statements = self.block(Some(catch), Setting::Catch);
            self.variant.catch = Some(self.add_state("(catch)", catch.spot, statements));
        }
        let Some(parallel) = node.get("parallel") else {
            return Ok(());
        };
        let named = parallel.entries().ok();
        for task in named.unwrap_or(parallel.items()) {
            if self.variant.parallel.len() + 1 >= STACKS {
                return Err(task
                    .spot
                    .problem(format!("an agent has at most {STACKS} stacks")));
            }
            let statements = self.block(Some(task), Setting::State);
            let name = if named.is_some() {
                task.name()?.to_owned()
            } else {
                summary(&statements)
            };
            let state = self.add_state(&name, task.spot, statements);
            self.variant.parallel.push(state);
        }
        Ok(())
    }

    /// Adds a state with no transitions. If the name is taken, a number is appended to it.
    pub fn add_state(&mut self, name: &str, spot: Spot, statements: Vec<Statement>) -> usize {
        let states = &mut self.variant.states;
        let stems = states
            .iter()
            .map(|state| state.name.rsplit_once(" #").map_or(&*state.name, |it| it.0));
        let name = match stems.filter(|stem| *stem == name).count() {
            0 => name.to_owned(),
            earlier => format!("{name} #{}", earlier + 1),
        };
        states.push(State {
            name,
            line: spot.line,
            statements,
            transitions: Vec::new(),
        });
        self.spots.push(spot);
        states.len() - 1
    }

    pub fn link(&mut self, from: usize, condition: Option<&Arc<Condition>>, target: Target) {
        let condition = condition.cloned();
        self.variant.states[from]
            .transitions
            .push(Transition { condition, target });
    }

    /// An interrupt that runs `state`.
    pub fn interrupt(&mut self, state: usize, spot: Spot) -> Checked<Target> {
        if self.interrupts >= INTERRUPTS {
            return Err(spot.problem(format!("a behaviour has at most {INTERRUPTS} interrupts")));
        }
        self.interrupts += 1;
        Ok(Target::Interrupt {
            state,
            latch: 1 << (self.interrupts - 1),
        })
    }

    /// Adds a state that holds only these statements, such as an interrupt's.
    pub fn task(&mut self, node: &Node) -> usize {
        let statements = self.block(Some(node), Setting::State);
        self.add_state(&summary(&statements), node.spot, statements)
    }

    /// Compiles a string of statements, or a list of such strings.
    pub fn block(&mut self, node: Option<&Node>, setting: Setting) -> Vec<Statement> {
        let mut block = Block::default();
        for item in node.map_or(&[][..], Node::items) {
            let parsed = item
                .text()
                .and_then(|code| syntax::statements(code).map_err(|it| item.locate(it)));
            if let Some(sentences) = self.report.keep(parsed) {
                self.extend(&mut block, &sentences, item, setting);
            }
        }
        block.statements
    }

    /// Compiles sentences that were parsed from `node`.
    pub fn extend(
        &mut self,
        block: &mut Block,
        sentences: &[Sentence],
        node: &Node,
        setting: Setting,
    ) {
        let compiled = self.compiler(setting).sentences(sentences, node, block);
        self.report.keep(compiled.map_err(|it| node.locate(it)));
        self.calls.extend(
            block
                .calls
                .drain(..)
                .map(|(it, at)| (it, node.spot_within(at))),
        );
    }

    pub fn condition(&self, node: &Node) -> Checked<Arc<Condition>> {
        let (code, mut compiler) = (code_of(node)?, self.compiler(Setting::State));
        let term = syntax::expression(&code);
        let condition = term.and_then(|it| compiler.condition(&it, &code, node.value_spot.line));
        condition.map(Arc::new).map_err(|it| node.locate(it))
    }

    /// The wait that `every` asks for.
    pub fn pause(&self, every: &Node) -> Checked<Statement> {
        let (code, mut compiler) = (code_of(every)?, self.compiler(Setting::State));
        let seconds =
            syntax::expression(&code).and_then(|it| compiler.typed(&it, Type::Number, "`every`"));
        Ok(Statement {
            op: Op::Wait(seconds.map_err(|it| every.locate(it))?),
            text: "(pause)".to_owned(),
            line: every.spot.line,
        })
    }

    /// Reads `until`, which ends the behaviour from any state.
    pub fn read_until(&mut self, node: &Node) -> Checked {
        if let Some(until) = node.get("until") {
            let condition = Some(self.condition(until)?);
            self.variant.transitions.push(Transition {
                condition,
                target: Target::End,
            });
        }
        Ok(())
    }

    pub fn compiler(&self, setting: Setting) -> Compiler<'_> {
        Compiler {
            parameters: self.library.behaviors[self.variant.behavior]
                .parameters
                .len(),
            is_hosts: self.is_hosts,
            ..Compiler::new(self.library, &self.variant.slots, setting)
        }
    }
}

/// A name for an unnamed state: the text of the state's first statement.
pub(super) fn summary(statements: &[Statement]) -> String {
    statements
        .first()
        .map_or("(nothing)".to_owned(), |it| it.text.clone())
}

/// The name that a rule or task gives itself, if any.
pub(super) fn own_name(node: &Node) -> Checked<Option<String>> {
    let name = node.get("name").map(Node::text).transpose()?;
    Ok(name.map(|name| spelling::one_line(name).to_lowercase()))
}
