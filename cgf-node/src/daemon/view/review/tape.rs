//! The samples of a recording, in a temporary file that has no name.

use std::fs::File;
use std::io::{self, Write};
use std::os::unix::fs::FileExt;

use bytes::{Buf, BufMut};

/// The most bytes of a tape.
pub const BYTES_MAX: u64 = 32 << 30;
const POSE_BYTES: usize = 27;
const TRACER_BYTES: usize = 25;

/// Where an entity was, or where a side took it to be.
#[derive(Clone, Copy, Default)]
pub struct Pose {
    /// The entity's place in the ledger.
    pub entity: u32,
    pub position_m: [f32; 3],
    pub heading_rad: f32,
    pub speed_mps: f32,
    /// A place in [`DAMAGE`].
    pub damage: u8,
    /// The side whose contact this is, or 0 for the truth.
    pub observer: u8,
    /// Whether the observer knows the entity's side and type.
    pub is_identified: bool,
}

pub const DAMAGE: [&str; 4] = ["none", "mobility", "firepower", "destroyed"];
pub const DESTROYED: u8 = 3;

/// A shot as the map draws it.
#[derive(Clone, Copy)]
pub struct Tracer {
    pub time_s: f64,
    /// The x and y of its start, and of its end.
    pub line_m: [f32; 4],
    /// A bit for the shooter's side, and one for the target's.
    pub sides: u8,
}

/// One sample: the poses at its time, and then the shots since the sample before.
pub struct Block {
    pub time_s: f64,
    offset: u64,
    poses: u32,
    tracers: u32,
}

pub struct Tape {
    file: File,
    pub bytes: u64,
    /// In order of time.
    pub blocks: Vec<Block>,
}

impl Tape {
    pub fn new() -> io::Result<Self> {
        Ok(Self {
            file: tempfile::tempfile()?,
            bytes: 0,
            blocks: Vec::new(),
        })
    }

    pub fn append(&mut self, time_s: f64, poses: &[Pose], tracers: &[Tracer]) -> io::Result<()> {
        let mut bytes = Vec::with_capacity(poses.len() * POSE_BYTES);
        for pose in poses {
            let [x, y, z] = pose.position_m;
            bytes.put_u32_le(pose.entity);
            for number in [x, y, z, pose.heading_rad, pose.speed_mps] {
                bytes.put_f32_le(number);
            }
            bytes.extend([pose.damage, pose.observer, pose.is_identified.into()]);
        }
        for tracer in tracers {
            bytes.put_f64_le(tracer.time_s);
            bytes.extend(tracer.line_m.map(f32::to_le_bytes).as_flattened());
            bytes.push(tracer.sides);
        }
        self.file.write_all(&bytes)?;
        self.blocks.push(Block {
            time_s,
            offset: self.bytes,
            poses: poses.len() as u32,
            tracers: tracers.len() as u32,
        });
        self.bytes += bytes.len() as u64;
        Ok(())
    }

    pub fn poses(&self, block: &Block) -> io::Result<Vec<Pose>> {
        self.read(block.offset, block.poses, POSE_BYTES, |mut bytes| Pose {
            entity: bytes.get_u32_le(),
            position_m: [(); 3].map(|()| bytes.get_f32_le()),
            heading_rad: bytes.get_f32_le(),
            speed_mps: bytes.get_f32_le(),
            damage: bytes.get_u8(),
            observer: bytes.get_u8(),
            is_identified: bytes.get_u8() != 0,
        })
    }

    pub fn tracers(&self, block: &Block) -> io::Result<Vec<Tracer>> {
        let offset = block.offset + u64::from(block.poses) * POSE_BYTES as u64;
        self.read(offset, block.tracers, TRACER_BYTES, |mut bytes| Tracer {
            time_s: bytes.get_f64_le(),
            line_m: [(); 4].map(|()| bytes.get_f32_le()),
            sides: bytes.get_u8(),
        })
    }

    fn read<T>(
        &self,
        offset: u64,
        count: u32,
        size: usize,
        decode: impl Fn(&[u8]) -> T,
    ) -> io::Result<Vec<T>> {
        let mut bytes = vec![0; count as usize * size];
        self.file.read_exact_at(&mut bytes, offset)?;
        Ok(bytes.chunks_exact(size).map(decode).collect())
    }
}
