//! The `.cgft` file: a header, a directory, the road network, then each patch compressed on its own.
//!
//! The header is the magic `CGFT` and three little-endian 32-bit numbers: the format version, the
//! directory's length and its CRC-32. The directory is the length of a JSON [`Description`], that
//! JSON, and for each patch its length, its CRC-32, its lowest and highest post and its geoid offset.
//! From format 2, the directory ends with the length and the CRC-32 of the compressed road network.

mod write;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub(crate) use write::write;

use super::record::{self, Reader};
use crate::coordinates::Arena;
use crate::hash::mix;
use crate::patch::{Content, Layout};
use crate::roads::{self, network::Network};

const MAGIC: [u8; 4] = *b"CGFT";
const VERSION: u32 = 2;
const HEADER_BYTES: usize = 16;
/// Room for the entries of the largest arena, and a long description.
const MAX_DIRECTORY_BYTES: u32 = 32 << 20;
/// The most that one patch can hold.
const MAX_PATCH_BYTES: usize = 16 << 20;
/// The most that the road network can hold: about 30 million surveyed points.
const MAX_ROAD_BYTES: usize = 1 << 30;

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
#[derive(Clone)]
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
    /// The version of its format.
    pub version: u32,
}

fn invalid(cause: impl Into<String>) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, cause.into())
}

impl Database {
    /// Opens a file, and reads its description and, from format 2, its road network.
    pub fn open(path: &Path) -> Result<(Self, Description, Option<Network>), FileError> {
        Self::read_directory(path).map_err(|cause| FileError {
            path: path.into(),
            cause,
        })
    }

    fn read_directory(path: &Path) -> io::Result<(Self, Description, Option<Network>)> {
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
        if !(1..=VERSION).contains(&version) {
            return Err(invalid(format!(
                "its format is version {version}, and this program reads versions 1 to {VERSION}"
            )));
        }
        let mut directory = Vec::new();
        (&file)
            .take(length.min(MAX_DIRECTORY_BYTES).into())
            .read_to_end(&mut directory)?;
        let (description, entries, roads) = Some(&directory)
            .filter(|bytes| crc32fast::hash(bytes) == checksum)
            .and_then(|bytes| parse_directory(bytes, version))
            .ok_or_else(|| invalid("its directory is cut or damaged; import it again"))?;
        check_length(&file, &entries)?;
        let fingerprint = directory
            .iter()
            .fold(0, |hash, &byte| mix(hash, byte.into()));
        let roads_start = (HEADER_BYTES + directory.len()) as u64;
        let network = roads
            .map(|entry| read_roads(&file, roads_start, entry, &description.arena))
            .transpose()?;
        Ok((
            Self {
                file,
                entries,
                fingerprint,
                version,
            },
            description,
            network,
        ))
    }

    /// Whether the file is still as long as its directory says.
    pub fn check_length(&self) -> io::Result<()> {
        check_length(&self.file, &self.entries)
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

fn check_length(file: &File, entries: &[Entry]) -> io::Result<()> {
    let expected = entries
        .last()
        .map_or(0, |last| last.start + u64::from(last.length));
    match file.metadata()?.len() {
        found if found < expected => Err(invalid(format!(
            "it is cut short: {found} of {expected} bytes"
        ))),
        _ => Ok(()),
    }
}

fn read_roads(
    file: &File,
    start: u64,
    [length, checksum]: [u32; 2],
    arena: &Arena,
) -> io::Result<Network> {
    let mut packed = vec![0; length as usize];
    file.read_exact_at(&mut packed, start)?;
    // LZ4 cannot pack more than 255 bytes into one.
    let largest = MAX_ROAD_BYTES.min(packed.len().saturating_mul(255));
    Reader(&packed)
        .count()
        .filter(|&size| size as usize <= largest && crc32fast::hash(&packed) == checksum)
        .and_then(|_| lz4_flex::decompress_size_prepended(&packed).ok())
        .and_then(|bytes| roads::record::decode(&bytes, arena))
        .ok_or_else(|| invalid("its road network is damaged; import it again"))
}

/// The description, the patches, and the length and checksum of the road network.
type Directory = (Description, Vec<Entry>, Option<[u32; 2]>);

fn parse_directory(directory: &[u8], version: u32) -> Option<Directory> {
    let mut input = Reader(directory);
    let text_bytes = input.count()? as usize;
    let (text, table) = input.0.split_at_checked(text_bytes)?;
    let description: Description = serde_json::from_slice(text).ok()?;
    let (table, roads) = match version {
        1 => (table, None),
        _ => {
            let (table, last) = table.split_last_chunk::<8>()?;
            let mut input = Reader(last);
            (table, Some([input.count()?, input.count()?]))
        }
    };
    let mut input = Reader(table);
    let road_bytes = roads.map_or(0, |[length, _]| length as usize);
    let mut end = (HEADER_BYTES + directory.len() + road_bytes) as u64;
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
    // A header that names the wrong version leaves bytes over.
    input.0.is_empty().then_some((description, entries, roads))
}
