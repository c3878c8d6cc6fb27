//! The file formats, told apart by their first bytes.

use std::io::{self, BufReader, Cursor, ErrorKind, Read};
use std::time::Duration;

use anyhow::{Context, anyhow, bail, ensure};
use cgf_pdu::{Frames, Protocol};
use flate2::read::MultiGzDecoder;
use pcap_file::DataLink;
use pcap_file::pcap::{PcapReader, PcapTsResolution};
use pcap_file::pcapng::blocks::{ENHANCED_PACKET_BLOCK, PACKET_BLOCK, SIMPLE_PACKET_BLOCK};
use pcap_file::pcapng::{Block, PcapNgReader};

use super::log::{Log, is_log};

/// The largest record of a pcap or pcapng file: eight times the largest snap length in use.
const RECORD_BYTES_MAX: usize = 2 << 20;
/// The most interfaces in one section of a pcapng file.
const INTERFACES_MAX: usize = 4096;
/// The most that UDP over IPv4 carries.
const UDP_BYTES_MAX: usize = 65_507;

type Input = Box<dyn Read + Send>;

/// One record of a file.
#[derive(Default)]
pub struct Record {
    pub time: Duration,
    /// The layer that the bytes start with; `None` if they are a bare datagram.
    pub link: Option<DataLink>,
    pub bytes: Vec<u8>,
}

pub enum Container {
    Pcap(PcapReader<Input>),
    PcapNg(PcapNgReader<Input>),
    Log(Log<BufReader<Input>>),
    /// Bare PDUs with no container, and the bytes that have been read ahead.
    Raw(Input, Vec<u8>),
}

impl Container {
    pub fn open(input: Input) -> anyhow::Result<Self> {
        let (mut start, mut input) = peek(input)?;
        if start.starts_with(&[0x1F, 0x8B]) {
            (start, input) =
                peek(Box::new(MultiGzDecoder::new(input))).context("its gzip layer is damaged")?;
        }
        let header =
            |error: anyhow::Error| anyhow!("its header is cut or damaged: {}", error.root_cause());
        Ok(match start[..] {
            [] => bail!("it is empty"),
            [0xA1, 0xB2, 0xC3, 0xD4, ..]
            | [0xD4, 0xC3, 0xB2, 0xA1, ..]
            | [0xA1, 0xB2, 0x3C, 0x4D, ..]
            | [0x4D, 0x3C, 0xB2, 0xA1, ..] => Self::Pcap(
                PcapReader::with_capacity(input, RECORD_BYTES_MAX)
                    .map_err(|error| header(error.into()))?,
            ),
            [0x0A, 0x0D, 0x0D, 0x0A, ..] => Self::PcapNg(
                PcapNgReader::with_capacity(input, RECORD_BYTES_MAX)
                    .map_err(|error| header(error.into()))?,
            ),
            [0x28, 0xB5, 0x2F, 0xFD, ..]
            | [0xFD, b'7', b'z', ..]
            | [b'P', b'K', 3, 4, ..]
            | [b'B', b'Z', b'h', ..]
            | [4, 0x22, 0x4D, 0x18, ..] => {
                bail!("it is compressed, but not with gzip; unpack it first")
            }
            _ if cgf_text::encoding::is_utf16(&start) => {
                bail!("it is UTF-16 text; save the log as UTF-8")
            }
            _ if is_log(&start) => Self::Log(Log::new(BufReader::new(input))),
            _ if Protocol::of(&start).is_some() => Self::Raw(input, Vec::new()),
            _ => bail!("it is not pcap, pcapng, a log of Open-DIS or KDIS, or a raw PDU"),
        })
    }

    /// Reads the next record. Returns false at the end.
    pub fn read(&mut self, record: &mut Record) -> anyhow::Result<bool> {
        record.bytes.clear();
        match self {
            Self::Pcap(reader) => read_pcap(reader, record),
            Self::PcapNg(reader) => read_pcapng(reader, record),
            Self::Log(log) => Ok(log
                .read()?
                .map(|entry| (record.time, record.bytes) = entry)
                .is_some()),
            Self::Raw(input, ahead) => read_raw(input, ahead, record),
        }
    }

