//! Datagrams that were read from a socket together, in one system call, and wait to be taken.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, IoSliceMut};
use std::net::{SocketAddrV4, UdpSocket};
use std::os::fd::AsRawFd;

use nix::sys::socket::{MsgFlags, MultiHeaders, SockaddrIn, recvmmsg};

const BATCH: usize = 32;
/// The room for one datagram of any size. The odd size keeps the slots out of each other's cache
/// sets.
const SLOT_BYTES: usize = 65_536 + 320;

pub struct Arrivals {
    slots: Vec<u8>,
    /// The start, length and source of each datagram.
    waiting: VecDeque<(usize, usize, SocketAddrV4)>,
}

impl Arrivals {
    pub fn new() -> Self {
        Self {
            slots: vec![0; BATCH * SLOT_BYTES],
            waiting: VecDeque::new(),
        }
    }

    pub fn is_empty(&self) -> bool {
        self.waiting.is_empty()
    }

    /// The next datagram of a socket that does not block, and its source.
    pub fn next(&mut self, socket: &UdpSocket) -> io::Result<(&[u8], SocketAddrV4)> {
        if self.waiting.is_empty() {
            self.read(socket)?;
        }
        let (start, length, source) = self.waiting.pop_front().ok_or(ErrorKind::WouldBlock)?;
        Ok((&self.slots[start..start + length], source))
    }

    fn read(&mut self, socket: &UdpSocket) -> io::Result<()> {
        let mut headers = MultiHeaders::<SockaddrIn>::preallocate(BATCH, None);
        let slots = self.slots.chunks_mut(SLOT_BYTES);
        let mut slots: Vec<_> = slots.map(|slot| [IoSliceMut::new(slot)]).collect();
        let flags = MsgFlags::empty();
        let read = recvmmsg(socket.as_raw_fd(), &mut headers, &mut slots, flags, None)?;
        let arrivals = read.enumerate().filter_map(|(slot, datagram)| {
            Some((slot * SLOT_BYTES, datagram.bytes, datagram.address?.into()))
        });
        self.waiting.extend(arrivals);
        Ok(())
    }
}
