//! Reading MessagePack, and the refusal of unknown fields in any format.

use std::io::{BufReader, Read};

use rmp_serde::config::{DefaultConfig, HumanReadableConfig};
use rmp_serde::decode::ReadReader;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

use super::sectioned::NEWER;

/// Well above the nesting of any state, and well within a thread's stack.
const DEPTH_MAX: usize = 100;

/// Checkpoints and upgrades share this one type, so that each record's reader is compiled once.
type Reader<'a> = rmp_serde::Deserializer<
    ReadReader<BufReader<&'a mut dyn Read>>,
    HumanReadableConfig<DefaultConfig>,
>;

pub(super) fn reader(input: &mut dyn Read, buffer_bytes: usize) -> Reader<'_> {
    let input = BufReader::with_capacity(buffer_bytes, input);
    let mut reader = rmp_serde::Deserializer::new(input).with_human_readable();
    reader.set_max_depth(DEPTH_MAX);
    reader
}

/// Reads a value, and refuses it if it has a field, at any depth, that its type does not.
pub(super) fn read_strictly<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    input: D,
) -> Result<T, D::Error> {
    let mut unknown = None;
    let note: &mut dyn FnMut(serde_ignored::Path<'_>) = &mut |path| {
        unknown.get_or_insert_with(|| path.to_string().replace("?.", ""));
    };
    let value = serde_ignored::deserialize(input, note)?;
    unknown.map_or(Ok(value), |path| {
        Err(Error::custom(format!("{NEWER}its field `{path:.200}`")))
    })
}
