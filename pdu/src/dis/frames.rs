//! Splitting a datagram into its PDUs.

use super::header::Header;
use super::implied_length::implied_length;
use super::pdu::Pdu;
use crate::malformed::Malformed;
use crate::values::pdu_type::PduType;

/// Version 7 starts each PDU of a bundle on a multiple of this; other senders do not.
const ALIGNMENT: usize = 8;

/// One PDU of a datagram, not yet decoded.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Frame<'a> {
    /// Its header.
    pub header: Header,
    /// Its type.
    pub pdu_type: PduType,
    /// The whole PDU, header included.
    pub bytes: &'a [u8],
    /// Where it starts in the datagram.
    pub offset: usize,
    /// The sender left the length field 0, so the length was worked out from the contents.
    pub zero_length: bool,
}

impl<'a> Frame<'a> {
    /// Reads the body. A failure here does not affect the other PDUs of the datagram.
    #[inline]
    pub fn decode(&self) -> Result<Pdu<'a>, Malformed> {
        Pdu::decode(self.pdu_type, self.bytes)
    }

    #[inline]
    fn at(datagram: &'a [u8], offset: usize) -> Result<Self, Malformed> {
        let rest = datagram.get(offset..).unwrap_or_default();
        let available = rest.len();
        let start = rest
            .first_chunk()
            .ok_or(Malformed::ShortHeader { available })?;
        let (header, pdu_type, stated) = Header::read(start);
        if !is_version(header.version) {
            return Err(Malformed::Version(header.version));
        }
        let zero_length = stated == 0;
        let length = if zero_length {
            implied_length(pdu_type, rest)
        } else {
            stated
        };
        if length < Header::SIZE {
            return Err(Malformed::LengthTooSmall(length));
        }
        let bytes = rest
            .get(..length)
            .ok_or(Malformed::LengthBeyondDatagram { length, available })?;
        Ok(Self {
            header,
            pdu_type,
            bytes,
            offset,
            zero_length,
        })
    }
}

pub(crate) fn is_version(byte: u8) -> bool {
    (4..=7).contains(&byte)
}

/// The PDUs of a DIS datagram, in order. Padding between and after them is skipped. An error is
/// the last item, because nothing after it can be framed.
#[derive(Clone, Debug)]
pub struct Frames<'a> {
    /// The whole datagram.
    datagram: &'a [u8],
    /// Where the next PDU starts; `None` at the end, and after an error.
    offset: Option<usize>,
}

impl<'a> Frames<'a> {
    /// Starts at the first PDU.
    #[inline]
    pub fn new(datagram: &'a [u8]) -> Self {
        Self {
            datagram,
            offset: Some(0),
        }
    }
}

impl<'a> Iterator for Frames<'a> {
    type Item = Result<Frame<'a>, Malformed>;

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        let offset = self.offset.take()?;
        let frame = Frame::at(self.datagram, offset);
        if let Ok(frame) = &frame
            && offset + frame.bytes.len() < self.datagram.len()
        {
            self.offset = next_start(self.datagram, offset + frame.bytes.len());
        }
        Some(frame)
    }
}

/// Where to look for a PDU after one that stops at `end`; `None` if only padding is left.
fn next_start(datagram: &[u8], end: usize) -> Option<usize> {
    let (aligned, rest) = (end.next_multiple_of(ALIGNMENT), &datagram[end..]);
    if Frame::at(datagram, end).is_ok() {
        Some(end)
    } else if aligned == datagram.len() || rest.iter().all(|&byte| byte == 0) {
        None
    } else if rest[0] == 0 || Frame::at(datagram, aligned).is_ok() {
        Some(aligned)
    } else {
        Some(end)
    }
}
