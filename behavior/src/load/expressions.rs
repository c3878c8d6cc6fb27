//! Checks the types of an expression, and resolves its names to indices.

use super::document::Node;
use crate::program::{BUILTINS, Condition, Expr, Library, NameKind, Place, Slot};
use crate::spelling::{self, quoted};
use crate::syntax::{Form, Mistake, Operator, Term};
use crate::value::{Type, Value};

pub(super) type Compiled<T> = Result<T, Mistake>;

/// Where a piece of code is written, which decides the words that the code may use.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Setting {
    State,
    Catch,
    Always,
    /// A parameter's default or a local's initial value, evaluated before the frame has a state.
    Opening,
    /// The evidence of an inference.
    Evidence,
    /// An expression that is evaluated with no agent.
    Impersonal,
}

pub(super) struct Compiler<'a> {
    /// What is declared so far.
    pub library: &'a Library,
    /// The parameters and locals that are in scope.
    pub slots: &'a [Slot],
    /// How many of the slots are parameters.
    pub parameters: usize,
    /// Whether the code is in one of the host's own files, where a behaviour never hides a word.
    pub is_hosts: bool,
    /// Where the code stands.
    pub setting: Setting,
    /// `Some` inside a condition, and then whether the condition has used `received`.
    pub reads_messages: Option<bool>,
    /// The last resort for an unknown name: the host can give code to compile in the name's place.
    pub shorthand: &'a dyn Fn(&str) -> Option<String>,
}

impl<'a> Compiler<'a> {
    pub fn new(library: &'a Library, slots: &'a [Slot], setting: Setting) -> Self {
        Self {
            library,
            slots,
            parameters: 0,
            is_hosts: false,
            setting,
            reads_messages: None,
            shorthand: &|_| None,
        }
    }

    /// For the code in a node of a file.
    pub fn at(node: &Node, library: &'a Library, slots: &'a [Slot], setting: Setting) -> Self {
        Self {
            is_hosts: library.hosts_files[node.spot.file],
            ..Self::new(library, slots, setting)
        }
    }

    pub fn condition(&mut self, term: &Term, text: &str, line: usize) -> Compiled<Condition> {
        self.reads_messages = Some(false);
        let expr = self.typed(term, Type::Boolean, "a condition");
        Ok(Condition {
            reads_messages: self.reads_messages.take() == Some(true),
            expr: expr?,
            text: spelling::one_line(text),
            line,
        })
    }

    /// Compiles a term that must have the `expected` type. `what` names the term's use in an error.
    pub fn typed(&mut self, term: &Term, expected: Type, what: &str) -> Compiled<Expr> {
        if let (Form::List(items), Type::List(&item)) = (&term.form, expected)
            && item != Type::Any
        {
            let items = items.iter().map(|it| self.typed(it, item, "this item"));
            return Ok(list(items.collect::<Compiled<_>>()?));
        }
        let compiled = self.term(term).map_err(|mut mistake| {
            // With no agent, the host's shorthand has already tried the name as an entity's.
            mistake.may_be_entity |= matches!(term.form, Form::Name(_))
                && matches!(expected, Type::Entity | Type::Position)
                && self.setting != Setting::Impersonal
                && mistake.message.starts_with("unknown name")
                && self.library.word("entity").is_some();
            mistake
        })?;
        convert(compiled, expected, term.at, what)
    }

    pub fn term(&mut self, term: &Term) -> Compiled<(Expr, Type)> {
        Ok(match &term.form {
            Form::Number(number) => (Expr::Constant((*number).into()), Type::Number),
            Form::Text(text) => (Expr::Constant(text.as_str().into()), Type::Text),
            Form::Name(name) => self.name(name, term.at)?,
            Form::Call(name, arguments) => self.question(name, arguments, term.at)?,
            Form::Member(owner, member) => self.member(term, owner, member)?,
            Form::Index(pair) => {
                let (items, Type::List(item)) = self.term(&pair[0])? else {
                    return Err(Mistake::new(term.at, "only a list has items"));
                };
                let index = self.typed(&pair[1], Type::Number, "an index")?;
                (Expr::Index(Box::new([items, index])), *item)
            }
            Form::List(items) => {
                let (mut exprs, mut common) = (Vec::new(), Type::Any);
                for item in items {
                    let (expr, kind) = self.term(item)?;
                    common = common
                        .unify(kind)
                        .ok_or_else(|| mismatch(item.at, "this item", common, kind))?;
                    exprs.push(expr);
                }
                let nested = || Mistake::new(term.at, "a list cannot hold lists");
                (list(exprs), common.listed().ok_or_else(nested)?)
            }
            Form::Position(pair) => match self.pair(pair, Type::Number, "a coordinate")? {
                [
                    Expr::Constant(Value::Number(x)),
                    Expr::Constant(Value::Number(y)),
                ] => (Expr::Constant([x, y].into()), Type::Position),
                pair => (Expr::Position(pair.into()), Type::Position),
            },
            Form::Not(inner) => {
                let inner = self.typed(inner, Type::Boolean, "what follows `not`")?;
                (Expr::Not(inner.into()), Type::Boolean)
            }
            Form::Negative(inner) => match self.typed(inner, Type::Number, "what follows `-`")? {
                Expr::Constant(Value::Number(it)) => {
                    (Expr::Constant((0.0 - it).into()), Type::Number)
                }
                inner => {
                    let pair = Box::new([Expr::Constant(0.0.into()), inner]);
                    (Expr::Arithmetic(Operator::Subtract, pair), Type::Number)
                }
            },
            Form::Binary(operator, pair) => self.binary(*operator, pair)?,
            Form::Choice(three) => {
                let condition = self.typed(&three[0], Type::Boolean, "what comes before `?`")?;
                let ((yes, first), (no, second)) = (self.term(&three[1])?, self.term(&three[2])?);
                let differs = || mismatch(three[2].at, "what follows `:`", first, second);
                (
                    Expr::Choice(Box::new([condition, yes, no])),
                    first.unify(second).ok_or_else(differs)?,
                )
            }
        })
    }

