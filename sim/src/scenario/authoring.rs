//! What an editor of behaviour files needs to know.

use cgf_behavior::{Diagnostic, Source};
use serde::Serialize;
use serde_json::{Value, json};

use crate::agents::{BUILT_IN, load, words};
use crate::scenario::{Behaviors, Scenario};
use crate::text::Document;

/// A mistake or a warning at a place in a behaviour file.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Finding {
    /// The name of the document.
    pub file: String,
    /// From 1.
    pub line: usize,
    /// In characters, from 1.
    pub column: usize,
    /// What is wrong.
    pub message: String,
    /// Whether the files would be refused for it.
    pub fatal: bool,
}

impl Behaviors {
    /// The names and texts of the files that every node has.
    pub fn built_in() -> impl Iterator<Item = (&'static str, &'static str)> {
        BUILT_IN.iter().copied()
    }

    /// All that [`check`](Self::check) finds in files, each with its place.
    pub fn review(documents: &[Document], scenario: &Scenario) -> Vec<Finding> {
        let sources = documents
            .iter()
            .map(|file| Source::new(file.name(), file.text()));
        let (found, fatal) = match load(&sources.collect::<Vec<_>>(), &scenario.nominal_areas()) {
            Ok((_, warnings)) => (warnings, false),
            Err(error) => (error.mistakes, true),
        };
        let finding = |diagnostic: Diagnostic| Finding {
            file: diagnostic.file,
            line: diagnostic.line,
            column: diagnostic.column,
            message: diagnostic.message,
            fatal,
        };
        found.into_iter().map(finding).collect()
    }

    /// The words and the behaviours, as JSON: each with its `name`, `usage`, `about` and `topic`.
    pub fn palette(&self) -> Value {
        let words = words().map(|(topic, word)| {
            json!({
                "name": word.name(), "usage": word.signature(), "about": word.about(),
                "topic": topic, "question": word.is_question(),
            })
        });
        let behaviors = self.library.behaviors().iter().map(|behavior| {
            let parameters = behavior.parameters().iter().map(|parameter| {
                json!({"name": parameter.name(), "type": parameter.type_name(), "required": parameter.is_required()})
            });
            json!({
                "name": behavior.name(), "usage": behavior.signature(), "about": behavior.about(),
                "topic": "Behaviours", "question": false, "parameters": parameters.collect::<Vec<_>>(),
            })
        });
        words.chain(behaviors).collect()
    }
}
