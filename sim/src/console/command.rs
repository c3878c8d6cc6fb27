//! One row of the table of commands.
//!
//! ```text
//! Spec::new("resupply NAME", "Fill up with fuel and ammunition")
//!     .first(Argument::Entity)
//!     .steps(only_name, resupply)
//! ```

use std::collections::HashSet;

use super::call::{Answer, Call};
use super::line::{Words, bad};
use super::parser::Parser;
use crate::exercise::Exercise;
use crate::kernel::{Code, Refusal};
use crate::world::World;

/// One way to write a command.
pub(super) struct Form {
    /// Begins with the command's name. Words in lower case are keywords, which the prompt
    /// completes. A word that begins with `FILE` is a path, which `ctl` makes absolute.
    pub(super) usage: &'static str,
    pub(super) effect: &'static str,
}

/// What a command's first argument is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Argument {
    /// An entity or unit that the command changes. A scenario must know the name.
    Entity,
    /// The same, but only a unit.
    Unit,
    /// An entity that the command looks at or debugs. A scenario may give any name.
    Observed,
    /// Anything else, or nothing.
    Other,
}

/// Which nodes carry out a scenario's order that names no `application`.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scope {
    /// The nodes that own what the first argument names. If it names no entity or unit, every node.
    Owners,
    /// The scenario's default node, which then owns what the first argument names.
    Creator,
    /// The scenario's default node alone.
    Once,
}

/// All that is known of a command without running it.
pub(super) struct Spec {
    pub(super) name: &'static str,
    pub(super) forms: Vec<Form>,
    pub(super) first: Argument,
    pub(super) scope: Scope,
    /// Whether the command can follow `then`.
    pub(super) queues: bool,
    /// Whether the command makes an `instructed` event.
    pub(super) is_logged: bool,
    /// Whether a scenario may not give the command.
    pub(super) needs_client: bool,
    /// Whether the program must hand in a fresh `LinkReport` first.
    pub(super) reads_report: bool,
}

/// What the check of one of a scenario's orders knows, before the scenario starts.
pub(super) struct Rehearsal<'a> {
    pub(super) exercise: &'a Exercise,
    /// In lower case: the entities and units that exist by the time of the order.
    pub(super) names: HashSet<String>,
    /// Whether the order is given at time 0.
    pub(super) is_at_start: bool,
    /// The entities that its condition looks up, which may be other nodes'.
    pub(super) awaited: Vec<&'a str>,
}

/// Reads a command's arguments. It changes nothing.
type Parse<A> = fn(&mut Parser) -> Result<A, Refusal>;
/// Says why a scenario's order is sure to be refused when its time comes.
type Check<A> = fn(&mut Rehearsal, A) -> Result<(), String>;
/// Carries a command out. After a refusal, nothing has changed.
type Run<A, R> = fn(&mut Call, A) -> Result<R, Refusal>;

impl Spec {
    pub(super) fn new(usage: &'static str, effect: &'static str) -> Self {
        Self {
            name: usage.split(' ').next().unwrap_or(usage),
            forms: vec![Form { usage, effect }],
            first: Argument::Other,
            scope: Scope::Owners,
            queues: false,
            is_logged: false,
            needs_client: false,
            reads_report: false,
        }
    }

    /// Adds another way to write the command.
    pub(super) fn or(mut self, usage: &'static str, effect: &'static str) -> Self {
        self.forms.push(Form { usage, effect });
        self
    }

    pub(super) fn first(self, first: Argument) -> Self {
        Self { first, ..self }
    }

    pub(super) fn scope(self, scope: Scope) -> Self {
        Self { scope, ..self }
    }

    /// Marks an order to an entity, which can follow `then`.
    pub(super) fn queues(mut self) -> Self {
        self.queues = true;
        self.first(Argument::Entity)
    }

    /// Marks a command that changes the exercise at once, and has no event of its own.
    pub(super) fn logged(mut self) -> Self {
        self.is_logged = true;
        self
    }

    pub(super) fn needs_client(mut self) -> Self {
        self.needs_client = true;
        self
    }

    pub(super) fn reads_report(mut self) -> Self {
        self.reads_report = true;
        self
    }

    /// Completes the row with the command's code.
    pub(super) fn steps<A: 'static, R: Into<Answer> + 'static>(
        self,
        parse: Parse<A>,
        run: Run<A, R>,
    ) -> Command {
        self.checked_steps(parse, |_, _| Ok(()), run)
    }

    /// Like `steps`, for a command that has a check of its own for a scenario's orders.
    pub(super) fn checked_steps<A: 'static, R: Into<Answer> + 'static>(
        self,
        parse: Parse<A>,
        check: Check<A>,
        run: Run<A, R>,
    ) -> Command {
        let parse = move |parser: &mut Parser| {
            let arguments = parse(parser)?;
            Ok(Box::new(Steps {
                arguments,
                check,
                run,
            }) as Box<dyn Parsed>)
        };
        Command {
            spec: self,
            parse: Box::new(parse),
        }
    }
}

/// A command whose arguments have been read.
pub(super) trait Parsed {
    fn check(self: Box<Self>, rehearsal: &mut Rehearsal) -> Result<(), String>;
    fn run(self: Box<Self>, call: &mut Call) -> Result<Answer, Refusal>;
}

struct Steps<A, R> {
    arguments: A,
    check: Check<A>,
    run: Run<A, R>,
}

impl<A, R: Into<Answer>> Parsed for Steps<A, R> {
    fn check(self: Box<Self>, rehearsal: &mut Rehearsal) -> Result<(), String> {
        (self.check)(rehearsal, self.arguments)
    }

    fn run(self: Box<Self>, call: &mut Call) -> Result<Answer, Refusal> {
        (self.run)(call, self.arguments).map(R::into)
    }
}

type AnyParse = dyn Fn(&mut Parser) -> Result<Box<dyn Parsed>, Refusal> + Send + Sync;

pub(super) struct Command {
    pub(super) spec: Spec,
    parse: Box<AnyParse>,
}

impl Command {
    /// Reads all the words after the command's name. A mistake in them is refused with the usage.
    pub(super) fn parse(
        &self,
        words: Words,
        then: bool,
        world: &World,
    ) -> Result<Box<dyn Parsed>, Refusal> {
        let action = words.peek().unwrap_or_default();
        let mut parser = Parser { words, world };
        let parsed = (self.parse)(&mut parser)
            .and_then(|parsed| parser.words.finish().map(|()| parsed))
            .map_err(|refusal| self.with_usage(refusal, action))?;
        if then && !self.spec.queues {
            let name = self.spec.name;
            return Err(bad(format!(
                "`{name}` takes no time, so it cannot follow `then`"
            )));
        }
        Ok(parsed)
    }

    /// If the line's second word is the keyword of some forms, only those are given.
    fn with_usage(&self, refusal: Refusal, action: &str) -> Refusal {
        if !refusal.is(Code::BadCommand) {
            return refusal;
        }
        let mut usages: Vec<_> = self.spec.forms.iter().map(|form| form.usage).collect();
        let fits = |usage: &&str| usage.split(' ').nth(1) == Some(&action.to_lowercase());
        if usages.iter().any(fits) {
            usages.retain(fits);
        }
        bad(format!(
            "{} (usage: {})",
            refusal.reason,
            usages.join(", or ")
        ))
    }
}
