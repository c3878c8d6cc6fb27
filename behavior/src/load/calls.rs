//! Finds what a call names, and matches its arguments to the parameters.

use super::expressions::{Compiled, Compiler, Setting};
use crate::program::{BUILTINS, Builtin, Expr, Library, NameKind};
use crate::spelling;
use crate::syntax::{Argument, Form, Mistake, Term};
use crate::value::{Type, Value};
use crate::vocabulary::{Effect, Input, Word};

/// What the name in a call refers to.
pub(super) enum Callee<'a> {
    /// A built-in word, with its position in the table of built-in words.
    Builtin(Builtin, usize, &'a Word),
    Word(usize, &'a Word),
    Behavior(usize),
    Net(usize),
    /// An inference, and one of its facts.
    Fact(usize, usize),
}

impl Library {
    pub(super) fn callee(&self, name: &str) -> Option<Callee<'_>> {
        if let Some((inference, fact)) = name.split_once('.') {
            let inference = self.inferences.iter().position(|it| it.name == inference)?;
            let fact = self.inferences[inference]
                .facts
                .iter()
                .position(|it| it == fact)?;
            return Some(Callee::Fact(inference, fact));
        }
        let behavior = self
            .behaviors
            .iter()
            .position(|it| it.name == name)
            .map(Callee::Behavior);
        let net = || {
            self.nets
                .iter()
                .position(|it| it.0 == name)
                .map(Callee::Net)
        };
        behavior.or_else(net).or_else(|| self.word(name))
    }

    /// The word of the language or of the host with this name.
    pub(super) fn word(&self, name: &str) -> Option<Callee<'_>> {
        if let Some(index) = BUILTINS.iter().position(|row| row.1.name == name) {
            return Some(Callee::Builtin(
                BUILTINS[index].0,
                index,
                &BUILTINS[index].1,
            ));
        }
        let index = self
            .vocabulary
            .words
            .iter()
            .position(|it| it.name == name)?;
        Some(Callee::Word(index, &self.vocabulary.words[index]))
    }
}

