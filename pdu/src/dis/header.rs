//! The twelve bytes that start every PDU.

use byteorder::{BigEndian, ByteOrder};
use bytes::BufMut;

use crate::field::Field;
use crate::malformed::{Malformed, require};
use crate::values::pdu_type::PduType;
use crate::values::time::Timestamp;

/// The header's fields, less the type, family and length, which follow from the body.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Header {
    /// The protocol version, 4 to 7.
    pub version: u8,
    /// The exercise that the PDU belongs to.
    pub exercise: u8,
    /// When the PDU's contents were true.
    pub timestamp: Timestamp,
    /// Version 7's status bits; padding before that.
    pub status: u8,
    /// The last byte, kept so that a PDU re-encodes exactly.
    pub padding: u8,
}

impl Header {
    /// The size of a header in bytes.
    pub const SIZE: usize = 12;

    /// A header with no status bits.
    pub const fn new(version: u8, exercise: u8, timestamp: Timestamp) -> Self {
        Self {
            version,
            exercise,
            timestamp,
            status: 0,
            padding: 0,
        }
    }

    /// Puts these fields into the header of an encoded PDU.
    pub fn overwrite(self, header: &mut [u8; Self::SIZE]) {
        header[..2].copy_from_slice(&[self.version, self.exercise]);
        BigEndian::write_u32(&mut header[4..], self.timestamp.0);
        header[10..].copy_from_slice(&[self.status, self.padding]);
    }

    /// The header, the type and the length field.
    #[inline]
    pub(crate) fn read(bytes: &[u8; Self::SIZE]) -> (Self, PduType, usize) {
        let [version, exercise, pdu_type, .., status, padding] = *bytes;
        let timestamp = Timestamp(BigEndian::read_u32(&bytes[4..]));
        let length = BigEndian::read_u16(&bytes[8..]).into();
        (
            Self {
                version,
                exercise,
                timestamp,
                status,
                padding,
            },
            PduType(pdu_type),
            length,
        )
    }

    /// Writes the header of a PDU of a type that this crate encodes.
    #[inline(always)]
    pub(crate) fn put(self, pdu_type: PduType, length: usize, out: &mut impl BufMut) {
        let family = pdu_type.family().expect("every body is named in a row");
        [self.version, self.exercise, pdu_type.0, family as u8].put(out);
        self.timestamp.put(out);
        u16::try_from(length)
            .expect("each kind of body limits its own size")
            .put(out);
        [self.status, self.padding].put(out);
    }
}

/// What follows the header of `pdu`, which must have at least `size` bytes in all.
#[inline]
pub(crate) fn body(pdu: &[u8], pdu_type: PduType, size: usize) -> Result<&[u8], Malformed> {
    require(pdu, size, pdu_type.label())?;
    Ok(&pdu[Header::SIZE..])
}
