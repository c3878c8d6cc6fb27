//! Parses statements, and the rules of inference.

use super::parser::{Parser, term};
use super::tokens::Kind;
use super::tree::{Form, Mistake, Operator, Sentence, SentenceForm, Term};

/// Parses statements that are separated by `;` or line breaks.
pub(crate) fn statements(code: &str) -> Result<Vec<Sentence>, Mistake> {
    let mut parser = Parser::new(code)?;
    let sentences = parser.sentences()?;
    parser.end()?;
    Ok(sentences)
}

/// Parses `if PREMISE then CONCLUSION with CERTAINTY` into its three parts. If `with` is left out,
/// the certainty is 1.
pub(crate) fn implication(code: &str) -> Result<(Term, String, f64), Mistake> {
    let mut parser = Parser::new(code)?;
    parser.require("if")?;
    let premise = parser.expression()?;
    parser.require("then")?;
    let mut certainty = if parser.accept("not") { -1.0 } else { 1.0 };
    let conclusion = parser.name()?;
    if parser.peek().kind != Kind::End {
        parser.require("with")?;
        let factor = parser.expression()?;
        match factor.form {
            Form::Number(number) if number <= 1.0 => certainty *= number,
            _ => {
                return Err(Mistake::new(
                    factor.at,
                    "a certainty is a number from 0 to 1",
                ));
            }
        }
        parser.end()?;
    }
    Ok((premise, conclusion, certainty))
}

impl Parser<'_> {
    fn sentences(&mut self) -> Result<Vec<Sentence>, Mistake> {
        let mut sentences = Vec::new();
        loop {
            let mut separated = sentences.is_empty() || self.peek().starts_line;
            while self.accept(";") {
                separated = true;
            }
            if self.peek().kind == Kind::End || self.sees("}") {
                return Ok(sentences);
            }
            if self.sees("and") || self.sees("else") {
                let message = "to do several things, write them in braces: { first(); second() }";
                return Err(Mistake::new(self.peek().at, message));
            }
            if !separated {
                return Err(self.expected("`;` or a new line"));
            }
            sentences.push(self.sentence()?);
        }
    }

    fn sentence(&mut self) -> Result<Sentence, Mistake> {
        if self.accept("if") {
            let start = self.peek().at;
            let condition = self.expression()?;
            let span = start..self.read_to();
            self.require("then")?;
            let yes = self.nested(Self::branch)?;
            let no = self.accept("else").then(|| self.nested(Self::branch));
            let form = SentenceForm::If(condition, yes, no.transpose()?.unwrap_or_default());
            return Ok(Sentence { span, form });
        }
        let start = self.peek().at;
        if !matches!(self.peek().kind, Kind::Word(_)) {
            return Err(self.expected("an action or an assignment"));
        }
        let subject = self.postfix()?;
        let changes = [("+=", Operator::Add), ("-=", Operator::Subtract)];
        let form = if self.accept("=") {
            SentenceForm::Assign(subject, self.expression()?)
        } else if let Some((_, operator)) = changes.into_iter().find(|it| self.accept(it.0)) {
            let operands = Box::new([subject.clone(), self.expression()?]);
            SentenceForm::Assign(subject, term(start, Form::Binary(operator, operands))?)
        } else if self.sees("==") {
            let message = "`==` compares; to set a variable, write `=`";
            return Err(Mistake::new(self.peek().at, message));
        } else {
            SentenceForm::Do(subject)
        };
        let span = start..self.read_to();
        Ok(Sentence { span, form })
    }

    /// One statement, or several in braces.
    fn branch(&mut self) -> Result<Vec<Sentence>, Mistake> {
        if !self.accept("{") {
            return Ok(vec![self.sentence()?]);
        }
        let sentences = self.sentences()?;
        self.require("}")?;
        Ok(sentences)
    }
}
