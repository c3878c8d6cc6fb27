//! The actions, questions and named values that a host offers to behaviours.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use crate::limits::{MOMENT_US, POLL_US};
use crate::program::NameKind;
use crate::value::{Type, Value};

/// Something that happens in the host and can change the answer to a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Event {
    /// Its bit in an agent's set of awaited events.
    pub(crate) bit: u64,
    /// The words that follow "asked again when" on the reference page.
    about: &'static str,
}

impl Event {
    /// A write to a blackboard has taken effect.
    pub const BLACKBOARD: Self = Self {
        bit: 1 << 63,
        about: "a blackboard changes",
    };

    /// Declares the host's event `number`, which must be below 48. On the reference page, `about`
    /// follows "asked again when".
    pub const fn new(number: u8, about: &'static str) -> Self {
        assert!(number < 48, "a host has at most 48 events");
        let bit = 1 << number;
        Self { bit, about }
    }
}

/// What calling a word does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Effect {
    /// Gives a value of this type, and changes nothing.
    Answers(Type),
    /// Acts at once.
    Acts,
    /// Acts over time.
    Lasts,
}

/// One parameter of something that can be called.
#[derive(Clone, Debug)]
pub(crate) struct Input {
    /// The name by which a call can give this argument.
    pub name: String,
    /// What it takes.
    pub kind: Type,
    /// Whether a call can leave it out.
    pub optional: bool,
    /// The only words that the parameter accepts. Empty if it accepts any value.
    pub choices: Vec<&'static str>,
}

/// An action or a question.
///
/// A signature reads `route(to: position, speed?: number, prefer?: fast|short)` or
/// `fuel() -> number`. A `?` marks an optional parameter, and `a|b` one that takes only those
/// words. A text parameter called `behavior` holds the name of one. The constructors panic on a
/// malformed signature, which is a mistake in the host.
#[derive(Clone, Debug)]
pub struct Word {
    /// What behaviours call it.
    pub(crate) name: &'static str,
    /// As declared.
    signature: &'static str,
    /// What it does, in whole sentences.
    about: &'static str,
    /// Its parameters.
    pub(crate) inputs: Vec<Input>,
    /// What calling it does.
    pub(crate) effect: Effect,
    /// The events that can change its answer.
    events: Vec<Event>,
    /// The bits of those events.
    pub(crate) event_bits: u64,
    /// How often a question is asked again; `u64::MAX` for never.
    pub(crate) poll_us: u64,
    /// Whether the question can be asked with no agent.
    pub(crate) impersonal: bool,
}

impl Word {
    /// An action that takes no time.
    pub fn action(signature: &'static str, about: &'static str) -> Self {
        let (name, rest) = signature.split_once('(').expect("a signature has a `(`");
        let (inputs, _) = rest.split_once(')').expect("a signature has a `)`");
        Self {
            name,
            signature,
            about,
            inputs: inputs.split_terminator(", ").map(input).collect(),
            effect: Effect::Acts,
            events: Vec::new(),
            event_bits: 0,
            poll_us: u64::MAX,
            impersonal: false,
        }
    }

    /// An action that can take time: the behaviour waits until it ends.
    pub fn order(signature: &'static str, about: &'static str) -> Self {
        Self {
            effect: Effect::Lasts,
            ..Self::action(signature, about)
        }
    }

    /// A question. While a condition waits on it, it is asked again once a second.
    pub fn question(signature: &'static str, about: &'static str) -> Self {
        let (_, answer) = signature.split_once(" -> ").expect("a question has a `->`");
        Self {
            effect: Effect::Answers(declared_type(answer)),
            poll_us: POLL_US,
            ..Self::action(signature, about)
        }
    }

    /// Declares that only these events change the question's answer, so the question need not be
    /// polled. With no events, the same arguments always give the same answer.
    #[must_use]
    pub fn changed_by(mut self, events: &[Event]) -> Self {
        self.events = events.to_vec();
        self.event_bits = events.iter().fold(0, |bits, event| bits | event.bit);
        self.poll_us = u64::MAX;
        self
    }

    /// Has the question asked again at this period.
    #[must_use]
    pub fn polled_every(mut self, period: Duration) -> Self {
        self.poll_us = u64::try_from(period.as_micros()).map_or(u64::MAX, |us| us.max(MOMENT_US));
        self
    }

    /// Says that the answer does not depend on who asks, so that an
    /// [`Expression`](crate::Expression) with no agent can use it.
    #[must_use]
    pub fn impersonal(mut self) -> Self {
        self.impersonal = true;
        self
    }

