//! One way to read and write datagrams, whichever protocol a network speaks.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::dis::frames::{Frames, is_version};
use crate::dis::header::Header;
use crate::dis::pdu::Pdu;
use crate::dis::table::Body;
use crate::malformed::Malformed;
use crate::simnet::translation::Translator;
use crate::simnet::{FlatFrame, Guises, layout};
use crate::values::text::{ParseError, serde_as_text};
use crate::values::time::Timestamp;

/// What is sent. Both DIS choices read versions 4 to 7.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Protocol {
    /// IEEE 1278.1a-1998.
    Dis6,
    /// IEEE 1278.1-2012.
    #[default]
    Dis7,
    /// SIMNET, whose receivers extrapolate by [`Algorithm::FPW`](crate::Algorithm::FPW) only.
    Simnet,
}

impl Protocol {
    /// The protocol that a datagram starts like. DIS versions before 6 count as 6.
    pub fn of(datagram: &[u8]) -> Option<Self> {
        match *datagram.first()? {
            7 => Some(Self::Dis7),
            version if is_version(version) => Some(Self::Dis6),
            layout::DATAGRAM => Some(Self::Simnet),
            _ => None,
        }
    }

    /// A header with this protocol's DIS version. SIMNET uses only the exercise and timestamp.
    #[inline]
    pub fn header(self, exercise: u8, timestamp: Timestamp) -> Header {
        Header::new(if self == Self::Dis6 { 6 } else { 7 }, exercise, timestamp)
    }

    fn name(self) -> &'static str {
        match self {
            Self::Dis6 => "dis6",
            Self::Dis7 => "dis7",
            Self::Simnet => "simnet",
        }
    }
}

impl fmt::Display for Protocol {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for Protocol {
    type Err = ParseError;

    fn from_str(text: &str) -> Result<Self, ParseError> {
        [Self::Dis6, Self::Dis7, Self::Simnet]
            .into_iter()
            .find(|protocol| protocol.name().eq_ignore_ascii_case(text.trim()))
            .ok_or_else(|| ParseError::new(text, "a protocol: dis7, dis6 or simnet"))
    }
}

serde_as_text!(Protocol);

/// A PDU that was read, in its DIS form.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Received<'a> {
    /// Its header. For SIMNET the version is that of the simulation protocol, 1 to 3.
    pub header: Header,
    /// Its body. A SIMNET Deactivate is an Entity State with only the id and the deactivated bit.
    pub pdu: Pdu<'a>,
    /// The PDU as it came.
    pub bytes: &'a [u8],
    /// The sender left the length field 0.
    pub zero_length: bool,
    /// Whether the header's timestamp means anything: in SIMNET only Vehicle Appearance has one.
    pub timed: bool,
}

impl Received<'_> {
    /// The same PDU, or the fault that [`Pdu::body`] finds in it.
    #[doc(hidden)]
    #[inline]
    pub fn checked(self) -> Result<Self, Malformed> {
        if let Pdu::Other(_) = self.pdu {
            self.pdu.body()?;
        }
        Ok(self)
    }
}

/// Reads and writes one protocol. The [`FlatFrame`] that its methods take is used only for SIMNET.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Codec {
    /// What the network speaks.
    pub protocol: Protocol,
    /// How entity types are named in SIMNET.
    pub guises: Guises,
}

impl Codec {
    /// A codec with the default guises.
    pub fn new(protocol: Protocol) -> Self {
        Self {
            protocol,
            guises: Guises::default(),
        }
    }

    /// Calls `each` for every PDU of a datagram, and for every fault. Nothing is allocated.
    #[inline]
    pub fn decode(
        &self,
        datagram: &[u8],
        flat: &(impl FlatFrame + ?Sized),
        mut each: impl FnMut(Result<Received<'_>, Malformed>),
    ) {
        match (self.protocol, Protocol::of(datagram)) {
            (Protocol::Simnet, Some(Protocol::Dis6 | Protocol::Dis7)) => {
                each(Err(Malformed::DisNotSimnet));
            }
            (Protocol::Simnet, _) => self.decode_simnet(datagram, flat, each),
            (_, Some(Protocol::Simnet)) => each(Err(Malformed::SimnetNotDis)),
            _ => Frames::new(datagram).for_each(|frame| {
                each(frame.and_then(|frame| {
                    Ok(Received {
                        header: frame.header,
                        pdu: frame.decode()?,
                        bytes: frame.bytes,
                        zero_length: frame.zero_length,
                        timed: true,
                    })
                }));
            }),
        }
    }

    /// Appends a PDU to `out`. Returns false, and appends nothing, if SIMNET has no form for it:
    /// it is not an Entity State or a Collision, or it lies outside the flat frame.
    #[inline]
    pub fn encode(
        &self,
        header: Header,
        pdu: &Pdu<'_>,
        flat: &(impl FlatFrame + ?Sized),
        out: &mut Vec<u8>,
    ) -> bool {
        if self.protocol == Protocol::Simnet {
            return pdu
                .body()
                .is_ok_and(|body| self.encode_body(header, &body, flat, out));
        }
        let start = out.len();
        pdu.encode(header, out);
        out.len() > start
    }

    /// The same as [`encode`](Self::encode), for any body in the table of PDUs.
    #[doc(hidden)]
    pub fn encode_body(
        &self,
        header: Header,
        body: &Body<'_>,
        flat: &(impl FlatFrame + ?Sized),
        out: &mut Vec<u8>,
    ) -> bool {
        let start = out.len();
        let translator = Translator {
            guises: &self.guises,
            flat,
        };
        if self.protocol != Protocol::Simnet {
            body.encode(header, out);
        } else if let Some((id, body)) = translator.to_simnet(body, header.timestamp) {
            layout::write(header.exercise, id, body, out);
        }
        out.len() > start
    }

    fn decode_simnet(
        &self,
        mut rest: &[u8],
        flat: &(impl FlatFrame + ?Sized),
        mut each: impl FnMut(Result<Received<'_>, Malformed>),
    ) {
        let translator = Translator {
            guises: &self.guises,
            flat,
        };
        loop {
            let bytes;
            (bytes, rest) = match layout::split(rest) {
                Ok(split) => split,
                Err(fault) => return each(Err(fault)),
            };
            let mut parts = Default::default();
            each(layout::read(bytes).map(|message| {
                let (pdu, timestamp) = match message.content {
                    Some((id, body)) => translator.to_dis(id, body, &mut parts),
                    None => (Pdu::Other(&[]), None),
                };
                let header = Header::new(
                    message.version,
                    message.exercise,
                    timestamp.unwrap_or_default(),
                );
                Received {
                    header,
                    pdu,
                    bytes,
                    zero_length: false,
                    timed: timestamp.is_some(),
                }
            }));
            // Ethernet pads a short frame with zeros.
            if rest.iter().all(|&byte| byte == 0) {
                return;
            }
        }
    }
}
