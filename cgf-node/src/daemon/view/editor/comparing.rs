//! Combining a page's changes to a file with those that were made on disk in the meantime.

use cgf_sim::{Code, Refusal};
use diffy::MergeOptions;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

/// Longer than any row of signs that people write in a comment.
const MARKER_CHARS: usize = 200;
/// Comparing takes a time that can grow with the square of this.
const LINES_MAX: usize = 20_000;

#[derive(Deserialize)]
pub struct Versions {
    /// The text that both began from.
    base: String,
    mine: String,
    theirs: String,
}

/// A run of lines in the combined file.
#[derive(Serialize)]
struct Piece {
    /// Lines that at most one side has changed.
    agreed: String,
    /// The lines after those, in each version, if both sides have changed them.
    mine: String,
    base: String,
    theirs: String,
}

impl Versions {
    pub fn compare(&self) -> Result<Value, Refusal> {
        let texts = [&self.base, &self.mine, &self.theirs];
        if texts.iter().any(|text| text.lines().count() > LINES_MAX) {
            let reason =
                "files of over 20,000 lines cannot be combined; copy your text, and Revert";
            return Err(Refusal::of(Code::Limit, reason));
        }
        let mut options = MergeOptions::new();
        options.set_conflict_marker_length(MARKER_CHARS);
        // A marker starts a line only if the line before it has an end.
        let [base, mine, theirs] = texts.map(|text| text.trim_end_matches('\n').to_owned() + "\n");
        let (Ok(merged) | Err(merged)) = options.merge(&base, &mine, &theirs);
        let markers = ["<", "|", "=", ">"].map(|sign| sign.repeat(MARKER_CHARS));
        let mut parts = vec![String::new()];
        for line in merged.split_inclusive('\n') {
            let last = parts.len() - 1;
            match line.starts_with(&markers[last % markers.len()]) {
                true => parts.push(String::new()),
                false => parts[last].push_str(line),
            }
        }
        let pieces = parts.chunks_mut(markers.len()).map(|parts| {
            let mut parts = parts.iter_mut().map(std::mem::take);
            let [agreed, mine, base, theirs] = [(); 4].map(|()| parts.next().unwrap_or_default());
            Piece {
                agreed,
                mine,
                base,
                theirs,
            }
        });
        Ok(json!(pieces.collect::<Vec<_>>()))
    }
}
