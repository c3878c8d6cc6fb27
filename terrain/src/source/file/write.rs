//! Writes a terrain file.

use std::fs::{File, Permissions};
use std::io::{self, BufWriter, Read, Seek, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use super::{
    Database, Description, Entry, FileError, MAGIC, MAX_PATCH_BYTES, MAX_ROAD_BYTES, VERSION,
    invalid,
};
use crate::patch::{Content, Layout};
use crate::source::record;

/// Writes a terrain file, whole or not at all, asking for each patch by number in order.
/// `roads` then gives the record of the road network, and may read the patches to make it.
pub(crate) fn write(
    path: &Path,
    description: &Description,
    content: impl FnMut(usize) -> io::Result<Content>,
    roads: impl FnOnce(Database) -> Vec<u8>,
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
        // The draft has no name, so that not even a kill leaves a part behind.
        let mut draft = tempfile::tempfile_in(folder)?;
        let entries = write_patches(&draft, Layout::of(&description.arena), content)?;
        let roads = roads(Database {
            file: draft.try_clone()?,
            entries: entries.clone(),
            fingerprint: 0,
            version: VERSION,
        });
        let front = front(description, &entries, &roads)?;
        let mut named = tempfile::Builder::new()
            .permissions(Permissions::from_mode(0o666))
            .tempfile_in(folder)?;
        named.write_all(&front)?;
        draft.rewind()?;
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
    layout: Layout,
    mut content: impl FnMut(usize) -> io::Result<Content>,
) -> io::Result<Vec<Entry>> {
    let (mut out, mut entries, mut start) = (BufWriter::new(file), Vec::new(), 0);
    for number in 0..layout.count() {
        let content = content(number)?;
        let bytes = record::encode(&content);
        if bytes.len() > MAX_PATCH_BYTES {
            return Err(invalid(format!(
                "patch {number} has more than 16 MiB of features"
            )));
        }
        let packed = lz4_flex::compress_prepend_size(&bytes);
        out.write_all(&packed)?;
        entries.push(Entry {
            start,
            length: packed.len() as u32,
            checksum: crc32fast::hash(&packed),
            range_m: content.posts.range_m(),
            geoid_m: content.geoid_m[0],
        });
        start += packed.len() as u64;
    }
    out.flush()?;
    Ok(entries)
}

/// All that comes before the patches: the header, the directory and the road network.
fn front(description: &Description, entries: &[Entry], roads: &[u8]) -> io::Result<Vec<u8>> {
    if roads.len() > MAX_ROAD_BYTES {
        return Err(invalid(
            "its road network is larger than 1 GiB; choose a smaller area",
        ));
    }
    let roads = lz4_flex::compress_prepend_size(roads);
    let text = serde_json::to_vec(description)?;
    let mut directory = [&(text.len() as u32).to_le_bytes(), &*text].concat();
    for entry in entries {
        let [low, high] = entry.range_m.map(f32::to_bits);
        let words = [
            entry.length,
            entry.checksum,
            low,
            high,
            entry.geoid_m.to_bits(),
        ];
        directory.extend(words.map(u32::to_le_bytes).as_flattened());
    }
    let sized = |bytes: &[u8]| [bytes.len() as u32, crc32fast::hash(bytes)].map(u32::to_le_bytes);
    directory.extend(sized(&roads).as_flattened());
    let (version, size) = (VERSION.to_le_bytes(), sized(&directory));
    Ok([&MAGIC, &version, size.as_flattened(), &directory, &roads].concat())
}
