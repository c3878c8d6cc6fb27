//! Files and values as people have them.

mod coordinate_systems;
mod logs;
mod maps;
mod positions;
mod text;

use std::fs;
use std::process::Command;

use crate::harness::{Folder, shipped};
use crate::wire::words;

/// A folder with the files of `tests/inputs`. `flat.tif` is level at 300 m, from 50.00N,11.50E to
/// 50.02N,11.52E. The other rasters rise 5 m a pixel to the east, and are 600 m high at pixel 20,20.
fn samples() -> Folder {
    let folder = Folder::new();
    for entry in fs::read_dir(shipped("cgf-node/tests/inputs")).unwrap() {
        let entry = entry.unwrap();
        fs::copy(entry.path(), folder.path("").join(entry.file_name())).unwrap();
    }
    folder
}

/// Runs another program in a folder, and gives its output. A `~` in a word stands for a space.
#[track_caller]
fn tool(folder: &Folder, line: &str) -> String {
    let words: Vec<_> = words(line)
        .iter()
        .map(|word| word.replace('~', " "))
        .collect();
    let output = Command::new(&words[0])
        .args(&words[1..])
        .current_dir(folder.path(""))
        .output()
        .unwrap();
    assert!(output.status.success(), "{line}: {output:?}");
    String::from_utf8(output.stdout).unwrap()
}

fn utf16(text: &str) -> Vec<u8> {
    format!("\u{FEFF}{text}")
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect()
}
