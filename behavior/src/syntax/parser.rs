//! Parses expressions, by precedence climbing.

use super::tokens::{self, Kind, Token};
use super::tree::{Argument, Form, Mistake, Operator, Term};
use crate::limits::NESTING;
use crate::spelling::quoted;

/// How tightly comparisons bind. `not` takes a whole comparison.
const COMPARISON: u8 = 3;

/// Each operator's spelling, and how tightly it binds.
const OPERATORS: [(&str, Operator, u8); 15] = [
    ("or", Operator::Or, 1),
    ("||", Operator::Or, 1),
    ("and", Operator::And, 2),
    ("&&", Operator::And, 2),
    ("==", Operator::Equal, COMPARISON),
    ("!=", Operator::Unequal, COMPARISON),
    ("<", Operator::Less, COMPARISON),
    ("<=", Operator::AtMost, COMPARISON),
    (">", Operator::Greater, COMPARISON),
    (">=", Operator::AtLeast, COMPARISON),
    ("+", Operator::Add, 4),
    ("-", Operator::Subtract, 4),
    ("*", Operator::Multiply, 5),
    ("/", Operator::Divide, 5),
    ("%", Operator::Remainder, 5),
];

/// Parses code that is one expression.
pub(crate) fn expression(code: &str) -> Result<Term, Mistake> {
    let mut parser = Parser::new(code)?;
    let term = parser.expression()?;
    parser.end()?;
    Ok(term)
}

pub(super) struct Parser<'a> {
    /// What is parsed.
    code: &'a str,
    /// Ends with [`Kind::End`].
    tokens: Vec<Token>,
    /// The index of the next token to read. It never goes past the last token.
    next: usize,
    /// Levels of recursion.
    nesting: usize,
}

impl<'a> Parser<'a> {
    pub fn new(code: &'a str) -> Result<Self, Mistake> {
        Ok(Self {
            code,
            tokens: tokens::split(code)?,
            next: 0,
            nesting: 0,
        })
    }

    pub fn peek(&self) -> &Token {
        &self.tokens[self.next]
    }

    /// One past the last byte that was read.
    pub fn read_to(&self) -> usize {
        self.next.checked_sub(1).map_or(0, |it| self.tokens[it].end)
    }

    pub fn sees(&self, spelling: &str) -> bool {
        match &self.peek().kind {
            Kind::Sign(sign) => *sign == spelling,
            Kind::Word(word) => word == spelling,
            _ => false,
        }
    }

    pub fn accept(&mut self, spelling: &str) -> bool {
        let seen = self.sees(spelling);
        self.next += usize::from(seen);
        seen
    }

    pub fn require(&mut self, spelling: &str) -> Result<(), Mistake> {
        match self.accept(spelling) {
            true => Ok(()),
            false => Err(self.expected(&format!("`{spelling}`"))),
        }
    }

    pub fn end(&self) -> Result<(), Mistake> {
        match self.peek().kind {
            Kind::End => Ok(()),
            _ => Err(self.expected("an operator or the end")),
        }
    }

    pub fn expected(&self, what: &str) -> Mistake {
        let token = self.peek();
        let message = match &token.kind {
            Kind::End => format!("expected {what}, but it ends here"),
            Kind::Sign("=") => "`=` sets a variable; to compare, write `==`".to_owned(),
            _ => {
                let found = quoted(&self.code[token.at..token.end]);
                format!("expected {what}, but found {found}")
            }
        };
        Mistake::new(token.at, message)
    }

    /// Runs `parse` one level of nesting deeper.
    pub fn nested<T>(
        &mut self,
        parse: impl FnOnce(&mut Self) -> Result<T, Mistake>,
    ) -> Result<T, Mistake> {
        if self.nesting >= NESTING {
            return Err(too_deep(self.peek().at));
        }
        self.nesting += 1;
        let result = parse(self);
        self.nesting -= 1;
        result
    }

    pub fn expression(&mut self) -> Result<Term, Mistake> {
        let condition = self.binary(0)?;
        if !self.accept("?") {
            return Ok(condition);
        }
        let yes = self.nested(Self::expression)?;
        self.require(":")?;
        let no = self.nested(Self::expression)?;
        term(condition.at, Form::Choice(Box::new([condition, yes, no])))
    }

    fn binary(&mut self, binding_min: u8) -> Result<Term, Mistake> {
        let mut left = self.unary()?;
        let mut compared = false;
        while let Some(&(_, operator, binding)) = OPERATORS.iter().find(|it| self.sees(it.0))
            && binding >= binding_min
        {
            if compared && binding == COMPARISON {
                let message = "comparisons cannot be chained; write `a < b and b < c`";
                return Err(Mistake::new(self.peek().at, message));
            }
            compared = binding == COMPARISON;
            self.next += 1;
            let right = self.binary(binding + 1)?;
            left = term(left.at, Form::Binary(operator, Box::new([left, right])))?;
        }
        Ok(left)
    }