    /// Finds the parameter, local, variable or blackboard entry with this name.
    pub fn place(&self, name: &str) -> Option<(Place, Type)> {
        if let Some(slot) = self.slots.iter().position(|it| it.name == name) {
            return Some((Place::Slot(slot), self.slots[slot].kind));
        }
        let (kind, declared, place): (_, _, fn(usize) -> Place) = match name.contains('.') {
            _ if self.setting == Setting::Impersonal => return None,
            true => (NameKind::Blackboard, &self.library.shared, Place::Shared),
            false => (NameKind::Variable, &self.library.variables, Place::Variable),
        };
        let name = self.sees(kind, name).then(|| self.resolve(kind, name))?;
        let index = declared.iter().position(|it| it.name == name)?;
        Some((place(index), declared[index].kind))
    }

    /// The names that [`place`](Self::place) knows.
    pub fn place_names(&self) -> impl Iterator<Item = &'a str> + use<'a> {
        let declared = self.library.variables.iter().chain(&self.library.shared);
        let slots = self.slots.iter().map(|it| it.name.as_str());
        slots.chain(declared.map(|it| it.name.as_str()))
    }

    fn name(&mut self, name: &str, at: usize) -> Compiled<(Expr, Type)> {
        let vocabulary = &self.library.vocabulary;
        if let Some((place, kind)) = self.place(name) {
            return Ok((Expr::Read(place), kind));
        }
        let constant = match name {
            "me" if self.setting != Setting::Impersonal => return Ok((Expr::Me, Type::Entity)),
            "true" | "false" => Some((name == "true").into()),
            "nothing" => Some(Value::Nothing),
            _ => self.constant(name),
        };
        if let Some(value) = constant {
            let kind = value.kind();
            return Ok((Expr::Constant(value), kind));
        }
        if let Some(code) = (self.shorthand)(name) {
            let compiled = crate::syntax::expression(&code).and_then(|term| self.term(&term));
            return compiled.map_err(|mistake| Mistake { at, ..mistake });
        }
        let mut words = vocabulary
            .words
            .iter()
            .chain(BUILTINS.iter().map(|row| &row.1));
        if words.any(|word| word.name == name) {
            return Err(Mistake::new(
                at,
                format!("`{name}` needs brackets: write `{name}(...)`"),
            ));
        }
        let constants = vocabulary.constants.keys().map(String::as_str);
        let known = self
            .place_names()
            .chain(constants)
            .chain(["true", "false", "nothing"]);
        Err(Mistake::new(at, spelling::unknown("name", name, known)))
    }

    /// The answer or the defined value of this name. An area or an entity that has the name of an
    /// answer hides that answer, but not from the host's code.
    fn constant(&self, name: &str) -> Option<Value> {
        let vocabulary = &self.library.vocabulary;
        let answer = vocabulary.answers.contains(name).then(|| Value::from(name));
        let is_later = answer.is_some() && !vocabulary.shares(NameKind::Answer, name);
        let defined = vocabulary.constants.get(name).cloned();
        if is_later && self.is_hosts {
            answer
        } else if is_later && defined == answer && (self.shorthand)(name).is_some() {
            None
        } else {
            defined
        }
    }

