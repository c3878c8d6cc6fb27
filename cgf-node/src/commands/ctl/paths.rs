//! Making the paths in commands absolute. The user means a path from the current folder, and the
//! node may have started in another.

use anyhow::{Context, ensure};

/// The words of each command that is followed by a file.
const FILE_COMMANDS: &[&[&str]] = &[&["checkpoint"], &["restore"], &["save"], &["view", "save"]];

/// The line with its file made absolute, if its command takes a file.
pub(super) fn anchor(line: &str) -> anyhow::Result<String> {
    for command in FILE_COMMANDS {
        let mut rest = line;
        let matches = command.iter().all(|expected| {
            let word;
            (word, rest) = first_word(rest);
            word.eq_ignore_ascii_case(expected)
        });
        let (file, rest) = first_word(rest);
        if matches && !file.is_empty() && !file.starts_with(['/', '#', '"']) {
            let path = std::path::absolute(file).context("cannot find the current folder")?;
            let path = path.to_str().unwrap_or("\"");
            ensure!(
                !path.contains(['"', '\n', '\r']),
                "a command cannot hold this folder's name; work in another"
            );
            return Ok(format!("{} \"{path}\" {rest}", command.join(" ")));
        }
    }
    Ok(line.to_owned())
}

/// The first word, without its quotes, and what follows it.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    let split = match text.strip_prefix('"') {
        Some(quoted) => quoted.split_once('"'),
        None => text.split_once(char::is_whitespace),
    };
    split.unwrap_or((text, ""))
}
