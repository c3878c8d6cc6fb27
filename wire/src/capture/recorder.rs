//! Writing a capture: datagrams, wrapped in the frames that would have carried them.

use std::fs::File;
use std::io::{BufWriter, Write};
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4};
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, anyhow};
use pcap_file::DataLink;
use pcap_file::pcap::{PcapHeader, PcapPacket, PcapWriter};
use pcap_file::pcapng::PcapNgWriter;
use pcap_file::pcapng::blocks::enhanced_packet::EnhancedPacketBlock;
use pcap_file::pcapng::blocks::interface_description::InterfaceDescriptionBlock;
use pnet::packet::ethernet::{EtherType, EtherTypes, MutableEthernetPacket};
use pnet::packet::ip::IpNextHeaderProtocols;
use pnet::packet::ipv4::{self, MutableIpv4Packet};
use pnet::packet::udp::MutableUdpPacket;

use crate::network::Address;

/// The longest frame that the file says it may hold; the same as tcpdump's.
const SNAP_BYTES: u32 = 262_144;
const ETHERNET_BYTES: usize = MutableEthernetPacket::minimum_packet_size();
const IP_BYTES: usize = MutableIpv4Packet::minimum_packet_size();
const UDP_BYTES: usize = MutableUdpPacket::minimum_packet_size();

enum Writer {
    Pcap(PcapWriter<BufWriter<File>>),
    PcapNg(PcapNgWriter<BufWriter<File>>),
}

/// An Ethernet capture being written. It grows in place, so that a crash loses only its end.
pub struct Recorder {
    path: PathBuf,
    writer: Writer,
    /// Room to build a frame in.
    frame: Vec<u8>,
    written_bytes: usize,
}

impl Recorder {
    /// Starts a pcap file, or a pcapng file if the name ends so.
    pub fn create(path: &Path) -> anyhow::Result<Self> {
        let start = || -> anyhow::Result<Writer> {
            let file = BufWriter::with_capacity(1 << 16, File::create(path)?);
            if path
                .extension()
                .is_some_and(|end| end.eq_ignore_ascii_case("pcapng"))
            {
                let mut writer = PcapNgWriter::new(file)?;
                writer.write_pcapng_block(InterfaceDescriptionBlock::new(
                    DataLink::ETHERNET,
                    SNAP_BYTES,
                ))?;
                return Ok(Writer::PcapNg(writer));
            }
            let header = PcapHeader {
                snaplen: SNAP_BYTES,
                ..PcapHeader::default()
            };
            Ok(Writer::Pcap(PcapWriter::with_header(file, header)?))
        };
        let writer = start().map_err(|error| failure(path, error))?;
        Ok(Self {
            path: path.into(),
            writer,
            frame: Vec::new(),
            written_bytes: 0,
        })
    }

    /// Adds a datagram at `time` since 1970. After an error the recording should be given up.
    pub fn record(
        &mut self,
        time: Duration,
        source: Address,
        destination: Address,
        payload: &[u8],
    ) -> anyhow::Result<()> {
        let mut write = || -> anyhow::Result<usize> {
            wrap(&mut self.frame, source, destination, payload)?;
            let (data, length) = (&self.frame[..], self.frame.len() as u32);
            Ok(match &mut self.writer {
                Writer::Pcap(writer) => {
                    writer.write_packet(&PcapPacket::new(time, length, data)?)?
                }
                Writer::PcapNg(writer) => writer.write_pcapng_block(EnhancedPacketBlock {
                    timestamp: time,
                    original_len: length,
                    data: data.into(),
                    ..Default::default()
                })?,
            })
        };
        self.written_bytes += write().map_err(|error| failure(&self.path, error))?;
        Ok(())
    }

    /// The file that is being written.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The size of the records that have been added.
    pub fn written_bytes(&self) -> usize {
        self.written_bytes
    }

    /// Writes out what is buffered, so that others can read the file as it grows.
    pub fn flush(&mut self) -> anyhow::Result<()> {
        let flushed = match &mut self.writer {
            Writer::Pcap(writer) => writer.flush().map_err(Into::into),
            Writer::PcapNg(writer) => writer.get_mut().flush().map_err(Into::into),
        };
        flushed.map_err(|error| failure(&self.path, error))
    }

    /// Ends the recording. Dropping it does the same, but hides a failure.
    pub fn finish(mut self) -> anyhow::Result<()> {
        self.flush()
    }
}

fn failure(path: &Path, error: anyhow::Error) -> anyhow::Error {
    anyhow!("cannot write {}: {}", path.display(), error.root_cause())
}

/// Builds a SIMNET frame between Ethernet addresses, or else a UDP datagram in a frame.
fn wrap(
    frame: &mut Vec<u8>,
    source: Address,
    destination: Address,
    payload: &[u8],
) -> anyhow::Result<()> {
    const ROOM: &str = "the frame was sized for its headers";
    let raw = matches!(source, Address::Mac(_));
    frame.clear();
    frame.resize(
        ETHERNET_BYTES + if raw { 0 } else { IP_BYTES + UDP_BYTES },
        0,
    );
    frame.extend_from_slice(payload);

    let mut ethernet = MutableEthernetPacket::new(frame).expect(ROOM);
    ethernet.set_source(mac(source).into());
    ethernet.set_destination(mac(destination).into());
    if raw {
        ethernet.set_ethertype(EtherType(cgf_pdu::simnet::ETHER_TYPE));
        return Ok(());
    }
    ethernet.set_ethertype(EtherTypes::Ipv4);

    let [source, destination] = [source, destination].map(|address| match address {
        Address::Ip(SocketAddr::V4(address)) => address,
        _ => SocketAddrV4::new(Ipv4Addr::UNSPECIFIED, 0),
    });
    let ip_length =
        u16::try_from(frame.len() - ETHERNET_BYTES).context("a datagram is too long for UDP")?;
    let mut ip = MutableIpv4Packet::new(&mut frame[ETHERNET_BYTES..]).expect(ROOM);
    ip.set_version(4);
    ip.set_header_length(IP_BYTES as u8 / 4);
    ip.set_total_length(ip_length);
    ip.set_ttl(64);
    ip.set_next_level_protocol(IpNextHeaderProtocols::Udp);
    ip.set_source(*source.ip());
    ip.set_destination(*destination.ip());
    ip.set_checksum(ipv4::checksum(&ip.to_immutable()));

    let mut udp = MutableUdpPacket::new(&mut frame[ETHERNET_BYTES + IP_BYTES..]).expect(ROOM);
    udp.set_source(source.port());
    udp.set_destination(destination.port());
    udp.set_length(ip_length - IP_BYTES as u16);
    Ok(())
}

/// The Ethernet address that goes with an address. A host's own is not known, so it is made up
/// from the host's IP address, in the range that no maker uses.
fn mac(address: Address) -> [u8; 6] {
    let ip = match address {
        Address::Mac(mac) => return mac,
        Address::Ip(SocketAddr::V4(address)) => *address.ip(),
        Address::Ip(_) => Ipv4Addr::UNSPECIFIED,
    };
    match ip.octets() {
        [224..=239, b, c, d] => [0x01, 0x00, 0x5E, b & 0x7F, c, d],
        [.., 255] => [0xFF; 6],
        [a, b, c, d] => [0x02, 0x00, a, b, c, d],
    }
}
