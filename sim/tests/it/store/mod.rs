//! Stored state: its schema, files of earlier builds, and replays.

mod coverage;
mod replays;
mod schema;
mod sections;
mod tracer;

use std::fs;
use std::path::{Path, PathBuf};

use rmpv::Value;

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../cgf-node/tests/fixtures")
}

/// The state in a checkpoint, or at the start of a journal, read with none of our own code.
fn unpacked(file: &Path) -> Value {
    let bytes = fs::read(file).unwrap();
    let start = bytes.windows(8).position(|it| it == b"CGFCHKP\n").unwrap();
    let mut state = lz4_flex::frame::FrameDecoder::new(&bytes[start + 24..]);
    rmpv::decode::read_value(&mut state).unwrap()
}
