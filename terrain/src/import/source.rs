//! Opens source files, unpacks them and tells their formats apart.

use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use flate2::read::MultiGzDecoder;

use super::Cause;

/// A file may always unpack to this much.
const FREE_BYTES: u64 = 64 << 20;
/// Beyond that, it may unpack to this many times what has been read of it.
const MAX_RATIO: u64 = 200;
/// And never to more than this.
const MAX_UNPACKED_BYTES: u64 = 16 << 30;
const MAX_DEPTH: u32 = 3;
const MAX_MEMBERS: usize = 10_000;
const UNKNOWN: &str = "not a supported source: DTED, SRTM .hgt, GeoTIFF, ESRI ASCII grid, \
    OpenStreetMap XML or PBF, or GeoJSON; plain, gzipped or zipped";

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Format {
    Hgt,
    Dted,
    GeoTiff,
    AsciiGrid,
    OsmXml,
    OsmPbf,
    GeoJson,
}

/// An unpacked source, positioned at its start, after any byte-order mark.
pub(super) struct Source {
    /// Its name, without folders.
    pub name: String,
    /// Where it is, unless it came out of an archive.
    pub path: Option<PathBuf>,
    /// Its bytes.
    pub file: File,
    /// How many there are.
    pub length: u64,
    /// What they are.
    pub format: Format,
}

/// Hands each source in a file to `read`. Members of an archive that are not sources are skipped.
pub(super) fn unpack(
    path: &Path,
    read: &mut dyn FnMut(Source) -> Result<(), Cause>,
) -> Result<(), Cause> {
    if !path.metadata()?.is_file() {
        return Err("not a regular file".into());
    }
    if path.metadata()?.len() == 0 {
        return Err("the file is empty".into());
    }
    let file = File::open(path)?;
    let mut unpacker = Unpacker {
        path,
        outer: file.try_clone()?,
        unpacked_bytes: 0,
        sources: 0,
        read,
    };
    unpacker.open(
        file,
        &path.file_name().unwrap_or_default().to_string_lossy(),
        0,
    )?;
    if unpacker.sources == 0 {
        Err(UNKNOWN.into())
    } else {
        Ok(())
    }
}

struct Unpacker<'a> {
    /// The file that the user named.
    path: &'a Path,
    /// That file, whose position shows how much of it has been read.
    outer: File,
    /// How much has come out of it.
    unpacked_bytes: u64,
    /// How many sources have been found in it.
    sources: usize,
    /// What takes them.
    read: &'a mut dyn FnMut(Source) -> Result<(), Cause>,
}

impl Unpacker<'_> {
    fn open(&mut self, mut file: File, name: &str, depth: u32) -> Result<(), Cause> {
        let mut head = Vec::new();
        (&file).take(4096).read_to_end(&mut head)?;
        file.rewind()?;
        let (is_gzip, is_zip) = (
            head.starts_with(b"\x1f\x8b\x08"),
            head.starts_with(b"PK\x03\x04"),
        );
        if (is_gzip || is_zip) && depth == MAX_DEPTH {
            return Err(format!("archives are nested more than {MAX_DEPTH} deep").into());
        }
        if is_gzip {
            let inner = self.spool(MultiGzDecoder::new(file))?;
            return self.open(inner, name, depth + 1);
        }
        if is_zip {
            return self.open_zip(file, depth);
        }
        let length = file.metadata()?.len();
        if head.starts_with(b"\xff\xfe") && head.get(3) == Some(&0) && !is_hgt(name, length) {
            return Err("it is UTF-16 text; save it as UTF-8".into());
        }
        let mark = cgf_text::encoding::mark_length(&head);
        let Some(format) = sniff(&head[mark..], name, length) else {
            return Ok(());
        };
        file.seek(SeekFrom::Start(if format == Format::Hgt {
            0
        } else {
            mark as u64
        }))?;
        self.sources += 1;
        (self.read)(Source {
            name: name.into(),
            path: (depth == 0).then(|| self.path.into()),
            file,
            length,
            format,
        })
    }

    fn open_zip(&mut self, file: File, depth: u32) -> Result<(), Cause> {
        let broken = |error| format!("the zip archive is cut, damaged or unsupported: {error}");
        let mut archive = zip::ZipArchive::new(BufReader::new(file)).map_err(broken)?;
        if archive.len() > MAX_MEMBERS {
            return Err(format!("the archive has more than {MAX_MEMBERS} members").into());
        }
        for index in 0..archive.len() {
            let member = archive.by_index(index).map_err(broken)?;
            let path = String::from_utf8_lossy(member.name_raw()).into_owned();
            let name = path.rsplit(['/', '\\']).next().unwrap_or_default();
            // macOS adds a hidden twin of each file.
            if !name.is_empty() && !name.starts_with("._") {
                let inner = self
                    .spool(member)
                    .and_then(|inner| self.open(inner, name, depth + 1));
                inner.map_err(|cause| format!("{}: {cause}", name.escape_debug()))?;
            }
        }
        Ok(())
    }

    /// Copies a stream to a nameless temporary file.
    fn spool(&mut self, mut stream: impl Read) -> Result<File, Cause> {
        let mut file = tempfile::tempfile()?;
        loop {
            let copied = io::copy(&mut stream.by_ref().take(1 << 20), &mut file);
            match copied.map_err(|error| {
                format!("cannot unpack it, so it may be cut or damaged: {error}")
            })? {
                0 => break,
                bytes => self.unpacked_bytes += bytes,
            }
            if self.unpacked_bytes
                > (FREE_BYTES + MAX_RATIO * self.outer.stream_position()?).min(MAX_UNPACKED_BYTES)
            {
                return Err(format!("it unpacks to over {MAX_RATIO} times its size, or over 16 GiB; if that is right, unpack it first").into());
            }
        }
        file.rewind()?;
        Ok(file)
    }
}

fn sniff(head: &[u8], name: &str, length: u64) -> Option<Format> {
    let text = String::from_utf8_lossy(head)
        .trim_start()
        .to_ascii_lowercase();
    let starts = |marks: &[&[u8]]| marks.iter().any(|mark| head.starts_with(mark));
    Some(if starts(&[b"II*\0", b"MM\0*", b"II+\0", b"MM\0+"]) {
        Format::GeoTiff
    } else if starts(&[b"UHL", b"VOL", b"HDR"]) && text.contains("uhl1") {
        Format::Dted
    } else if head
        .get(4..32)
        .is_some_and(|header| header.windows(9).any(|word| word == b"OSMHeader"))
    {
        Format::OsmPbf
    } else if text.starts_with('<') && text.contains("<osm") {
        Format::OsmXml
    } else if text.starts_with('{')
        && ["\"type\"", "\"features\"", "\"coordinates\""]
            .iter()
            .any(|key| text.contains(key))
    {
        Format::GeoJson
    } else if ["ncols", "nrows", "xll", "yll", "cellsize"]
        .iter()
        .any(|key| text.starts_with(key))
    {
        Format::AsciiGrid
    } else if is_hgt(name, length) {
        Format::Hgt
    } else {
        return None;
    })
}

/// Whether a file is meant as an SRTM tile, which has no header to know it by.
fn is_hgt(name: &str, length: u64) -> bool {
    let name = name.to_ascii_lowercase();
    let name = name.trim_end_matches(".gz");
    // NASA ships files of the same size, with other things than heights in them, beside the tiles.
    let is_sidecar = [".num", ".swb", ".err", ".img"]
        .iter()
        .any(|end| name.ends_with(end));
    name.ends_with(".hgt")
        || [1201, 3601]
            .iter()
            .any(|side| length == 2 * side * side && !is_sidecar)
}