    fn unary(&mut self) -> Result<Term, Mistake> {
        let at = self.peek().at;
        let form = if self.accept("not") {
            Form::Not(self.nested(|parser| parser.binary(COMPARISON))?.into())
        } else if self.accept("!") {
            Form::Not(self.nested(Self::unary)?.into())
        } else if self.accept("-") {
            Form::Negative(self.nested(Self::unary)?.into())
        } else {
            return self.postfix();
        };
        term(at, form)
    }

    /// Parses a value, and the member accesses, indices and call arguments that follow it.
    pub fn postfix(&mut self) -> Result<Term, Mistake> {
        let mut left = self.primary()?;
        loop {
            let at = left.at;
            let form = if self.accept(".") {
                Form::Member(left.into(), self.name()?)
            } else if self.accept("[") {
                let index = self.nested(Self::expression)?;
                self.require("]")?;
                Form::Index(Box::new([left, index]))
            } else if let Some(name) = left.dotted_name().filter(|_| self.accept("(")) {
                Form::Call(name, self.items(")", Self::argument)?)
            } else {
                return Ok(left);
            };
            left = term(at, form)?;
        }
    }

    fn primary(&mut self) -> Result<Term, Mistake> {
        let at = self.peek().at;
        if self.accept("[") {
            return term(at, Form::List(self.items("]", Self::expression)?));
        }
        if self.accept("(") {
            let first = self.nested(Self::expression)?;
            let second = self.accept(",").then(|| self.nested(Self::expression));
            let second = second.transpose()?;
            self.require(")")?;
            return match second {
                Some(second) => term(at, Form::Position(Box::new([first, second]))),
                None => Ok(first),
            };
        }
        let reserved = ["if", "then", "else", "and", "or", "not"];
        let form = match &self.peek().kind {
            Kind::Number(number) => Form::Number(*number),
            Kind::Text(text) => Form::Text(text.clone()),
            Kind::Word(word) if !reserved.contains(&word.as_str()) => Form::Name(word.clone()),
            _ => return Err(self.expected("a value")),
        };
        self.next += 1;
        term(at, form)
    }

    pub fn name(&mut self) -> Result<String, Mistake> {
        let Kind::Word(word) = self.peek().kind.clone() else {
            return Err(self.expected("a name"));
        };
        self.next += 1;
        Ok(word)
    }

    fn argument(&mut self) -> Result<Argument, Mistake> {
        let at = self.peek().at;
        let after = self.tokens.get(self.next + 1).map(|token| &token.kind);
        let mut name = None;
        if after == Some(&Kind::Sign("=")) {
            name = Some(self.name()?);
            self.next += 1;
        }
        let value = self.expression()?;
        Ok(Argument { at, name, value })
    }

    /// Parses a comma-separated list of items, and its closing bracket.
    fn items<T>(
        &mut self,
        close: &str,
        item: fn(&mut Self) -> Result<T, Mistake>,
    ) -> Result<Vec<T>, Mistake> {
        let mut items = Vec::new();
        while !self.accept(close) {
            items.push(self.nested(item)?);
            if !self.sees(close) && !self.accept(",") {
                return Err(self.expected(&format!("`,` or `{close}`")));
            }
        }
        Ok(items)
    }
}

impl Term {
    /// The term as a name, if it has the form `a` or `a.b`.
    pub fn dotted_name(&self) -> Option<String> {
        match &self.form {
            Form::Name(name) => Some(name.clone()),
            Form::Member(owner, member) => match &owner.form {
                Form::Name(owner) => Some(format!("{owner}.{member}")),
                _ => None,
            },
            _ => None,
        }
    }
}

/// Builds a term, and refuses one that is nested too deeply for later recursion to be safe.
pub(super) fn term(at: usize, form: Form) -> Result<Term, Mistake> {
    let deepest = |terms: &[Term]| terms.iter().map(|term| term.depth).max();
    let below = match &form {
        Form::Number(_) | Form::Text(_) | Form::Name(_) => None,
        Form::Member(inner, _) | Form::Not(inner) | Form::Negative(inner) => Some(inner.depth),
        Form::Call(_, arguments) => arguments.iter().map(|it| it.value.depth).max(),
        Form::Index(pair) | Form::Position(pair) | Form::Binary(_, pair) => deepest(&**pair),
        Form::List(items) => deepest(items),
        Form::Choice(three) => deepest(&**three),
    };
    match below.unwrap_or(0) + 1 {
        depth if depth > NESTING => Err(too_deep(at)),
        depth => Ok(Term { at, depth, form }),
    }
}

fn too_deep(at: usize) -> Mistake {
    let message = format!("this is nested deeper than the limit of {NESTING} levels");
    Mistake::new(at, message)
}
