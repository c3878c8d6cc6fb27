//! Variable parameter records, and the articulated parts among them.

use super::header::body;
use crate::field::{Field, get, record};
use crate::malformed::Malformed;
use crate::values::pdu_type::PduType;

/// A variable parameter record, as it is on the wire. Its first byte says what kind it is.
pub type Parameter = [u8; 16];

/// The first byte of an articulated part's record.
const ARTICULATED_PART: u8 = 0;

/// One value of a moving part, such as a turret's azimuth.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Articulation {
    /// Counts changes of the value.
    pub change: u8,
    /// The part that this one is mounted on, counted from 1; 0 is the hull.
    pub attached_to: u16,
    /// The part's class plus the metric, as in the constants.
    pub kind: u32,
    /// Radians, or radians a second.
    pub value: f32,
}

impl Articulation {
    /// The main turret's azimuth, clockwise from the hull's heading.
    pub const TURRET_AZIMUTH: u32 = 4096 + 11;
    /// The rate of that azimuth.
    pub const TURRET_AZIMUTH_RATE: u32 = 4096 + 12;
    /// The main gun's elevation.
    pub const GUN_ELEVATION: u32 = 4416 + 13;

    /// The value of a part, with a change count of 0.
    pub const fn new(kind: u32, attached_to: u16, value: f32) -> Self {
        Self {
            change: 0,
            attached_to,
            kind,
            value,
        }
    }

    /// Reads a record, if it is of an articulated part.
    pub fn from_parameter(record: &Parameter) -> Option<Self> {
        (record[0] == ARTICULATED_PART).then(|| get(&mut &record[1..]))
    }

    /// The record for the wire.
    #[inline]
    pub fn to_parameter(self) -> Parameter {
        let mut record = [ARTICULATED_PART; 16];
        self.put(&mut &mut record[1..]);
        record
    }

    /// The value of the first part of that `kind` among `parameters`.
    pub fn find(parameters: &[Parameter], kind: u32) -> Option<f32> {
        let mut parts = parameters.iter().filter_map(Self::from_parameter);
        parts.find(|part| part.kind == kind).map(|part| part.value)
    }
}

record!(Articulation { change, attached_to, kind, value + 4 });

/// The size of a PDU with `count` records after its `fixed` bytes.
#[inline]
pub(crate) fn size_with(fixed: usize, count: u8) -> usize {
    fixed + size_of::<Parameter>() * usize::from(count)
}

/// The `count` records that follow the `fixed` bytes of `pdu`.
#[inline]
pub(crate) fn read(
    pdu: &[u8],
    pdu_type: PduType,
    fixed: usize,
    count: u8,
) -> Result<&[Parameter], Malformed> {
    let size = size_with(fixed, count);
    body(pdu, pdu_type, size)?;
    Ok(pdu[fixed..size].as_chunks().0)
}

/// The count and the bytes of as many records as one PDU can carry.
#[inline]
pub(crate) fn counted(parameters: &[Parameter]) -> (u8, &[u8]) {
    let count = u8::try_from(parameters.len()).unwrap_or(u8::MAX);
    (count, parameters[..count.into()].as_flattened())
}
