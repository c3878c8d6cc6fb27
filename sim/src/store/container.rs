//! A checkpoint: a saved state as bytes.
//!
//! | Bytes | Content |
//! |---|---|
//! | 8 | `CGFCHKP\n` |
//! | 4 | CRC-32 of all that follows |
//! | 4 | The format's version |
//! | 8 | The length of the rest |
//! | | An LZ4 frame of MessagePack |
//!
//! Numbers are little-endian. The MessagePack names every field and variant. It holds the sections
//! of format 2, or the one flat record of format 1.

use std::io::{BufWriter, Read, Write};

use lz4_flex::frame::{FrameDecoder, FrameEncoder};
use serde::Serialize;

use super::msgpack::Reader;
use super::sectioned::NEWER;
use super::{RestoreError, Saved};

const MAGIC: &[u8; 8] = b"CGFCHKP\n";
pub(super) const VERSION: u32 = 2;
const HEADER_BYTES: usize = 24;
/// Several times what a million entities take, unpacked.
const STATE_BYTES_MAX: u64 = 16 << 30;

impl Saved {
    /// The largest checkpoint that is read. A longer file need only be read to one byte past this.
    pub const BYTES_MAX: usize = (2 << 30) - 1;

    /// Whether a file that starts with these bytes is meant to be a checkpoint.
    pub fn is_checkpoint(start: &[u8]) -> bool {
        start.starts_with(MAGIC)
    }

    /// The state as a checkpoint.
    pub fn encode(&self) -> Vec<u8> {
        let mut packer = BufWriter::new(FrameEncoder::new(vec![0; HEADER_BYTES]));
        let named = rmp_serde::Serializer::new(&mut packer).with_struct_map();
        let written = self.serialize(&mut named.with_human_readable());
        written.expect("plain data can be written to memory");
        packer.flush().expect("memory takes any bytes");
        let packed = packer.into_parts().0.finish();
        let mut bytes = packed.expect("memory takes any bytes");

        let length = (bytes.len() - HEADER_BYTES) as u64;
        bytes[..8].copy_from_slice(MAGIC);
        bytes[12..16].copy_from_slice(&VERSION.to_le_bytes());
        bytes[16..24].copy_from_slice(&length.to_le_bytes());
        let checksum = crc32fast::hash(&bytes[12..]);
        bytes[8..12].copy_from_slice(&checksum.to_le_bytes());
        bytes
    }

    /// The state in a checkpoint.
    pub fn decode(bytes: &[u8]) -> Result<Self, RestoreError> {
        let damaged = |cause: &str| Err(RestoreError::Damaged(cause.to_owned()));
        if !Self::is_checkpoint(bytes) {
            return Err(RestoreError::NotACheckpoint);
        }
        if bytes.len() > Self::BYTES_MAX {
            return damaged("it is larger than the limit of 2 GiB");
        }
        let Some((header, packed)) = bytes.split_first_chunk::<HEADER_BYTES>() else {
            return damaged("it is cut short");
        };
        let word = |index: usize| u32::from_le_bytes(header.as_chunks().0[index]);
        let (checksum, version) = (word(2), word(3));
        if version > VERSION {
            return Err(RestoreError::Version(version));
        }
        if (packed.len() as u64) < u64::from_le_bytes(header.as_chunks().0[2]) {
            return damaged("it is cut short");
        }
        if checksum != crc32fast::hash(&bytes[12..]) {
            return damaged("its checksum is wrong");
        }
        let mut unpacked = FrameDecoder::new(packed).take(STATE_BYTES_MAX);
        Self::read(&mut Reader::new(&mut unpacked, 1 << 16)).map_err(|error| {
            let cause = crate::text::printable(&error.to_string());
            match cause.starts_with(NEWER) {
                true => RestoreError::Unknown(cause),
                false => RestoreError::Damaged(cause),
            }
        })
    }
}
