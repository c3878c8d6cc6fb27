//! The fixed and variable datums of simulation-management PDUs.

use bytes::BufMut;

use crate::field::get;
use crate::malformed::{Malformed, require};
use crate::values::pdu_type::PduType;

/// The size of the two counts, of a fixed datum, and of a variable datum's id and length.
const PAIR: usize = 8;
/// What the length field leaves for datums after the longest fixed part.
const MAX_SIZE: usize = u16::MAX as usize - 32;

/// A datum specification: two counts, the fixed datums, then the variable ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Datums<'a> {
    /// The encoded form, known to hold what its counts say.
    bytes: &'a [u8],
}

/// A value of any length.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct VariableDatum<'a> {
    /// What the value means.
    pub id: u32,
    /// Its length, which need not be whole bytes.
    pub length_bits: u32,
    /// The value without its padding.
    pub value: &'a [u8],
}

impl<'a> Datums<'a> {
    /// Encodes pairs of id and value into `storage`. `None` if they would not fit in a PDU.
    pub fn build(
        fixed: &[(u32, u32)],
        variable: &[(u32, &[u8])],
        storage: &'a mut Vec<u8>,
    ) -> Option<Self> {
        storage.clear();
        storage.put_u32(fixed.len().try_into().ok()?);
        storage.put_u32(variable.len().try_into().ok()?);
        for &(id, value) in fixed {
            storage.put_u32(id);
            storage.put_u32(value);
        }
        for &(id, value) in variable {
            storage.put_u32(id);
            storage.put_u32(u32::try_from(value.len()).ok()?.checked_mul(8)?);
            storage.put_slice(value);
            storage.resize(storage.len().next_multiple_of(PAIR), 0);
        }
        (storage.len() <= MAX_SIZE).then_some(Self { bytes: storage })
    }

    /// The fixed datums, as id and value.
    pub fn fixed(&self) -> impl Iterator<Item = (u32, u32)> + 'a {
        let records = self.bytes[PAIR..].chunks_exact(PAIR);
        records.take(pair(self.bytes).0 as usize).map(pair)
    }

    /// The variable datums.
    pub fn variable(&self) -> impl Iterator<Item = VariableDatum<'a>> + 'a {
        let (fixed_count, count) = pair(self.bytes);
        let mut rest = &self.bytes[PAIR * (1 + fixed_count as usize)..];
        (0..count).map(move |_| {
            let (id, length_bits) = pair(rest);
            let size = length_bits.div_ceil(8) as usize;
            let value = &rest[PAIR..PAIR + size];
            rest = rest
                .get(PAIR + size.next_multiple_of(PAIR)..)
                .unwrap_or_default();
            VariableDatum {
                id,
                length_bits,
                value,
            }
        })
    }

    pub(crate) fn bytes(&self) -> &'a [u8] {
        self.bytes
    }

    /// Reads the specification that starts at `start`. The last datum's padding may be missing.
    pub(crate) fn read(pdu: &'a [u8], pdu_type: PduType, start: usize) -> Result<Self, Malformed> {
        let pdu = &pdu[..pdu.len().min(start + MAX_SIZE)];
        let need = |size| require(pdu, size, pdu_type.label());
        need(start + PAIR)?;
        let (fixed_count, variable_count) = pair(&pdu[start..]);
        let mut end = (fixed_count as usize)
            .saturating_mul(PAIR)
            .saturating_add(start + PAIR);
        need(end)?;
        for _ in 0..variable_count {
            need(end + PAIR)?;
            let size = pair(&pdu[end..]).1.div_ceil(8) as usize;
            need(end + PAIR + size)?;
            end += PAIR + size.next_multiple_of(PAIR);
        }
        Ok(Self {
            bytes: &pdu[start..end.min(pdu.len())],
        })
    }
}

impl Default for Datums<'_> {
    fn default() -> Self {
        Self { bytes: &[0; PAIR] }
    }
}

fn pair(mut bytes: &[u8]) -> (u32, u32) {
    (get(&mut bytes), get(&mut bytes))
}
