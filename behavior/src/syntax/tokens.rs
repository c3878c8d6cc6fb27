//! Splits code into words, numbers, text and signs.

use super::tree::Mistake;
use crate::limits::{CODE_BYTES, NAME_CHARS};
use crate::spelling::quoted;

/// The operators and punctuation. Longer signs come first, so that the longest match wins.
const SIGNS: [&str; 28] = [
    "&&", "||", "==", "!=", "<=", ">=", "+=", "-=", "<", ">", "=", "+", "-", "*", "/", "%", "!",
    "(", ")", "[", "]", "{", "}", ",", ".", "?", ":", ";",
];

/// What a unit multiplies its number by, to give seconds, metres, m/s or degrees.
const UNITS: [(&str, f64); 9] = [
    ("km/h", 1.0 / 3.6),
    ("m/s", 1.0),
    ("km", 1e3),
    ("ms", 1e-3),
    ("s", 1.0),
    ("min", 60.0),
    ("h", 3_600.0),
    ("deg", 1.0),
    ("rad", 180.0 / std::f64::consts::PI),
];

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Kind {
    Number(f64),
    Text(String),
    /// In lower case.
    Word(String),
    Sign(&'static str),
    End,
}

#[derive(Clone, Debug)]
pub(super) struct Token {
    /// What it is.
    pub kind: Kind,
    /// Its first byte.
    pub at: usize,
    /// One past its last byte.
    pub end: usize,
    /// Whether a line break comes before it.
    pub starts_line: bool,
}

/// The tokens of `code`. The last is always [`Kind::End`].
pub(super) fn split(code: &str) -> Result<Vec<Token>, Mistake> {
    if code.len() > CODE_BYTES {
        let message = format!("this is longer than the limit of {CODE_BYTES} bytes");
        return Err(Mistake::new(0, message));
    }
    let mut tokens = Vec::new();
    let (mut at, mut starts_line) = (0, false);
    while let Some(first) = code[at..].chars().next() {
        let rest = &code[at..];
        if first.is_whitespace() {
            starts_line |= first == '\n';
            at += first.len_utf8();
        } else if first == '#' {
            at += rest.find('\n').unwrap_or(rest.len());
        } else {
            let (kind, length) = token(rest, first).map_err(|why| Mistake::new(at, why))?;
            tokens.push(Token {
                kind,
                at,
                end: at + length,
                starts_line: std::mem::take(&mut starts_line),
            });
            at += length;
        }
    }
    let at = tokens.last().map_or(0, |last| last.end);
    tokens.push(Token {
        kind: Kind::End,
        at,
        end: at,
        starts_line,
    });
    Ok(tokens)
}

/// The token that `rest` starts with, and its length.
fn token(rest: &str, first: char) -> Result<(Kind, usize), String> {
    if first.is_ascii_digit() {
        return number(rest);
    }
    if in_word(first) {
        let word = leading(rest, in_word);
        if word.len() > NAME_CHARS {
            return Err(format!("a name has at most {NAME_CHARS} characters"));
        }
        return Ok((Kind::Word(word.to_ascii_lowercase()), word.len()));
    }
    if first == '\'' || first == '"' {
        let text = leading(&rest[1..], |it| it != first && it != '\n');
        if !rest[1 + text.len()..].starts_with(first) {
            return Err(format!("this text has no closing {first}"));
        }
        return Ok((Kind::Text(text.to_owned()), text.len() + 2));
    }
    if let Some(sign) = SIGNS.iter().find(|sign| rest.starts_with(**sign)) {
        return Ok((Kind::Sign(sign), sign.len()));
    }
    let advice = match first {
        '‘' | '’' | '“' | '”' | '`' => "; put text in straight quotes, like 'this'",
        '&' => "; write `and`",
        '|' => "; write `or`",
        '–' | '—' | '−' => "; write a plain `-`",
        _ => "",
    };
    Err(format!(
        "`{}` has no meaning here{advice}",
        first.escape_debug()
    ))
}

fn number(rest: &str) -> Result<(Kind, usize), String> {
    let digits = |from: usize| leading(&rest[from..], |it| it.is_ascii_digit()).len();
    let mut length = digits(0);
    for joints in [&["."][..], &["e-", "e+", "e"]] {
        let joint = joints.iter().find(|it| rest[length..].starts_with(**it));
        if let Some(joint) = joint.filter(|joint| digits(length + joint.len()) > 0) {
            length += joint.len() + digits(length + joint.len());
        }
    }
    let (figures, after) = rest.split_at(length);
    let is_next = |unit: &str| {
        let start = after.get(..unit.len());
        start.is_some_and(|it| it.eq_ignore_ascii_case(unit))
            && !after[unit.len()..].starts_with(in_word)
    };
    let (unit, factor) = match (
        UNITS.iter().find(|it| is_next(it.0)),
        leading(after, in_word),
    ) {
        (Some(unit), _) => *unit,
        (None, "") => ("", 1.0),
        (None, "m" | "M") => {
            return Err(format!(
                "`m` could be metres or minutes; write {figures} for metres, or {figures}min"
            ));
        }
        (None, unit) => {
            let known = UNITS.map(|unit| unit.0).join(", ");
            return Err(format!(
                "{} is not a unit; the units are {known}",
                quoted(unit)
            ));
        }
    };
    match figures.parse::<f64>().map(|number| number * factor) {
        Ok(number) if number.is_finite() => Ok((Kind::Number(number), length + unit.len())),
        _ => Err("this number is too large".to_owned()),
    }
}

fn in_word(character: char) -> bool {
    character.is_ascii_alphanumeric() || character == '_'
}

fn leading(text: &str, belongs: impl Fn(char) -> bool) -> &str {
    &text[..text.find(|it| !belongs(it)).unwrap_or(text.len())]
}
