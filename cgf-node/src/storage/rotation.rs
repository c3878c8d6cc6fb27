//! `--rotate`: a recording that has grown large is set aside under a number, and begun again.

use std::ffi::OsString;
use std::fs;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::Context;

#[derive(Clone, Debug, Default, clap::Args)]
pub struct Rotation {
    /// Begin each recording again at this size, such as 100MiB; r.pcap becomes r.1.pcap
    #[arg(long, value_name = "SIZE", value_parser = cgf_text::values::parse_size)]
    rotate: Option<usize>,
    /// How many earlier files of each recording to keep
    #[arg(long, value_name = "N", default_value_t = 9, requires = "rotate", value_parser = clap::value_parser!(u16).range(1..=1_000))]
    keep: u16,
}

impl Rotation {
    pub fn is_on(&self) -> bool {
        self.rotate.is_some()
    }

    /// If the file is full, moves it and the earlier files up a number, and returns true. The
    /// oldest file is lost. A device, a pipe or a link is left alone.
    pub fn set_aside(&self, path: &Path, written_bytes: usize) -> anyhow::Result<bool> {
        let is_file = || fs::symlink_metadata(path).is_ok_and(|found| found.is_file());
        if self.rotate.is_none_or(|limit| written_bytes < limit) || !is_file() {
            return Ok(false);
        }
        for number in (0..self.keep).rev() {
            let (from, to) = (numbered(path, number), numbered(path, number + 1));
            match fs::rename(&from, &to) {
                Err(error) if error.kind() == ErrorKind::NotFound => {}
                moved => moved.with_context(|| format!("cannot write {}", to.display()))?,
            }
        }
        Ok(true)
    }
}

/// The number goes before the extension, which other programs go by. Number 0 is the file itself.
fn numbered(path: &Path, number: u16) -> PathBuf {
    if number == 0 {
        return path.to_owned();
    }
    let mut ending = OsString::from(number.to_string());
    if let Some(extension) = path.extension() {
        ending.push(".");
        ending.push(extension);
    }
    path.with_extension(ending)
}
