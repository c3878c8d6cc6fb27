//! The names that code calls, for an editor that has to rename them.

use super::statements::statements;
use super::tree::{Argument, Form, Sentence, SentenceForm};

/// The names, in lower case, that statements run as actions or behaviours, each with its byte
/// offset. For an action in `delegating`, the text of its first parameter, `behavior`, is such a
/// name too. Code that cannot be parsed has none.
pub fn called_names(code: &str, delegating: &[&str]) -> Vec<(usize, String)> {
    let mut names = Vec::new();
    gather(
        &statements(code).unwrap_or_default(),
        delegating,
        &mut names,
    );
    names
}

/// The parser has already limited the depth.
fn gather(sentences: &[Sentence], delegating: &[&str], names: &mut Vec<(usize, String)>) {
    for sentence in sentences {
        match &sentence.form {
            SentenceForm::If(_, yes, no) => {
                gather(yes, delegating, names);
                gather(no, delegating, names);
            }
            SentenceForm::Do(term) => match &term.form {
                Form::Call(name, arguments) if delegating.contains(&name.as_str()) => {
                    names.extend(delegate(arguments));
                }
                Form::Call(name, _) | Form::Name(name) => names.push((term.at, name.clone())),
                _ => {}
            },
            SentenceForm::Assign(..) => {}
        }
    }
}

fn delegate(arguments: &[Argument]) -> Option<(usize, String)> {
    let is_it = |argument: &&Argument| argument.name.as_ref().is_none_or(|it| it == "behavior");
    let value = &arguments.iter().find(is_it)?.value;
    let Form::Text(text) = &value.form else {
        return None;
    };
    let blanks = text.len() - text.trim_start().len();
    Some((value.at + 1 + blanks, text.trim().to_lowercase()))
}
