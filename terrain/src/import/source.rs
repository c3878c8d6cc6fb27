//! An unpacked source, and the files beside it that describe it.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use cgf_text::encoding;

use super::crs::{Crs, from_prj};
use super::format::Format;
use super::options::ImportOptions;

const MAX_PRJ_BYTES: u64 = 1 << 16;

/// An unpacked source, positioned at its start, after any byte-order mark.
pub(super) struct Source {
    /// Its name, without folders.
    pub name: String,
    /// Where its bytes are.
    pub path: PathBuf,
    /// The path that its sidecars are named after.
    pub home: PathBuf,
    /// Whether it came out of an archive or a compressed file.
    pub is_packed: bool,
    /// Its bytes.
    pub file: File,
    /// How many there are.
    pub length: u64,
    /// What they are.
    pub format: Format,
}

impl Source {
    /// The file beside this one that has the same name with another extension.
    pub fn sidecar(&self, extension: &str) -> Option<PathBuf> {
        let paths =
            [extension, &extension.to_ascii_uppercase()].map(|end| self.home.with_extension(end));
        paths.into_iter().find(|path| path.is_file())
    }

    /// The system of a source that names none by a code: that of `--crs`, or the one that it
    /// declares, or that of its `.prj`, or WGS 84 if its coordinates look like degrees.
    pub fn crs(
        &self,
        declared: Option<Result<Crs, String>>,
        is_degrees: bool,
        options: &ImportOptions,
        warnings: &mut Vec<String>,
    ) -> Result<Crs, String> {
        let name = &self.name;
        let declared = declared.or_else(|| self.sidecar("prj").map(|path| read_prj(&path)));
        let crs = match (options.crs.clone(), declared) {
            (Some(given), Some(Ok(_))) => {
                warnings.push(format!(
                    "{name}: --crs is used in place of the coordinate system that it describes"
                ));
                given
            }
            (Some(crs), _) | (None, Some(Ok(crs))) => crs,
            (None, Some(Err(cause))) => {
                return Err(format!("{cause}; give its coordinate system with --crs"));
            }
            (None, None) if is_degrees => {
                warnings.push(format!("{name} names no coordinate system, and is read as WGS 84 degrees; --crs sets another"));
                Crs::DEGREES
            }
            (None, None) => {
                return Err(
                    "it names no coordinate system, and is not in degrees; give one with --crs"
                        .into(),
                );
            }
        };
        Ok(self.accept(crs, warnings))
    }

    /// Passes on what is doubtful about the source's system.
    pub fn accept(&self, crs: Crs, warnings: &mut Vec<String>) -> Crs {
        warnings.extend(crs.caveat.map(|caveat| format!("{}: {caveat}", self.name)));
        crs
    }
}

fn read_prj(path: &Path) -> Result<Crs, String> {
    let read = || -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        File::open(path)?
            .take(MAX_PRJ_BYTES)
            .read_to_end(&mut bytes)?;
        Ok(bytes)
    };
    let crs = read().map_err(|error| error.to_string()).and_then(|bytes| {
        let text = encoding::decode(&bytes).map_err(|_| "it is not UTF-8 text")?;
        from_prj(encoding::without_mark(&text))
    });
    crs.map_err(|cause| {
        format!(
            "{}: {cause:.200}",
            path.file_name().unwrap_or_default().display()
        )
    })
}
