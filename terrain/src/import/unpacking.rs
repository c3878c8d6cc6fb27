//! Opens source files, and unpacks them into temporary folders.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use bzip2::read::MultiBzDecoder;
use cgf_text::encoding;
use flate2::read::MultiGzDecoder;

use super::Cause;
use super::format::{Format, extension, is_hgt};
use super::gdal;
use super::source::Source;

/// A file may always unpack to this much.
const FREE_BYTES: u64 = 64 << 20;
/// Beyond that, it may unpack to this many times what has been read of it.
const MAX_RATIO: u64 = 200;
/// And never to more than this.
const MAX_UNPACKED_BYTES: u64 = 16 << 30;
const MAX_DEPTH: u32 = 3;
const MAX_MEMBERS: usize = 10_000;
/// Text in UTF-16 is converted in memory.
const MAX_UTF16_BYTES: u64 = 256 << 20;
const UNKNOWN: &str = "not a supported source: DTED, SRTM .hgt, GeoTIFF, ESRI ASCII grid, \
    OpenStreetMap XML, JSON or PBF, GeoJSON or a shapefile; plain, or packed with gzip, bzip2 or zip";

/// Hands each source in a file to `read`. Members of an archive that are not sources are skipped.
/// Returns the names of those that were skipped although GDAL might read them.
pub(super) fn unpack(
    path: &Path,
    read: &mut dyn FnMut(Source) -> Result<(), Cause>,
) -> Result<Vec<String>, Cause> {
    if !path.metadata()?.is_file() {
        return Err("not a regular file; name the files in it".into());
    }
    if path.metadata()?.len() == 0 {
        return Err("the file is empty".into());
    }
    let file = File::open(path)?;
    let mut unpacker = Unpacker {
        outer: file.try_clone()?,
        unpacked_bytes: 0,
        sources: 0,
        skipped: Vec::new(),
        read,
    };
    unpacker.open(file, path, path, 0)?;
    match unpacker.sources {
        0 => Err(format!("{UNKNOWN}. {}", gdal::advice(path)).into()),
        _ => Ok(unpacker.skipped),
    }
}

/// Whether a file only describes another that is among the sources, as a `.prj` does.
pub(super) fn is_sidecar(path: &Path, sources: &[PathBuf]) -> bool {
    let is_side = |path: &Path| {
        [
            "cpg", "dbf", "hdr", "prj", "qix", "sbn", "sbx", "shx", "tfw",
        ]
        .contains(&&*extension(path))
    };
    let is_main =
        |other: &PathBuf| !is_side(other) && other.with_extension("") == path.with_extension("");
    is_side(path) && sources.iter().any(is_main)
}

struct Unpacker<'a> {
    /// The file that the user named, whose position shows how much of it has been read.
    outer: File,
    /// How much has come out of it.
    unpacked_bytes: u64,
    /// How many sources have been found in it.
    sources: usize,
    /// The members that were not given to GDAL.
    skipped: Vec<String>,
    /// What takes the sources.
    read: &'a mut dyn FnMut(Source) -> Result<(), Cause>,
}

