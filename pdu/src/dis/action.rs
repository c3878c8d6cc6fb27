//! Action Request and Action Response.

use super::datums::Datums;
use super::header::Header;
use super::layout::Layout;
use crate::field::{Field, get};
use crate::malformed::Malformed;
use crate::values::id::EntityId;
use crate::values::pdu_type::PduType;

/// The body of Action Request and of Action Response.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Action<'a> {
    /// The sender.
    pub originator: EntityId,
    /// Whom it is for.
    pub receiver: EntityId,
    /// Ties a response to its request.
    pub request: u32,
    /// In a request, the action. In a response, the request's status.
    pub code: u32,
    /// The details.
    pub datums: Datums<'a>,
}

impl Action<'_> {
    /// The status "complete".
    pub const COMPLETE: u32 = 4;
    /// The status "request rejected".
    pub const REJECTED: u32 = 5;
    const DATUMS_OFFSET: usize = 32;
}

impl<'a> Layout<'a> for Action<'a> {
    fn read(pdu: &'a [u8], pdu_type: PduType) -> Result<Self, Malformed> {
        let datums = Datums::read(pdu, pdu_type, Self::DATUMS_OFFSET)?;
        let from = &mut &pdu[Header::SIZE..];
        Ok(Self {
            originator: get(from),
            receiver: get(from),
            request: get(from),
            code: get(from),
            datums,
        })
    }

    fn write(&self, header: Header, pdu_type: PduType, out: &mut Vec<u8>) {
        let datums = self.datums.bytes();
        header.put(pdu_type, Self::DATUMS_OFFSET + datums.len(), out);
        self.originator.put(out);
        self.receiver.put(out);
        self.request.put(out);
        self.code.put(out);
        out.extend_from_slice(datums);
    }
}