    fn member(&mut self, whole: &Term, owner: &Term, member: &str) -> Compiled<(Expr, Type)> {
        if let (Form::Name(board), Some(name)) = (&owner.form, whole.dotted_name())
            && self.place(board).is_none()
        {
            let inference = self.resolve(NameKind::Behavior, board);
            if self.sees(NameKind::Behavior, board)
                && self
                    .library
                    .inferences
                    .iter()
                    .any(|it| it.name == inference)
            {
                return self.question(&name, &[], whole.at);
            }
            let board = &self.resolve(NameKind::Blackboard, board);
            let mut shared = self.library.shared.iter();
            if shared.any(|it| it.name.split('.').next() == Some(board)) {
                return self.name(&name, whole.at);
            }
        }
        let position = self.typed(owner, Type::Position, "what comes before `.`")?;
        match ["x", "y"].iter().position(|axis| *axis == member) {
            Some(axis) => Ok((Expr::Coordinate(position.into(), axis), Type::Number)),
            None => {
                let message = format!("a position has `x` and `y`, but no {}", quoted(member));
                Err(Mistake::new(whole.at, message))
            }
        }
    }

    fn pair(&mut self, pair: &[Term; 2], kind: Type, what: &str) -> Compiled<[Expr; 2]> {
        Ok([
            self.typed(&pair[0], kind, what)?,
            self.typed(&pair[1], kind, what)?,
        ])
    }

    fn binary(&mut self, operator: Operator, pair: &[Term; 2]) -> Compiled<(Expr, Type)> {
        use Operator::*;
        match operator {
            And | Or => {
                let pair = self.pair(pair, Type::Boolean, "each side of `and` or `or`")?;
                return Ok((Expr::Logic(operator, pair.into()), Type::Boolean));
            }
            Less | AtMost | Greater | AtLeast => {
                let pair = self.pair(pair, Type::Number, "each side of this comparison")?;
                return Ok((Expr::Compare(operator, pair.into()), Type::Boolean));
            }
            _ => {}
        }
        let (left, right) = (self.term(&pair[0])?, self.term(&pair[1])?);
        let both = |left, right, first: Type, second: Type| -> Compiled<Box<[Expr; 2]>> {
            let left = convert(left, first, pair[0].at, "this side")?;
            Ok(Box::new([
                left,
                convert(right, second, pair[1].at, "this side")?,
            ]))
        };
        let (number, position) = (Type::Number, Type::Position);
        Ok(match (operator, left.1, right.1) {
            (Equal | Unequal, a, b) if a.unify(b).is_none() => {
                let message = format!("this compares {} with {}", a.phrase(), b.phrase());
                return Err(Mistake::new(pair[0].at, message));
            }
            (Equal | Unequal, ..) => (
                Expr::Logic(operator, [left.0, right.0].into()),
                Type::Boolean,
            ),
            (Add, Type::Text, _) | (Add, _, Type::Text) => {
                (Expr::Join([left.0, right.0].into()), Type::Text)
            }
            (Add | Subtract, Type::Position | Type::Entity, _) => (
                Expr::Geometry(operator, both(left, right, position, position)?),
                position,
            ),
            (Multiply | Divide, Type::Position, _) => (
                Expr::Geometry(operator, both(left, right, position, number)?),
                position,
            ),
            (Multiply, Type::Number, Type::Position) => {
                (Expr::Geometry(operator, [right.0, left.0].into()), position)
            }
            _ => (
                Expr::Arithmetic(operator, both(left, right, number, number)?),
                number,
            ),
        })
    }
}

/// Converts a compiled term to the `expected` type. An entity converts to its position.
pub(super) fn convert(
    (expr, found): (Expr, Type),
    expected: Type,
    at: usize,
    what: &str,
) -> Compiled<Expr> {
    match (expected, found) {
        (Type::Position, Type::Entity) => Ok(Expr::Locate(expr.into())),
        _ if expected.unify(found).is_some() => Ok(expr),
        _ => Err(mismatch(at, what, expected, found)),
    }
}

fn mismatch(at: usize, what: &str, expected: Type, found: Type) -> Mistake {
    let advice = match (expected, found) {
        (Type::Position, Type::Number | Type::Text) => "; write a position as (1200, 800)",
        (Type::Boolean, Type::Number) => "; compare it with something",
        (Type::Text, _) => "; join it to text, as in 'value: ' + value",
        _ => "",
    };
    let (expected, found) = (expected.phrase(), found.phrase());
    Mistake::new(
        at,
        format!("{what} must be {expected}, but this is {found}{advice}"),
    )
}

/// A list, as one shared constant if all its items are constants.
fn list(items: Vec<Expr>) -> Expr {
    let constant = |item: &Expr| match item {
        Expr::Constant(value) => Some(value.clone()),
        _ => None,
    };
    match items.iter().map(constant).collect() {
        Some(values) => Expr::Constant(values),
        None => Expr::List(items.into()),
    }
}
