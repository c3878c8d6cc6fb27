//! The `.cgft` file: a header, a directory, then each patch compressed on its own.
//!
//! The header is the magic `CGFT` and three little-endian 32-bit numbers: the format version, the
//! directory's length and its CRC-32. The directory is the length of a JSON [`Description`], that
//! JSON, and for each patch its length, its CRC-32, its lowest and highest post and its geoid offset.

use std::collections::BTreeMap;
use std::fs::{File, Permissions};
use std::io::{self, BufWriter, Read, Seek, SeekFrom, Write};
use std::os::unix::fs::{FileExt, PermissionsExt};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::record::{self, Reader};
use crate::coordinates::Arena;
use crate::hash::mix;
use crate::patch::{Content, Layout};

const MAGIC: [u8; 4] = *b"CGFT";
const VERSION: u32 = 1;
const HEADER_BYTES: usize = 16;
const ENTRY_BYTES: usize = 20;
/// Room for the entries of the largest arena, and a long description.
const MAX_DIRECTORY_BYTES: u32 = 32 << 20;
/// The most that one patch can hold.
const MAX_PATCH_BYTES: usize = 16 << 20;

/// Why a terrain file cannot be read or written.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct FileError {
    /// The file.
    path: PathBuf,
    /// What went wrong.
    cause: io::Error,
}

/// What a terrain says about itself.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Description {
    /// The ground that it covers.
    pub arena: Arena,
    /// The names of the files that it was made from, or how it was generated.
    pub sources: Vec<String>,
    /// Whom its sources are credited to.
    pub credits: Vec<String>,
    /// What was added to its heights to put them on the ellipsoid: `egm96`, `none` or metres.
    pub geoid: String,
    /// How many voids in its elevation sources were filled.
    pub voids_filled: u64,
    /// How many features of each kind were imported.
    pub features: BTreeMap<String, u64>,
}

impl Description {
    pub(crate) fn new(arena: Arena, sources: Vec<String>) -> Self {
        let (credits, features) = Default::default();
        Self {
            arena,
            sources,
            credits,
            geoid: "none".into(),
            voids_filled: 0,
            features,
        }
    }
}

/// Where a patch is in the file, and what to assume if it is damaged.
struct Entry {
    /// Its offset.
    start: u64,
    /// Its length.
    length: u32,
    /// The CRC-32 of those bytes.
    checksum: u32,
    /// Its lowest and highest posts.
    range_m: [f32; 2],
    /// Its geoid offset.
    geoid_m: f32,
}

/// An open terrain file.
pub(crate) struct Database {
    /// The file.
    file: File,
    /// Every patch, by number.
    entries: Vec<Entry>,
    /// A hash of the directory, and so of every patch's checksum.
    pub fingerprint: u64,
}

fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

impl Database {
    pub fn open(path: &Path) -> Result<(Self, Description), FileError> {
        Self::read_directory(path).map_err(|cause| FileError {
            path: path.into(),
            cause,
        })
    }

    fn read_directory(path: &Path) -> io::Result<(Self, Description)> {
        let foreign = || invalid("not a terrain database; make one with `cgf-node terrain import`");
        // Opening a pipe would wait for ever.
        if !path.metadata()?.is_file() {
            return Err(foreign());
        }
        let file = File::open(path)?;
        let mut header = Vec::new();
        (&file).take(HEADER_BYTES as u64).read_to_end(&mut header)?;
        let mut fields = Reader(&header);
        let (Some(MAGIC), Some(version), Some(length), Some(checksum)) = (
            fields.take(),
            fields.count(),
            fields.count(),
            fields.count(),
        ) else {
            return Err(foreign());
        };
        if version != VERSION {
            return Err(invalid(format!(
                "its format is version {version}, and this program reads version {VERSION}"
            )));
        }
        let mut directory = Vec::new();
        (&file)
            .take(length.min(MAX_DIRECTORY_BYTES).into())
            .read_to_end(&mut directory)?;
        let (description, entries) = Some(&directory)
            .filter(|bytes| crc32fast::hash(bytes) == checksum)
            .and_then(|bytes| parse_directory(bytes))
            .ok_or_else(|| invalid("its directory is cut or damaged; import it again"))?;
        let (found, expected) = (
            file.metadata()?.len(),
            entries
                .last()
                .map_or(0, |last| last.start + u64::from(last.length)),
        );
        if found < expected {
            return Err(invalid(format!(
                "it is cut short: {found} of {expected} bytes"
            )));
        }
        let fingerprint = directory
            .iter()
            .fold(0, |hash, &byte| mix(hash, byte.into()));
        Ok((
            Self {
                file,
                entries,
                fingerprint,
            },
            description,
        ))
    }

