//! Compiles statements into a flat list, with jumps for `if`.

use super::calls::{Callee, bind};
use super::document::Node;
use super::expressions::{Compiled, Compiler, Setting};
use crate::limits::{RETRIES, STATEMENTS};
use crate::program::{Builtin, Command, Expr, Op, Place, Statement};
use crate::spelling;
use crate::syntax::{Argument, Form, Mistake, Sentence, SentenceForm, Term};
use crate::value::{Type, Value};
use crate::vocabulary::Word;

/// How many times `retry` tries again when the call gives no count.
const RETRIES_DEFAULT: u8 = 3;

/// The statements of one state, as they are compiled.
#[derive(Default)]
pub(super) struct Block {
    /// The statements that have been compiled so far.
    pub statements: Vec<Statement>,
    /// The behaviours that the last node called, each with the call's byte offset in that node.
    pub calls: Vec<(usize, usize)>,
}

impl Compiler<'_> {
    /// Adds sentences, which were parsed from the text of `node`, to a block.
    pub fn sentences(
        &mut self,
        sentences: &[Sentence],
        node: &Node,
        block: &mut Block,
    ) -> Compiled<()> {
        for sentence in sentences {
            let at = sentence.span.start;
            if block.statements.len() >= STATEMENTS {
                return Err(Mistake::new(
                    at,
                    format!("a state has at most {STATEMENTS} statements"),
                ));
            }
            let code = &node.text().unwrap_or_default()[sentence.span.clone()];
            let (text, line) = (spelling::one_line(code), node.spot_within(at).line);
            let op = match &sentence.form {
                SentenceForm::Assign(place, value) => self.assignment(place, value)?,
                SentenceForm::Do(term) => self.action(term, &text, line)?,
                SentenceForm::If(condition, yes, no) => {
                    let condition = self.condition(condition, code, line)?;
                    let (test, text) = (block.statements.len(), format!("if {text}"));
                    block.statements.push(jump(line));
                    self.sentences(yes, node, block)?;
                    let mut otherwise = block.statements.len();
                    if !no.is_empty() {
                        block.statements.push(jump(line));
                        self.sentences(no, node, block)?;
                        block.statements[otherwise].op = Op::Jump(block.statements.len());
                        otherwise += 1;
                    }
                    block.statements[test] = Statement {
                        op: Op::Unless(condition, otherwise),
                        text,
                        line,
                    };
                    continue;
                }
            };
            let waits = matches!(
                op,
                Op::Call(..) | Op::Wait(_) | Op::WaitUntil(_) | Op::Finish
            );
            if waits && self.setting == Setting::Always {
                let message =
                    "`always` runs in an instant, so it cannot wait, finish or call a behaviour";
                return Err(Mistake::new(at, message));
            }
            if let Op::Call(behavior, _) = op {
                block.calls.push((behavior, at));
            }
            block.statements.push(Statement { op, text, line });
        }
        Ok(())
    }

    fn assignment(&mut self, place: &Term, value: &Term) -> Compiled<Op> {
        let mistake = |message: String| Err(Mistake::new(place.at, message));
        let Some(name) = place.dotted_name() else {
            return mistake("only a local, a variable or a blackboard entry can be set".into());
        };
        match self.place(&name) {
            Some((Place::Slot(slot), _)) if slot < self.parameters => mistake(format!(
                "`{name}` is a parameter, which cannot change; copy it to a local"
            )),
            Some((place, kind)) => Ok(Op::Assign(
                place,
                self.typed(value, kind, &format!("`{name}`"))?,
            )),
            None => {
                let why = spelling::unknown("variable", &name, self.place_names());
                mistake(format!(
                    "{why} (declare it in `locals`, or under [variables])"
                ))
            }
        }
    }

    /// Compiles a call as a statement. A call with no arguments may leave out its brackets.
    fn action(&mut self, term: &Term, text: &str, line: usize) -> Compiled<Op> {
        let (name, arguments) = match &term.form {
            Form::Call(name, arguments) => (name, &arguments[..]),
            Form::Name(name) => (name, &[][..]),
            _ => return Err(Mistake::new(term.at, "expected an action or an assignment")),
        };
        match self.callee(name, term.at, false)? {
            Callee::Behavior(index) => {
                let behavior = &self.library.behaviors[index];
                let inputs: Vec<_> = behavior
                    .parameters
                    .iter()
                    .map(|it| it.input.clone())
                    .collect();
                let arguments =
                    self.arguments(&inputs, &behavior.signature(), arguments, term.at)?;
                for (parameter, argument) in behavior.parameters.iter().zip(&arguments) {
                    if let Expr::Constant(value) = argument {
                        parameter
                            .admit(value)
                            .map_err(|it| Mistake::new(term.at, it.reason()))?;
                    }
                }
                Ok(Op::Call(index, arguments))
            }
            Callee::Word(index, word) if !word.is_question() => Ok(Op::Act(
                index,
                self.arguments(&word.inputs, word.signature(), arguments, term.at)?,
            )),
            Callee::Builtin(Builtin::Command(command), _, word) => {
                self.command(command, word, arguments, term.at, (text, line))
            }
            _ => {
                let message = format!(
                    "`{name}` only gives a value; use it in a condition, or set a variable to it"
                );
                Err(Mistake::new(term.at, message))
            }
        }
    }

    fn command(
        &mut self,
        command: Command,
        word: &Word,
        arguments: &[Argument],
        at: usize,
        (text, line): (&str, usize),
    ) -> Compiled<Op> {
        let terms = bind(&word.inputs, word.signature(), arguments, at)?;
        let argument = |compiler: &mut Self, index: usize| {
            compiler.argument(&word.inputs[index], terms[index])
        };
        Ok(match command {
            Command::Wait => Op::Wait(argument(self, 0)?),
            Command::WaitUntil => Op::WaitUntil(self.condition(&arguments[0].value, text, line)?),
            Command::Send => {
                let message = self.message(terms[1])?;
                let declared = &self.library.messages[message];
                let content = match (terms[2], declared.kind) {
                    (None, Type::Any) => Expr::Constant(Value::Nothing),
                    (Some(content), kind) if kind != Type::Any => {
                        self.typed(content, kind, "`content`")?
                    }
                    (_, kind) => {
                        let message =
                            format!("the message `{}` carries {}", declared.name, kind.phrase());
                        return Err(Mistake::new(terms[2].map_or(at, |it| it.at), message));
                    }
                };
                Op::Send(
                    message,
                    Box::new([argument(self, 0)?, content, argument(self, 3)?]),
                )
            }
            Command::Become => self
                .descriptor(&terms)
                .map(|(tree, node)| Op::Become(tree, node))?,
            Command::Fail => Op::Fail(Box::new([argument(self, 0)?, argument(self, 1)?])),
            Command::Finish => Op::Finish,
            _ if self.setting != Setting::Catch => {
                return Err(Mistake::new(
                    at,
                    format!("`{}` can only be used in `catch`", word.name),
                ));
            }
            Command::Resume => Op::Resume,
            Command::Rethrow => Op::Rethrow,
            Command::Retry => match terms[0].map(|it| &it.form) {
                None => Op::Retry(RETRIES_DEFAULT),
                Some(&Form::Number(times)) if times.fract() == 0.0 && times <= RETRIES.into() => {
                    Op::Retry(times as u8)
                }
                Some(_) => {
                    return Err(Mistake::new(
                        at,
                        format!("`retry` takes a plain whole number, up to {RETRIES}"),
                    ));
                }
            },
        })
    }
}

/// A jump whose target is yet to be filled in.
pub(super) fn jump(line: usize) -> Statement {
    Statement {
        op: Op::Jump(0),
        text: String::new(),
        line,
    }
}