impl<'a> Compiler<'a> {
    /// Finds what `name` calls. For an unknown name, the error suggests a similar question if
    /// `question` is set, and otherwise a similar action.
    pub fn callee(&self, name: &str, at: usize, question: bool) -> Compiled<Callee<'a>> {
        let library = self.library;
        let word = library.word(name).filter(|_| self.is_hosts);
        let defined = || library.callee(&self.resolve(NameKind::Behavior, name));
        word.or_else(defined).ok_or_else(|| {
            let words = library
                .vocabulary
                .words
                .iter()
                .chain(BUILTINS.iter().map(|row| &row.1));
            let words = words.filter(|it| it.is_question() == question);
            let mut known: Vec<_> = words.map(|it| it.name.to_owned()).collect();
            if question {
                known.extend(library.nets.iter().map(|it| it.0.clone()));
                for it in &library.inferences {
                    known.extend(it.facts.iter().map(|fact| format!("{}.{fact}", it.name)));
                }
            } else {
                known.extend(library.behaviors.iter().map(|it| it.name.clone()));
            }
            let kind = if question {
                "question"
            } else {
                "action or behaviour"
            };
            Mistake::new(
                at,
                spelling::unknown(kind, name, known.iter().map(String::as_str)),
            )
        })
    }

    /// Compiles a call that gives a value.
    pub fn question(
        &mut self,
        name: &str,
        arguments: &[Argument],
        at: usize,
    ) -> Compiled<(Expr, Type)> {
        let callee = self.callee(name, at, true)?;
        if let Callee::Builtin(_, _, word) | Callee::Word(_, word) = callee
            && self.setting == Setting::Impersonal
            && word.is_question()
            && !word.impersonal
        {
            let message = format!("`{name}` is about the entity that asks, and there is none here");
            return Err(Mistake::new(at, message));
        }
        match callee {
            Callee::Word(
                index,
                word @ &Word {
                    effect: Effect::Answers(kind),
                    ..
                },
            ) => Ok((
                Expr::Ask(
                    index,
                    self.arguments(&word.inputs, word.signature(), arguments, at)?,
                ),
                kind,
            )),
            Callee::Builtin(
                builtin,
                index,
                word @ &Word {
                    effect: Effect::Answers(kind),
                    ..
                },
            ) => {
                let terms = bind(&word.inputs, word.signature(), arguments, at)?;
                self.builtin(builtin, index, &terms, kind, at)
            }
            Callee::Net(index) => {
                let net = &self.library.nets[index].1;
                if arguments.len() != net.inputs() || arguments.iter().any(|it| it.name.is_some()) {
                    return Err(Mistake::new(
                        at,
                        format!("the net `{name}` takes {} numbers", net.inputs()),
                    ));
                }
                let inputs = arguments
                    .iter()
                    .map(|it| self.typed(&it.value, Type::Number, "a net's input"));
                let kind = if net.outputs() == 1 {
                    Type::Number
                } else {
                    Type::List(&Type::Number)
                };
                Ok((Expr::Recall(index, inputs.collect::<Compiled<_>>()?), kind))
            }
            Callee::Fact(..) if self.setting == Setting::Evidence => Err(Mistake::new(
                at,
                "evidence cannot use a conclusion; write a rule for that",
            )),
            Callee::Fact(..) if self.setting == Setting::Impersonal => Err(Mistake::new(
                at,
                "only an entity can draw conclusions, and there is none here",
            )),
            Callee::Fact(inference, fact) => {
                let inputs = &self.library.inferences[inference].inputs;
                let arguments = self.arguments(inputs, name, arguments, at)?;
                Ok((
                    Expr::Infer {
                        inference,
                        fact,
                        explain: false,
                        arguments,
                    },
                    Type::Number,
                ))
            }
            _ => Err(Mistake::new(
                at,
                format!("`{name}` does something and gives no value; it belongs in `do`"),
            )),
        }
    }

    /// Compiles a call's arguments into one expression for each input, in the inputs' order.
    pub fn arguments(
        &mut self,
        inputs: &[Input],
        signature: &str,
        arguments: &[Argument],
        at: usize,
    ) -> Compiled<Box<[Expr]>> {
        let terms = bind(inputs, signature, arguments, at)?;
        inputs
            .iter()
            .zip(terms)
            .map(|(input, term)| self.argument(input, term))
            .collect()
    }

    pub fn argument(&mut self, input: &Input, term: Option<&Term>) -> Compiled<Expr> {
        let Some(term) = term else {
            return Ok(Expr::Constant(Value::Nothing));
        };
        match &term.form {
            Form::Name(name) if name == "nothing" || self.place(name).is_some() => {}
            Form::Name(word) | Form::Text(word) if !input.choices.is_empty() => {
                let choice = spelling::find("value", word, input.choices.iter().copied());
                let choice = choice.map_err(|why| Mistake::new(term.at, why))?;
                return Ok(Expr::Constant(input.choices[choice].into()));
            }
            Form::Text(name) if input.name == "behavior" && input.kind == Type::Text => {
                let name = self.resolve(NameKind::Behavior, name);
                return Ok(Expr::Constant(name.as_str().into()));
            }
            _ => {}
        }
        self.typed(term, input.kind, &format!("`{}`", input.name))
    }
}

/// The term that is given for each input, by position or by name.
pub(super) fn bind<'t>(
    inputs: &[Input],
    signature: &str,
    arguments: &'t [Argument],
    at: usize,
) -> Compiled<Vec<Option<&'t Term>>> {
    let mut terms = vec![None; inputs.len()];
    let mut by_name = false;
    for (position, argument) in arguments.iter().enumerate() {
        let mistake = |message: String| Mistake::new(argument.at, message);
        let index = match &argument.name {
            Some(name) => {
                spelling::find("parameter", name, inputs.iter().map(|it| it.name.as_str()))
                    .map_err(mistake)?
            }
            None if by_name => {
                return Err(mistake(
                    "this needs a name, as the argument before it has one".into(),
                ));
            }
            None if position < inputs.len() => position,
            None => {
                return Err(mistake(format!(
                    "this is one argument too many for `{signature}`"
                )));
            }
        };
        by_name |= argument.name.is_some();
        if terms[index].replace(&argument.value).is_some() {
            return Err(mistake(format!("`{}` is given twice", inputs[index].name)));
        }
    }
    match inputs
        .iter()
        .zip(&terms)
        .find(|it| !it.0.optional && it.1.is_none())
    {
        Some((input, _)) => Err(Mistake::new(
            at,
            format!("`{}` is missing from `{signature}`", input.name),
        )),
        None => Ok(terms),
    }
}