    /// What behaviours call it.
    pub fn name(&self) -> &str {
        self.name
    }

    /// Its parameters and its answer, as declared.
    pub fn signature(&self) -> &str {
        self.signature
    }

    /// What it does.
    pub fn about(&self) -> &str {
        self.about
    }

    /// How long an action takes, or when a condition that uses a question is tried again.
    pub fn timing(&self) -> String {
        let events = self.events.iter();
        let mut causes: Vec<_> = events.map(|it| format!("when {}", it.about)).collect();
        if self.poll_us != u64::MAX {
            causes.push(format!("every {} s", self.poll_us as f64 / 1e6));
        }
        match self.effect {
            Effect::Acts => "at once".to_owned(),
            Effect::Lasts => "takes time".to_owned(),
            Effect::Answers(_) if causes.is_empty() => String::new(),
            Effect::Answers(_) => format!("asked again {}", causes.join(", or ")),
        }
    }

    /// Whether it can be asked with no agent.
    pub fn is_impersonal(&self) -> bool {
        self.impersonal
    }

    /// Whether it gives a value, and so belongs in an expression.
    pub fn is_question(&self) -> bool {
        matches!(self.effect, Effect::Answers(_))
    }
}

fn input(declaration: &'static str) -> Input {
    let (name, kind) = declaration.split_once(": ").expect("an input has a type");
    let (kind, choices) = match kind.contains('|') {
        true => (Type::Text, kind.split('|').collect()),
        false => (declared_type(kind), Vec::new()),
    };
    Input {
        name: name.trim_end_matches('?').to_owned(),
        kind,
        optional: name.ends_with('?'),
        choices,
    }
}

fn declared_type(name: &str) -> Type {
    match name {
        "any" | "message" | "descriptor" | "conclusion" => Type::Any,
        "list" => Type::List(&Type::Any),
        _ if name.contains('|') => Type::Text,
        _ => Type::named(name).expect("a signature names only known types"),
    }
}

/// Everything that a host offers to behaviours.
#[derive(Clone, Debug, Default)]
pub struct Vocabulary {
    /// The host knows each by its position here.
    pub(crate) words: Vec<Word>,
    /// By name, in lower case.
    pub(crate) constants: BTreeMap<String, Value>,
    /// The words that questions answer with. [`define`](Self::define) may have taken their names.
    pub(crate) answers: BTreeSet<&'static str>,
    /// The host's names that mean the same in a user's files; with none, all of them do.
    pub(crate) shared_names: Option<Vec<(NameKind, &'static str)>>,
}

impl Vocabulary {
    /// A vocabulary of these words. [`Host`](crate::Host) is given their positions, from 0.
    pub fn new(words: impl IntoIterator<Item = Word>) -> Self {
        let mut vocabulary = Self {
            words: words.into_iter().collect(),
            ..Self::default()
        };
        let answers = vocabulary.words.iter();
        let answers = answers.filter_map(|word| word.signature.split_once(" -> "));
        let choices = answers.filter(|(_, answer)| answer.contains('|'));
        let choices: Vec<_> = choices.flat_map(|(_, answer)| answer.split('|')).collect();
        for choice in choices {
            vocabulary.define(choice, choice.into());
            vocabulary.answers.insert(choice);
        }
        vocabulary
    }

    /// Gives a value a name that expressions can use. If a question's answer is declared as `a|b`,
    /// the names `a` and `b` are defined already.
    pub fn define(&mut self, name: &str, value: Value) {
        self.constants.insert(name.to_lowercase(), value);
    }

    /// Lists the behaviours, descriptors and answers that the host had in its first release. A
    /// user's file that declares one of these replaces it or adds to it. A user's file that declares
    /// any other name of the host's gets a thing of its own, unless it lists the name in
    /// `overrides`. So the host can gain names, and old files mean what they meant.
    pub fn share_only(
        &mut self,
        behaviors: &[&'static str],
        descriptors: &[&'static str],
        answers: &[&'static str],
    ) {
        let lists = [
            (NameKind::Behavior, behaviors),
            (NameKind::Descriptor, descriptors),
            (NameKind::Answer, answers),
        ];
        let names = lists
            .into_iter()
            .flat_map(|(kind, names)| names.iter().map(move |name| (kind, *name)));
        self.shared_names = Some(names.collect());
    }

    pub(crate) fn shares(&self, kind: NameKind, name: &str) -> bool {
        let shared = self.shared_names.as_ref();
        shared.is_none_or(|names| names.contains(&(kind, name)))
    }
}
