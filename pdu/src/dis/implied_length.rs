//! The length of a PDU whose sender left its length field 0, as the Open-DIS libraries do.

use super::entity_state::EntityState;
use super::frames::is_version;
use super::header::Header;
use crate::values::pdu_type::PduType;

/// The length of the PDU that `rest` starts with; 0 if there is no telling.
///
/// The PDU ends at the size that its counts give if another PDU starts there, or after padding.
/// Otherwise it takes the rest of the datagram, since some senders add bytes of their own.
#[cold]
pub(super) fn implied_length(pdu_type: PduType, rest: &[u8]) -> usize {
    if pdu_type == PduType::ENTITY_STATE {
        return EntityState::implied_length(rest).min(rest.len());
    }
    if pdu_type == PduType(0) || pdu_type.row().is_none() || rest.len() <= Header::SIZE {
        return 0;
    }
    let starts_pdu = |end: &usize| match rest.get(*end..) {
        Some(&[version, _, next, ..]) => is_version(version) && PduType(next).row().is_some(),
        _ => false,
    };
    let ends = Counts(rest).size(pdu_type).into_iter();
    ends.flat_map(|size| [1, 4, 8].map(|padding| size.next_multiple_of(padding)))
        .find(starts_pdu)
        .unwrap_or(rest.len())
}

/// A PDU and what follows it. Each method gives `None` for a field beyond the end.
struct Counts<'a>(&'a [u8]);

impl Counts<'_> {
    fn size(&self, pdu_type: PduType) -> Option<usize> {
        let is_version_7 = self.0.first() == Some(&7);
        Some(match pdu_type.0 {
            8 => 24,
            9..=12 => 28,
            15 | 51 | 52 | 55 => 32,
            27 => 36,
            14 | 54 => 40,
            13 => 44,
            53 => 48,
            36 => 52,
            4 => 60,
            24 | 43 => 88,
            2 => 96,
            66 => 100,
            3 => 104 + 16 * self.u8(101)?,
            5 => 28 + 12 * self.u8(25)?,
            6 | 7 => 28 + 12 * self.u8(24)?,
            16 | 17 | 19..=21 | 57 | 59..=61 => self.datums(32)?,
            18 => 40 + 4 * (self.u32(32)? + self.u32(36)?),
            22 | 62 => self.datums(24)?,
            23 => self.list(28, self.u8(25)?, |at| self.emitter_system(at))?,
            25 => {
                let records = if is_version_7 { self.u16(30)? } else { 0 };
                let start = 104 + self.u8(100)? + self.u16(70)?;
                self.list(start, records, |at| Some(at + self.u16(at + 4)?.max(6)))?
            }
            26 | 31 => 32 + self.u16(28)?.div_ceil(8),
            // A bit for each layer after the first, which has no length of its own.
            28 => self.list(60, (self.u8(46)? >> 2).count_ones() as usize, |at| {
                Some(at + self.u16(at + 2)?.max(4))
            })?,
            33 => self.aggregate()?,
            41 => self.list(32, self.u16(28)?, |at| {
                Some(at + self.u16(at + 4)?.div_ceil(64).max(1) * 8)
            })?,
            44 => 40 + 64 * self.u8(27)?,
            45 => 48 + 24 * self.u16(38)?,
            56 => self.datums(if is_version_7 { 40 } else { 36 })?,
            58 => 44 + 4 * (self.u32(36)? + self.u32(40)?),
            65 => 40 + 4 * self.u32(36)?,
            67 => 72 + 16 * self.u8(19)?,
            _ => return None,
        })
    }

    /// The end of the datums whose two counts are at `at`.
    fn datums(&self, at: usize) -> Option<usize> {
        self.variable_datums(at + 8 + 8 * self.u32(at)?, self.u32(at + 4)?)
    }

    fn variable_datums(&self, start: usize, count: usize) -> Option<usize> {
        self.list(start, count, |at| {
            Some(at + 8 + self.u32(at + 4)?.div_ceil(64) * 8)
        })
    }

    fn emitter_system(&self, at: usize) -> Option<usize> {
        self.list(at + 20, self.u8(at + 1)?, |beam| {
            Some(beam + 52 + 8 * self.u8(beam + 45)?)
        })
    }

    fn aggregate(&self) -> Option<usize> {
        let ids_end = 132 + 6 * (self.u16(124)? + self.u16(126)?);
        let silent = ids_end.next_multiple_of(4) + 12 * self.u16(128)?;
        let end = self.list(silent, self.u16(130)?, |at| {
            Some(at + 12 + 4 * self.u16(at + 2)?)
        })?;
        self.variable_datums(end + 4, self.u32(end)?)
    }

    /// The end of `count` records. `end_of` gives a record's end from its start.
    fn list(
        &self,
        start: usize,
        count: usize,
        end_of: impl Fn(usize) -> Option<usize>,
    ) -> Option<usize> {
        (0..count).try_fold(start, |at, _| end_of(at))
    }

    fn u8(&self, at: usize) -> Option<usize> {
        self.0.get(at).copied().map(usize::from)
    }

    fn u16(&self, at: usize) -> Option<usize> {
        Some(self.u8(at)? << 8 | self.u8(at + 1)?)
    }

    /// No datagram has room for 2²⁴ bits or records, so a larger count is `None` too.
    fn u32(&self, at: usize) -> Option<usize> {
        Some(self.u16(at)? << 16 | self.u16(at + 2)?).filter(|count| *count < 1 << 24)
    }
}
