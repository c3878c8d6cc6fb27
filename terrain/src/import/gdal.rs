//! Has GDAL's programs convert the sources that only GDAL reads.

use std::fs::File;
use std::io::ErrorKind;
use std::path::Path;
use std::process::{Command, Stdio};

use tempfile::TempDir;

use super::Cause;
use super::format::Format;
use super::source::Source;

/// Why a reader leaves a source to GDAL.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub(super) struct NeedsGdal(pub String);

/// A program, and how it is called.
pub(super) struct Converter {
    program: &'static str,
    options: &'static [&'static str],
    /// Whether the output is named before the input.
    is_output_first: bool,
    extension: &'static str,
    format: Format,
}

pub(super) const RASTER: Converter = Converter {
    program: "gdal_translate",
    options: &[
        "-of",
        "GTiff",
        "-co",
        "COMPRESS=DEFLATE",
        "-co",
        "BIGTIFF=IF_SAFER",
    ],
    is_output_first: false,
    extension: "tif",
    format: Format::GeoTiff,
};

/// A sequence of GeoJSON features holds any number of layers, and is always in WGS 84.
pub(super) const VECTOR: Converter = Converter {
    program: "ogr2ogr",
    options: &["-f", "GeoJSONSeq", "-nlt", "CONVERT_TO_LINEAR"],
    is_output_first: true,
    extension: "geojsonl",
    format: Format::GeoJson,
};

impl Converter {
    /// The converted source, and the folder that holds it until it is dropped. `why` says what
    /// makes GDAL necessary.
    pub fn convert(&self, source: &Source, why: &str) -> Result<(Source, TempDir), Cause> {
        let folder = tempfile::tempdir()?;
        let path = folder
            .path()
            .join("converted")
            .with_extension(self.extension);
        // An absolute path cannot be taken for an option, or for one of GDAL's prefixes.
        let files = self.in_order(std::path::absolute(&source.path)?, path.clone());
        let mut command = Command::new(self.program);
        command.args(self.options).args(files).stdin(Stdio::null());
        let outcome = match command.output() {
            Err(error) if error.kind() == ErrorKind::NotFound => {
                let (step, shown) = match source.is_packed {
                    true => ("unpack it and ", Path::new(&source.name)),
                    false => ("", source.path.as_path()),
                };
                return Err(format!(
                    "{why}, and GDAL is not installed; install it (gdal-bin on Debian), or {step}import the result of `{}`",
                    self.command_line(shown)
                ).into());
            }
            outcome => outcome.map_err(|error| format!("cannot run {}: {error}", self.program))?,
        };
        let messages = String::from_utf8_lossy(&outcome.stderr);
        // GDAL can report an error, stop early, and still exit with 0.
        let error = messages.lines().find(|line| line.starts_with("ERROR"));
        if !outcome.status.success() || error.is_some() {
            let message = error.or(messages.lines().next()).unwrap_or_default();
            return Err(format!(
                "{why}, and {} cannot convert it: {message:.300}",
                self.program
            )
            .into());
        }
        let file = File::open(&path)?;
        let converted = Source {
            name: source.name.clone(),
            home: source.home.clone(),
            length: file.metadata()?.len(),
            format: self.format,
            is_packed: source.is_packed,
            path,
            file,
        };
        Ok((converted, folder))
    }

    /// The command that a user would give a shell.
    fn command_line(&self, input: &Path) -> String {
        let stem = input.file_stem().unwrap_or_default().display();
        let output = format!("{stem}-converted.{}", self.extension);
        let files = self
            .in_order(input.display().to_string(), output)
            .map(|path| quoted(&path));
        format!(
            "{} {} {}",
            self.program,
            self.options.join(" "),
            files.join(" ")
        )
    }

    fn in_order<T>(&self, input: T, output: T) -> [T; 2] {
        match self.is_output_first {
            true => [output, input],
            false => [input, output],
        }
    }
}

/// What to try with a file of an unknown format.
pub(super) fn advice(path: &Path) -> String {
    let [raster, vector] = [RASTER, VECTOR].map(|it| it.command_line(path));
    format!("If GDAL reads it, convert heights with `{raster}`, or features with `{vector}`")
}

/// A path as one word for a shell.
fn quoted(path: &str) -> String {
    let prefix = if path.starts_with('-') { "./" } else { "" };
    match path
        .chars()
        .all(|c| c.is_alphanumeric() || "/._-".contains(c))
    {
        true => format!("{prefix}{path}"),
        false => format!("'{prefix}{}'", path.replace('\'', r"'\''")),
    }
}