    pub fn read(&self, number: usize) -> io::Result<Content> {
        let entry = &self.entries[number];
        let mut packed = vec![0; entry.length as usize];
        self.file.read_exact_at(&mut packed, entry.start)?;
        if crc32fast::hash(&packed) != entry.checksum {
            return Err(invalid("its checksum is wrong"));
        }
        Reader(&packed)
            .count()
            .filter(|&size| size as usize <= MAX_PATCH_BYTES)
            .and_then(|_| record::decode(&lz4_flex::decompress_size_prepended(&packed).ok()?))
            .ok_or_else(|| invalid("its contents are malformed"))
    }

    /// Level ground at about the height of a patch that cannot be read.
    pub fn stand_in(&self, number: usize) -> Content {
        let Entry {
            range_m: [low, high],
            geoid_m,
            ..
        } = self.entries[number];
        Content::level((low + high) / 2.0, geoid_m)
    }

    /// The lowest and highest posts of a patch.
    pub fn range_m(&self, number: usize) -> [f32; 2] {
        self.entries[number].range_m
    }
}

fn parse_directory(directory: &[u8]) -> Option<(Description, Vec<Entry>)> {
    let mut input = Reader(directory);
    let text_bytes = input.count()? as usize;
    let (text, table) = input.0.split_at_checked(text_bytes)?;
    let description: Description = serde_json::from_slice(text).ok()?;
    let mut input = Reader(table);
    let mut end = (HEADER_BYTES + directory.len()) as u64;
    let entry = |_| {
        let (length, checksum) = (
            input
                .count()
                .filter(|&bytes| bytes as usize <= 2 * MAX_PATCH_BYTES)?,
            input.count()?,
        );
        let mut height = || {
            input
                .take()
                .map(f32::from_le_bytes)
                .filter(|z| z.abs() < 1e6)
        };
        let start = end;
        end += u64::from(length);
        Some(Entry {
            start,
            length,
            checksum,
            range_m: [height()?, height()?],
            geoid_m: height()?,
        })
    };
    let entries = (0..Layout::of(&description.arena).count())
        .map(entry)
        .collect::<Option<_>>()?;
    Some((description, entries))
}

/// Writes a terrain file, whole or not at all, asking for each patch by number in order.
pub(crate) fn write(
    path: &Path,
    description: &Description,
    content: impl FnMut(usize) -> io::Result<Content>,
) -> Result<(), FileError> {
    let whole = || {
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(invalid("it exists and is not a regular file"));
        }
        // As when the output's name is forgotten before a list of sources.
        let mut start = [0; MAGIC.len()];
        let is_other = File::open(path)
            .is_ok_and(|mut old| old.read_exact(&mut start).is_ok() && start != MAGIC);
        if is_other && path.extension().is_none_or(|it| it != "cgft") {
            return Err(invalid("it exists and is not a terrain database"));
        }
        let folder = path
            .parent()
            .filter(|folder| *folder != Path::new(""))
            .unwrap_or(Path::new("."));
        // The draft has no name until it is complete, so that not even a kill leaves a part behind.
        let mut draft = tempfile::tempfile_in(folder)?;
        write_patches(&draft, description, content)?;
        draft.rewind()?;
        let mut named = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        io::copy(&mut draft, named.as_file_mut())?;
        named.as_file().sync_all()?;
        named
            .persist(path)
            .map(drop)
            .map_err(|failure| failure.error)
    };
    whole().map_err(|cause| FileError {
        path: path.into(),
        cause,
    })
}

fn write_patches(
    file: &File,
    description: &Description,
    mut content: impl FnMut(usize) -> io::Result<Content>,
) -> io::Result<()> {
    let count = Layout::of(&description.arena).count();
    let text = serde_json::to_vec(description)?;
    let mut directory = [&(text.len() as u32).to_le_bytes(), &*text].concat();
    let mut out = BufWriter::new(file);
    out.seek(SeekFrom::Start(
        (HEADER_BYTES + directory.len() + count * ENTRY_BYTES) as u64,
    ))?;
    for number in 0..count {
        let content = content(number)?;
        let bytes = record::encode(&content);
        if bytes.len() > MAX_PATCH_BYTES {
            return Err(invalid(format!(
                "patch {number} has more than 16 MiB of features"
            )));
        }
        let packed = lz4_flex::compress_prepend_size(&bytes);
        out.write_all(&packed)?;
        let [low, high] = content.posts.range_m().map(f32::to_bits);
        let entry = [
            packed.len() as u32,
            crc32fast::hash(&packed),
            low,
            high,
            content.geoid_m[0].to_bits(),
        ];
        directory.extend(entry.map(u32::to_le_bytes).as_flattened());
    }
    out.rewind()?;
    out.write_all(&MAGIC)?;
    out.write_all(
        [VERSION, directory.len() as u32, crc32fast::hash(&directory)]
            .map(u32::to_le_bytes)
            .as_flattened(),
    )?;
    out.write_all(&directory)?;
    out.flush()
}
