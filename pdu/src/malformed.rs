//! Why bytes could not be read.

/// What is wrong with a datagram, or with one PDU in it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Malformed {
    /// Too few bytes are left for a header.
    #[error("{available} bytes are too few for a PDU header")]
    ShortHeader {
        /// The bytes left in the datagram.
        available: usize,
    },
    /// The first byte is not a DIS version that can be read.
    #[error("protocol version {0} is not DIS 4 to 7")]
    Version(u8),
    /// The length field does not cover the header itself.
    #[error("the length field says {0} bytes, which is less than a header")]
    LengthTooSmall(usize),
    /// The length field points past the end of the datagram.
    #[error("the length field says {length} bytes, but the datagram has {available}")]
    LengthBeyondDatagram {
        /// The length field, in bytes.
        length: usize,
        /// The bytes left in the datagram.
        available: usize,
    },
    /// The PDU ends before its fields, or the records that it counts, do.
    #[error("{name} needs {needed} bytes, but has {available}")]
    ShortBody {
        /// The name of the PDU's type.
        name: &'static str,
        /// The bytes that the fields need, header included.
        needed: usize,
        /// The length of the PDU.
        available: usize,
    },
    /// A field of a SIMNET PDU has a value that cannot be read.
    #[error("SIMNET {field} {value} is not known")]
    SimnetField {
        /// The name of the field.
        field: &'static str,
        /// Its value.
        value: u8,
    },
    /// SIMNET arrived where DIS was expected.
    #[error("this is SIMNET, not DIS; set network.protocol = \"simnet\" or use a gateway")]
    SimnetNotDis,
    /// DIS arrived where SIMNET was expected.
    #[error("this is DIS, not SIMNET; set network.protocol = \"dis7\" or use a gateway")]
    DisNotSimnet,
}

/// Checks that `pdu` is at least `needed` bytes long.
#[inline]
pub(crate) fn require(pdu: &[u8], needed: usize, name: &'static str) -> Result<(), Malformed> {
    let available = pdu.len();
    if available < needed {
        return Err(Malformed::ShortBody {
            name,
            needed,
            available,
        });
    }
    Ok(())
}