    /// Whether `error` means only that the file stops in the middle of its last record.
    pub fn stopped_at_cut(self, error: &anyhow::Error) -> bool {
        let early_end = error.root_cause().downcast_ref().map(io::Error::kind)
            == Some(ErrorKind::UnexpectedEof);
        // The pcap readers also report an early end for a record that is too large for them. In
        // that case more input remains.
        let mut rest = match self {
            Self::Pcap(reader) => reader.into_inner(),
            Self::PcapNg(reader) => reader.into_inner(),
            Self::Log(_) | Self::Raw(..) => return early_end,
        };
        early_end && !matches!(rest.read(&mut [0]), Ok(1))
    }
}

/// The first bytes, and the whole input again.
fn peek(mut input: Input) -> io::Result<(Vec<u8>, Input)> {
    let mut start = Vec::new();
    input.by_ref().take(16).read_to_end(&mut start)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(input))))
}

/// Raw packets are taken, because real files break their own snap length and time ranges.
fn read_pcap(reader: &mut PcapReader<Input>, record: &mut Record) -> anyhow::Result<bool> {
    let header = reader.header();
    let Some(packet) = reader.next_raw_packet().transpose()? else {
        return Ok(false);
    };
    let unit_ns = if header.ts_resolution == PcapTsResolution::MicroSecond {
        1000
    } else {
        1
    };
    record.time = Duration::from_secs(packet.ts_sec.into())
        + Duration::from_nanos(u64::from(packet.ts_frac) * unit_ns);
    // The upper half of the field says whether frames end in a checksum.
    record.link = Some((u32::from(header.datalink) & 0xFFFF).into());
    record.bytes.extend_from_slice(&packet.data);
    Ok(true)
}

fn read_pcapng(reader: &mut PcapNgReader<Input>, record: &mut Record) -> anyhow::Result<bool> {
    while let Some((block, state)) = reader.next_raw_block().transpose()? {
        ensure!(
            state.interfaces().len() <= INTERFACES_MAX,
            "it has more than {INTERFACES_MAX} interfaces"
        );
        if ![ENHANCED_PACKET_BLOCK, PACKET_BLOCK, SIMPLE_PACKET_BLOCK].contains(&block.type_) {
            continue;
        }
        let (interface, time, data) = match block.try_into_block(state)? {
            Block::EnhancedPacket(packet) => (packet.interface_id, packet.timestamp, packet.data),
            Block::Packet(packet) => (packet.interface_id.into(), packet.timestamp, packet.data),
            Block::SimplePacket(packet) => (0, record.time, packet.data),
            _ => continue,
        };
        let interface = state
            .interfaces()
            .get(interface as usize)
            .context("a packet has no interface")?;
        ensure!(
            time.as_secs() <= u32::MAX.into(),
            "a packet's time is after the year 2106"
        );
        (record.time, record.link) = (time, Some(interface.linktype));
        record.bytes.extend_from_slice(&data);
        return Ok(true);
    }
    Ok(false)
}

/// A file that fits in a datagram is one datagram. A longer file is split between its PDUs.
fn read_raw(input: &mut Input, ahead: &mut Vec<u8>, record: &mut Record) -> anyhow::Result<bool> {
    input
        .take((UDP_BYTES_MAX + 1 - ahead.len()) as u64)
        .read_to_end(ahead)?;
    let length = if ahead.len() <= UDP_BYTES_MAX {
        ahead.len()
    } else {
        // A PDU with no length in its header is taken to end with the chunk, even if it is cut.
        let frames = Frames::new(&ahead[..UDP_BYTES_MAX]).flatten();
        let last = frames
            .filter(|it| !it.zero_length || it.decode().is_ok())
            .last();
        last.map(|frame| frame.offset + frame.bytes.len())
            .context("no DIS PDU starts here, and only DIS can be longer than one datagram")?
    };
    record.bytes.extend(ahead.drain(..length));
    Ok(length > 0)
}
