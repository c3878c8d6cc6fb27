//! From a captured frame, through its link, IP and UDP headers, to a datagram.

use std::net::{IpAddr, SocketAddr};

use pcap_file::DataLink;
use pnet::packet::ethernet::{EtherType, EtherTypes, EthernetPacket};
use pnet::packet::ip::IpNextHeaderProtocols::{Hopopt, Ipv6Frag, Ipv6Opts, Ipv6Route, Udp};
use pnet::packet::ipv4::{Ipv4Flags, Ipv4Packet};
use pnet::packet::ipv6::{ExtensionPacket, FragmentPacket, Ipv6Packet};
use pnet::packet::udp::UdpPacket;
use pnet::packet::vlan::VlanPacket;

use super::datagram::Datagram;
use super::fragments::{Fragment, Fragments};
use crate::network::{Address, simnet_payload};

/// The type field of a Linux cooked header when an LLC header follows.
const COOKED_LLC: u16 = 4;

#[derive(Default)]
pub struct Layers {
    pub fragments: Fragments,
    /// A link layer that was met, and cannot be read.
    pub unknown_link: Option<DataLink>,
}

impl Layers {
    /// Fills in `out`, whose time is set, if the frame holds or completes UDP or SIMNET.
    pub fn unwrap(&mut self, link: DataLink, frame: &[u8], out: &mut Datagram) -> Option<()> {
        let word = |at: usize| {
            frame
                .get(at..)?
                .first_chunk()
                .copied()
                .map(u16::from_be_bytes)
        };
        let mac = |at: usize| frame.get(at..)?.first_chunk().copied();
        let (kind, source, rest) = match link {
            DataLink::ETHERNET => {
                let header = EthernetPacket::new(frame)?;
                (
                    header.get_ethertype().0,
                    header.get_source().octets(),
                    &frame[14..],
                )
            }
            DataLink::LINUX_SLL => (word(14)?, mac(6)?, frame.get(16..)?),
            DataLink::LINUX_SLL2 => (word(0)?, mac(12)?, frame.get(20..)?),
            // The address family's number and byte order vary; IP's own version field does not.
            DataLink::NULL | DataLink::LOOP => return self.ip(frame.get(4..)?, out),
            DataLink::RAW | DataLink::IPV4 | DataLink::IPV6 | DataLink::Unknown(12 | 14) => {
                return self.ip(frame, out);
            }
            _ => {
                self.unknown_link = Some(link);
                return None;
            }
        };
        let (mut kind, mut rest) = (EtherType(kind), rest);
        while [EtherTypes::Vlan, EtherTypes::PBridge, EtherTypes::QinQ].contains(&kind) {
            (kind, rest) = (VlanPacket::new(rest)?.get_ethertype(), &rest[4..]);
        }
        if [EtherTypes::Ipv4, EtherTypes::Ipv6].contains(&kind) {
            return self.ip(rest, out);
        }
        let kind = if kind.0 == COOKED_LLC {
            rest.len().min(1500) as u16
        } else {
            kind.0
        };
        simnet_payload(kind, rest)?.clone_into(&mut out.payload);
        (out.source, out.port, out.cut) = (Some(Address::Mac(source)), None, false);
        Some(())
    }

    fn ip(&mut self, packet: &[u8], out: &mut Datagram) -> Option<()> {
        let piece = match packet.first()? >> 4 {
            4 => ipv4(packet)?,
            6 => ipv6(packet)?,
            _ => return None,
        };
        if piece.offset == 0 && piece.last {
            return udp(piece.key.0, piece.bytes, out);
        }
        udp(piece.key.0, &self.fragments.add(out.time, &piece)?, out)
    }
}

/// The first `length` bytes, or as many as were captured. Offloading leaves a length of 0.
fn up_to(bytes: &[u8], length: u16) -> &[u8] {
    bytes
        .get(..length.into())
        .filter(|_| length > 0)
        .unwrap_or(bytes)
}

fn ipv4(packet: &[u8]) -> Option<Fragment<'_>> {
    let header =
        Ipv4Packet::new(packet).filter(|header| header.get_next_level_protocol() == Udp)?;
    Some(Fragment {
        key: (
            header.get_source().into(),
            header.get_destination().into(),
            header.get_identification().into(),
        ),
        offset: usize::from(header.get_fragment_offset()) * 8,
        last: header.get_flags() & Ipv4Flags::MoreFragments == 0,
        bytes: up_to(packet, header.get_total_length())
            .get(usize::from(header.get_header_length()) * 4..)?,
    })
}

fn ipv6(packet: &[u8]) -> Option<Fragment<'_>> {
    let header = Ipv6Packet::new(packet)?;
    let mut piece = Fragment {
        key: (
            header.get_source().into(),
            header.get_destination().into(),
            0,
        ),
        offset: 0,
        last: true,
        bytes: up_to(
            &packet[Ipv6Packet::minimum_packet_size()..],
            header.get_payload_length(),
        ),
    };
    let mut next = header.get_next_header();
    while next != Udp {
        let extension = ExtensionPacket::new(piece.bytes)?;
        let mut units = 1;
        if next == Ipv6Frag {
            let fragment = FragmentPacket::new(piece.bytes)?;
            let field = fragment.get_fragment_offset_with_flags();
            (piece.key.2, piece.offset, piece.last) =
                (fragment.get_id(), (field & !7).into(), field & 1 == 0);
        } else if [Hopopt, Ipv6Route, Ipv6Opts].contains(&next) {
            units += usize::from(extension.get_hdr_ext_len());
        } else {
            return None;
        }
        (next, piece.bytes) = (extension.get_next_header(), piece.bytes.get(units * 8..)?);
    }
    Some(piece)
}

fn udp(source: IpAddr, segment: &[u8], out: &mut Datagram) -> Option<()> {
    let header = UdpPacket::new(segment)?;
    up_to(segment, header.get_length())
        .get(UdpPacket::minimum_packet_size()..)?
        .clone_into(&mut out.payload);
    out.source = Some(Address::Ip(SocketAddr::new(source, header.get_source())));
    out.port = Some(header.get_destination());
    out.cut = segment.len() < header.get_length().into();
    Some(())
}
