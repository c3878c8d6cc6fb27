//! The kernel's count of the datagrams that a socket had no room for.
//!
//! No safe crate reads `SO_MEMINFO`, and nothing else gives the count for a raw Ethernet socket.
#![allow(unsafe_code)]

use std::os::fd::{AsFd, AsRawFd};

use nix::libc::{SK_MEMINFO_DROPS, SO_MEMINFO, SOL_SOCKET, getsockopt, socklen_t};

/// How many datagrams or frames have been dropped since the socket was opened.
pub fn drops(socket: impl AsFd) -> u64 {
    let mut counters = [0_u32; SK_MEMINFO_DROPS as usize + 1];
    let mut length = size_of_val(&counters) as socklen_t;
    let (socket, buffer) = (socket.as_fd().as_raw_fd(), counters.as_mut_ptr().cast());
    // SAFETY: the kernel writes `length` bytes at most, which is the buffer's size. It writes
    // none if it is older than Linux 4.12, and the count then stays 0.
    unsafe { getsockopt(socket, SOL_SOCKET, SO_MEMINFO, buffer, &raw mut length) };
    counters[SK_MEMINFO_DROPS as usize].into()
}
