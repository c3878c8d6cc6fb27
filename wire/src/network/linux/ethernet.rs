//! SIMNET in raw Ethernet frames.

use std::io::{self, ErrorKind, Read};
use std::os::fd::{IntoRawFd, OwnedFd};
use std::time::Duration;

use anyhow::{Context, bail};
use cgf_pdu::simnet::{ETHER_TYPE, SNAP_HEADER};
use pnet::datalink::{self, Channel, DataLinkSender};
use pnet::packet::ethernet::EthernetPacket;
use socket2::{Domain, SockFilter, Socket, Type};

use super::drops::drops;
use super::options::{enlarge_send_buffer, size_receive_buffer};
use crate::network::address::Address;
use crate::network::interface::Interface;
use crate::network::llc::{LENGTH_MAX, simnet_payload};
use crate::network::settings::NO_ETHERNET_ON_LOOPBACK;

const HEADER_BYTES: usize = EthernetPacket::minimum_packet_size();
/// Shorter frames are padded to this.
const FRAME_BYTES_MIN: usize = 60;

pub struct Ethernet {
    /// The socket, for reading without blocking.
    socket: Socket,
    /// The same socket, as `pnet` bound it.
    sender: Box<dyn DataLinkSender>,
    /// The interface's own address.
    source: [u8; 6],
    /// Room to build a frame in.
    frame: Vec<u8>,
}

impl Ethernet {
    pub fn open(interface: &Interface, buffer_bytes: usize) -> anyhow::Result<Self> {
        let name = interface.name();
        if interface.is_loopback() {
            bail!(NO_ETHERNET_ON_LOOPBACK);
        }
        let source = interface.system.mac.filter(|mac| !mac.is_zero());
        let source = source
            .with_context(|| format!("{name} is not an Ethernet interface"))?
            .octets();
        let socket = Socket::new(Domain::PACKET, Type::RAW, None)
            .context("cannot open raw Ethernet, which needs root or the CAP_NET_RAW capability")?;
        socket.attach_filter(&filter())?;
        size_receive_buffer(&socket, buffer_bytes)?;
        enlarge_send_buffer(&socket)?;
        let config = datalink::Config {
            socket_fd: Some(socket.try_clone()?.into_raw_fd()),
            write_timeout: Some(Duration::ZERO),
            // Other simulators may send to multicast addresses that we do not know.
            promiscuous: true,
            ..Default::default()
        };
        let channel = datalink::channel(&interface.system, config);
        let Channel::Ethernet(sender, _) =
            channel.with_context(|| format!("cannot open {name}"))?
        else {
            bail!("{name} is not an Ethernet interface");
        };
        socket.set_nonblocking(true)?;
        Ok(Self {
            socket,
            sender,
            source,
            frame: Vec::new(),
        })
    }

    pub fn watch(&self) -> io::Result<OwnedFd> {
        self.socket.try_clone().map(Into::into)
    }

    pub fn source(&self) -> [u8; 6] {
        self.source
    }

    pub fn overflows(&self) -> u64 {
        drops(&self.socket)
    }

    /// Leaves the SIMNET data of the next frame at the start of `buffer`.
    pub fn receive(&mut self, buffer: &mut [u8]) -> io::Result<(usize, Address)> {
        let length = self.socket.read(buffer)?;
        let frame = EthernetPacket::new(&buffer[..length]).ok_or(ErrorKind::InvalidData)?;
        let source = Address::Mac(frame.get_source().octets());
        let data = simnet_payload(frame.get_ethertype().0, &buffer[HEADER_BYTES..length]);
        let data = data.and_then(|data| Some((buffer.element_offset(data.first()?)?, data.len())));
        let (start, length) = data.ok_or(ErrorKind::InvalidData)?;
        buffer.copy_within(start..start + length, 0);
        Ok((length, source))
    }

    pub fn send(&mut self, data: &[u8], destination: [u8; 6]) -> io::Result<()> {
        self.frame.clear();
        for part in [
            &destination,
            &self.source,
            &ETHER_TYPE.to_be_bytes()[..],
            data,
        ] {
            self.frame.extend_from_slice(part);
        }
        self.frame.resize(self.frame.len().max(FRAME_BYTES_MIN), 0);
        self.sender
            .send_to(&self.frame, None)
            .unwrap_or(Err(ErrorKind::Unsupported.into()))
    }
}

/// A classic BPF program that passes only frames with SIMNET's type, in either place.
fn filter() -> [SockFilter; 6] {
    const LOAD_HALF_WORD: u16 = 0x28;
    const JUMP_IF_EQUAL: u16 = 0x15;
    const JUMP_IF_GREATER: u16 = 0x25;
    const RETURN: u16 = 0x06;
    let type_offset = HEADER_BYTES as u32 - 2;
    [
        SockFilter::new(LOAD_HALF_WORD, 0, 0, type_offset),
        SockFilter::new(JUMP_IF_GREATER, 1, 0, LENGTH_MAX.into()),
        SockFilter::new(LOAD_HALF_WORD, 0, 0, type_offset + SNAP_HEADER.len() as u32),
        SockFilter::new(JUMP_IF_EQUAL, 0, 1, ETHER_TYPE.into()),
        SockFilter::new(RETURN, 0, 0, u32::MAX),
        SockFilter::new(RETURN, 0, 0, 0),
    ]
}
