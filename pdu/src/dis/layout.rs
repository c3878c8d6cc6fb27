//! How a body is read from a PDU and written to one.

use super::header::{Header, body};
use crate::field::{Field, get};
use crate::malformed::Malformed;
use crate::values::pdu_type::PduType;

/// The body of a PDU. Several types may share one body, so both methods are told the type.
pub(crate) trait Layout<'a>: Sized {
    /// Reads the body from a whole PDU, header included. Bytes after its last field are ignored.
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed>;
    /// Appends the header and the body to `out`.
    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>);
}

/// A body that is one record of a fixed size. It gets its [`Layout`] from its fields.
pub(crate) trait Fixed: Field {
    /// The size of the PDU in bytes, header included.
    const SIZE: usize;
}

impl<T: Fixed> Layout<'_> for T {
    fn read(pdu: &[u8], pdu_type: PduType) -> Result<Self, Malformed> {
        Ok(get(&mut body(pdu, pdu_type, Self::SIZE)?))
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        header.put(pdu_type, Self::SIZE, out);
        self.put(out);
    }
}

/// Appends an encoded PDU with a new header. Bytes that are not a whole PDU add nothing.
pub(crate) fn put_whole(pdu: &[u8], header: Header, out: &mut Vec<u8>) {
    let (Some((&start, body)), Ok(length)) = (pdu.split_first_chunk(), u16::try_from(pdu.len()))
    else {
        return;
    };
    let mut start: [u8; Header::SIZE] = start;
    header.overwrite(&mut start);
    length.put(&mut &mut start[8..]);
    out.extend_from_slice(&start);
    out.extend_from_slice(body);
}

/// As much of `bytes` as the length field leaves room for after `used` bytes.
pub(crate) fn fitting(bytes: &[u8], used: usize) -> &[u8] {
    &bytes[..bytes.len().min(usize::from(u16::MAX).saturating_sub(used))]
}

/// As much of a PDU as a length field can count. A PDU whose field is 0 may be longer.
pub(crate) fn within_length_field(pdu: &[u8]) -> &[u8] {
    fitting(pdu, 0)
}