fn name_of(path: &Path) -> String {
    path.file_name()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

fn head_of(mut file: &File) -> io::Result<Vec<u8>> {
    let mut head = Vec::new();
    file.take(4096).read_to_end(&mut head)?;
    file.rewind()?;
    Ok(head)
}

impl Unpacker<'_> {
    /// `home` is where the file would be if it had never been compressed.
    fn open(&mut self, mut file: File, path: &Path, home: &Path, depth: u32) -> Result<(), Cause> {
        let (head, name, length) = (head_of(&file)?, name_of(home), file.metadata()?.len());
        let stream: Box<dyn Read> = match head[..] {
            [0x1f, 0x8b, 8, ..] => Box::new(MultiGzDecoder::new(file)),
            [b'B', b'Z', b'h', b'1'..=b'9', ..] => Box::new(MultiBzDecoder::new(file)),
            [b'P', b'K', 3, 4, ..] => return self.open_zip(file, deeper(depth)?),
            [0xff, 0xfe, _, 0, ..] | [0xfe, 0xff, 0, ..]
                if !is_hgt(&name, length) && is_text(&head) =>
            {
                Box::new(io::Cursor::new(from_utf16(file)?))
            }
            _ => {
                let mark = encoding::mark_length(&head);
                let Some(format) = Format::of(&head[mark..], &name, length) else {
                    return Ok(());
                };
                file.seek(SeekFrom::Start(if format == Format::Hgt {
                    0
                } else {
                    mark as u64
                }))?;
                self.sources += 1;
                let (path, home) = (path.into(), home.into());
                return (self.read)(Source {
                    name,
                    path,
                    home,
                    is_packed: depth > 0,
                    file,
                    length,
                    format,
                });
            }
        };
        let (depth, folder) = (deeper(depth)?, tempfile::tempdir()?);
        let home = match &*extension(home) {
            "gz" | "bz2" => home.with_extension(""),
            _ => home.into(),
        };
        let inner = folder
            .path()
            .join(home.file_name().unwrap_or("source".as_ref()));
        self.spool(stream, &inner)?;
        self.open(File::open(&inner)?, &inner, &home, depth)
    }

    fn open_zip(&mut self, file: File, depth: u32) -> Result<(), Cause> {
        let folder = tempfile::tempdir()?;
        let (mut foreign, sources_before) = (Vec::new(), self.sources);
        for path in self.extract(file, folder.path())? {
            let file = File::open(&path)?;
            let format = Format::of(&head_of(&file)?, &name_of(&path), file.metadata()?.len());
            match format.is_some_and(Format::needs_gdal) {
                true => foreign.push(path),
                false => self.open_member(&path, depth)?,
            }
        }
        // Beside a source, such members are mostly previews and footprints.
        if self.sources > sources_before {
            self.skipped
                .extend(foreign.drain(..).map(|path| name_of(&path)));
        }
        foreign
            .iter()
            .try_for_each(|path| self.open_member(path, depth))
    }

    fn open_member(&mut self, path: &Path, depth: u32) -> Result<(), Cause> {
        let opened = self.open(File::open(path)?, path, path, depth);
        opened.map_err(|cause| format!("{}: {cause}", name_of(path).escape_debug()).into())
    }

    /// Unpacks an archive so that members stay beside their sidecars, and gives their paths. The
    /// archive's own folders become numbers, so that no member lands outside `folder`.
    fn extract(&mut self, file: File, folder: &Path) -> Result<Vec<PathBuf>, Cause> {
        let broken = |error| format!("the zip archive is cut, damaged or unsupported: {error}");
        let mut archive = zip::ZipArchive::new(BufReader::new(file)).map_err(broken)?;
        if archive.len() > MAX_MEMBERS {
            return Err(format!("the archive has more than {MAX_MEMBERS} members").into());
        }
        let (mut paths, mut folders) = (Vec::new(), HashMap::new());
        for index in 0..archive.len() {
            let member = archive.by_index(index).map_err(broken)?;
            let whole = String::from_utf8_lossy(member.name_raw()).into_owned();
            let (inside, name) = whole.rsplit_once(['/', '\\']).unwrap_or(("", &whole));
            // macOS adds a hidden twin of each file.
            if !name.is_empty() && !name.starts_with('.') {
                let number = *folders.entry(inside.to_owned()).or_insert(index);
                let place = folder.join(number.to_string());
                fs::create_dir_all(&place)?;
                let spooled = self.spool(member, &place.join(name));
                spooled.map_err(|cause| format!("{}: {cause}", name.escape_debug()))?;
                paths.push(place.join(name));
            }
        }
        Ok(paths)
    }

    /// Copies a stream to a new file.
    fn spool(&mut self, mut stream: impl Read, path: &Path) -> Result<(), Cause> {
        let mut file = File::create(path)?;
        loop {
            let copied = io::copy(&mut stream.by_ref().take(1 << 20), &mut file);
            match copied.map_err(|error| {
                format!("cannot unpack it, so it may be cut or damaged: {error}")
            })? {
                0 => return Ok(()),
                bytes => self.unpacked_bytes += bytes,
            }
            if self.unpacked_bytes
                > (FREE_BYTES + MAX_RATIO * self.outer.stream_position()?).min(MAX_UNPACKED_BYTES)
            {
                return Err(format!("it unpacks to over {MAX_RATIO} times its size, or over 16 GiB; if that is right, unpack it first").into());
            }
        }
    }
}

fn deeper(depth: u32) -> Result<u32, String> {
    match depth < MAX_DEPTH {
        true => Ok(depth + 1),
        false => Err(format!("archives are nested more than {MAX_DEPTH} deep")),
    }
}

/// Whether bytes that start like UTF-16 go on like it, as a raster of small numbers might start.
fn is_text(head: &[u8]) -> bool {
    let start = encoding::decode(&head[..head.len().min(64)]);
    start.is_ok_and(|text| text.chars().all(|c| !c.is_control() || c.is_whitespace()))
}

fn from_utf16(file: File) -> Result<Vec<u8>, Cause> {
    let mut bytes = Vec::new();
    file.take(MAX_UTF16_BYTES + 1).read_to_end(&mut bytes)?;
    let text = encoding::decode(&bytes)
        .ok()
        .filter(|_| bytes.len() as u64 <= MAX_UTF16_BYTES);
    let text = text.ok_or("it is UTF-16 text that is damaged or over 256 MiB; save it as UTF-8")?;
    Ok(text.into_owned().into_bytes())
}
