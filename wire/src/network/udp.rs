//! A shared port to listen on, and a socket of our own to send from.

use std::collections::BTreeSet;
use std::io::{self, ErrorKind};
use std::net::{Ipv4Addr, SocketAddr, SocketAddrV4, UdpSocket};
use std::os::fd::OwnedFd;
use std::time::Duration;

use anyhow::Context;
use rustix::net::{SendFlags, sendto};
use socket2::{Domain, Socket, Type};

use super::address::Address;
use super::interface::Interface;
use super::linux::{Arrivals, drops, enlarge_send_buffer, listen_only_on, size_receive_buffer};
use super::settings::NetworkSettings;

/// How long a send waits for room, when a burst has outrun the link.
const SEND_PATIENCE: Duration = Duration::from_millis(100);

pub struct Udp {
    receiver: UdpSocket,
    arrivals: Arrivals,
    sender: UdpSocket,
    /// The sending socket's address. No other program has it, so it tells our echoes from their
    /// datagrams.
    source: SocketAddr,
}

impl Udp {
    pub fn open(
        interface: &Interface,
        settings: &NetworkSettings,
        destinations: &[SocketAddrV4],
    ) -> anyhow::Result<Self> {
        let (ip, name, port) = (interface.subnet()?.ip(), interface.name(), settings.port);
        let receiver = receiver(interface, port, settings.receive_buffer).map_err(|error| {
            let advice = match error.kind() {
                ErrorKind::AddrInUse => ", which another program holds without sharing it with this user (it must set SO_REUSEADDR, or set SO_REUSEPORT and run as the same user)",
                ErrorKind::PermissionDenied => ", which needs privileges",
                _ => "",
            };
            anyhow::Error::new(error).context(format!("cannot listen on UDP port {port}{advice}"))
        })?;
        let groups: BTreeSet<_> = destinations.iter().map(SocketAddrV4::ip).collect();
        for group in groups.into_iter().filter(|group| group.is_multicast()) {
            let joined = receiver.join_multicast_v4(group, &ip);
            joined.with_context(|| format!("cannot join multicast group {group} on {name}"))?;
        }
        let sender =
            sender(ip, settings.ttl).with_context(|| format!("cannot send from {ip} on {name}"))?;
        Ok(Self {
            source: sender.local_addr()?,
            receiver,
            arrivals: Arrivals::new(),
            sender,
        })
    }

    pub fn watch(&self) -> io::Result<OwnedFd> {
        self.receiver.try_clone().map(Into::into)
    }

    pub fn source(&self) -> SocketAddr {
        self.source
    }

    pub fn port(&self) -> io::Result<u16> {
        Ok(self.receiver.local_addr()?.port())
    }

    pub fn receive(&mut self, buffer: &mut [u8]) -> io::Result<(usize, Address)> {
        let (datagram, source) = self.arrivals.next(&self.receiver)?;
        let length = datagram.len().min(buffer.len());
        buffer[..length].copy_from_slice(&datagram[..length]);
        Ok((length, Address::Ip(source.into())))
    }

    /// Whether datagrams have been read from the socket and wait to be taken.
    pub fn has_read_ahead(&self) -> bool {
        !self.arrivals.is_empty()
    }

    /// Sends, and if `patient` waits briefly for room in the buffer.
    pub fn send(&self, datagram: &[u8], to: SocketAddr, patient: bool) -> io::Result<()> {
        let flags = if patient {
            SendFlags::empty()
        } else {
            SendFlags::DONTWAIT
        };
        sendto(&self.sender, datagram, flags, &to)?;
        Ok(())
    }

    pub fn overflows(&self) -> u64 {
        drops(&self.receiver)
    }
}

fn receiver(interface: &Interface, port: u16, buffer_bytes: usize) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::IPV4, Type::DGRAM, None)?;
    // Other programs share a port by one option or the other, so both are set. Port 0 asks for
    // one of our own.
    socket.set_reuse_address(port != 0)?;
    socket.set_reuse_port(port != 0)?;
    listen_only_on(&socket, interface.name(), port)?;
    size_receive_buffer(&socket, buffer_bytes)?;
    socket.set_nonblocking(true)?;
    socket.bind(&SocketAddrV4::new(Ipv4Addr::UNSPECIFIED, port).into())?;
    Ok(socket.into())
}

/// A socket bound to a loopback address cannot send through any other interface.
fn sender(ip: Ipv4Addr, ttl: Option<u8>) -> io::Result<UdpSocket> {
    let socket = Socket::new(Domain::IPV4, Type::DGRAM, None)?;
    socket.set_broadcast(true)?;
    socket.set_multicast_if_v4(&ip)?;
    if let Some(ttl) = ttl {
        socket.set_ttl_v4(ttl.into())?;
        socket.set_multicast_ttl_v4(ttl.into())?;
    }
    enlarge_send_buffer(&socket)?;
    // Nothing reads this socket, so what is sent to it should not be kept.
    socket.set_recv_buffer_size(0)?;
    socket.set_write_timeout(Some(SEND_PATIENCE))?;
    socket.bind(&SocketAddrV4::new(ip, 0).into())?;
    Ok(socket.into())
}
