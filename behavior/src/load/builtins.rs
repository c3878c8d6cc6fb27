//! Compiles the built-in questions, whose arguments can be names or have any type.

use super::expressions::{Compiled, Compiler, Setting, convert};
use crate::program::{BUILTINS, Builtin, Expr, Function, NameKind};
use crate::spelling;
use crate::syntax::{Form, Mistake, Term};
use crate::value::Type;

impl Compiler<'_> {
    /// The declared message that a term names.
    pub fn message(&self, term: Option<&Term>) -> Compiled<usize> {
        let (name, at) = bare_word(term)?;
        let declared = self.library.messages.iter().map(|it| it.name.as_str());
        let advice = |why| {
            Mistake::new(
                at,
                format!("{why} (messages are declared under [messages])"),
            )
        };
        spelling::find("message", &self.resolve(NameKind::Message, name), declared).map_err(advice)
    }

    /// The descriptor tree and the node in it that two terms name.
    pub fn descriptor(&self, terms: &[Option<&Term>]) -> Compiled<(usize, u16)> {
        let ((tree, tree_at), (node, node_at)) = (bare_word(terms[0])?, bare_word(terms[1])?);
        let tree = self
            .library
            .find_tree(&self.resolve(NameKind::Descriptor, tree))
            .map_err(|why| Mistake::new(tree_at, why))?;
        let node = self.library.trees[tree].find(node);
        Ok((tree, node.map_err(|why| Mistake::new(node_at, why))?))
    }

    pub fn builtin(
        &mut self,
        builtin: Builtin,
        index: usize,
        terms: &[Option<&Term>],
        kind: Type,
        at: usize,
    ) -> Compiled<(Expr, Type)> {
        use Function::*;
        let word = &BUILTINS[index].1;
        let only = |place: &str| {
            Err(Mistake::new(
                at,
                format!("`{}` can only be used {place}", word.name),
            ))
        };
        let expr = match builtin {
            Builtin::Function(Error | ErrorCode) if self.setting != Setting::Catch => {
                return only("in `catch`");
            }
            Builtin::Function(Done | After | Elapsed)
                if matches!(self.setting, Setting::Opening | Setting::Evidence) =>
            {
                return only("in a state");
            }
            Builtin::Function(function @ (Pick | Contains | Append | Without)) => {
                return self.list_function(function, index, terms);
            }
            Builtin::Function(function) => {
                let arguments = word
                    .inputs
                    .iter()
                    .zip(terms)
                    .map(|(input, term)| self.argument(input, *term));
                Expr::Apply(function, index, arguments.collect::<Compiled<_>>()?)
            }
            Builtin::Received if self.reads_messages.is_none() => return only("in a condition"),
            Builtin::Received => {
                self.reads_messages = Some(true);
                Expr::Received(self.message(terms[0])?)
            }
            Builtin::Content => {
                let message = self.message(terms[0])?;
                return match self.library.messages[message].kind {
                    Type::Any => only("for a message that is declared with a type"),
                    kind => Ok((Expr::Content(message), kind)),
                };
            }
            Builtin::Sender => Expr::Sender(self.message(terms[0])?),
            Builtin::Is => self
                .descriptor(terms)
                .map(|(tree, node)| Expr::Is(tree, node))?,
            Builtin::Explain => match self.argument(&word.inputs[0], terms[0])? {
                Expr::Infer {
                    inference,
                    fact,
                    arguments,
                    ..
                } => Expr::Infer {
                    inference,
                    fact,
                    explain: true,
                    arguments,
                },
                _ => return only("on a conclusion of an inference"),
            },
            Builtin::Command(_) => return only("in `do`"),
        };
        Ok((expr, kind))
    }

    /// Compiles a function whose types depend on the type of its list argument.
    fn list_function(
        &mut self,
        function: Function,
        index: usize,
        terms: &[Option<&Term>],
    ) -> Compiled<(Expr, Type)> {
        let mut terms = terms.iter().flatten();
        let first = terms
            .next()
            .expect("`bind` has found the list, which is required");
        let (items, Type::List(&(mut item))) = self.term(first)? else {
            return Err(Mistake::new(first.at, "`items` must be a list"));
        };
        let mut arguments = vec![items];
        if let Some(second) = terms.next() {
            let compiled = self.term(second)?;
            item = item.unify(compiled.1).unwrap_or(item);
            arguments.push(convert(compiled, item, second.at, "`item`")?);
        }
        let kind = match function {
            Function::Pick => item,
            Function::Contains => Type::Boolean,
            _ => item
                .listed()
                .ok_or_else(|| Mistake::new(first.at, "a list cannot hold lists"))?,
        };
        Ok((Expr::Apply(function, index, arguments.into()), kind))
    }
}

fn bare_word(term: Option<&Term>) -> Compiled<(&str, usize)> {
    let term = term.expect("`bind` has found every required argument");
    match &term.form {
        Form::Name(word) | Form::Text(word) => Ok((word, term.at)),
        _ => Err(Mistake::new(term.at, "this must be a plain name")),
    }
}
