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
        let sources = documents.iter().map(|it| Source::new(it.name(), it.text()));
        let (found, fatal) = match load(&sources.collect::<Vec<_>>(), &scenario.nominal_areas()) {
            Ok((_, warnings)) => (warnings, false),
            Err(error) => (error.mistakes, true),
        };
        let finding = |it: Diagnostic| Finding {
            file: it.file,
            line: it.line,
            column: it.column,
            message: it.message,
            fatal,
        };
        found.into_iter().map(finding).collect()
    }

    /// The words and the behaviours, as JSON: each with its `name`, `usage`, `about` and `topic`.
    pub fn palette(&self) -> Value {
        let words = words().map(|(topic, it)| {
            json!({
                "name": it.name(), "usage": it.signature(), "about": it.about(),
                "topic": topic, "question": it.is_question(),
            })
        });
        let behaviors = self.library.behaviors().iter().map(|it| {
            let parameters = it.parameters().iter().map(|it| {
                json!({"name": it.name(), "type": it.type_name(), "required": it.is_required()})
            });
            json!({
                "name": it.name(), "usage": it.signature(), "about": it.about(),
                "topic": "Behaviours", "question": false, "parameters": parameters.collect::<Vec<_>>(),
            })
        });
        words.chain(behaviors).collect()
    }
}
