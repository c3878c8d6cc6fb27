//! Socket buffers: past the system's limit where that is allowed, or else up to it.

use std::io;

use rustix::net::sockopt::{set_socket_recv_buffer_size_force, set_socket_send_buffer_size_force};
use socket2::Socket;

/// Room for tens of thousands of Entity States.
const SEND_BYTES: usize = 16 << 20;

pub fn size_receive_buffer(socket: &Socket, bytes: usize) -> io::Result<()> {
    set_socket_recv_buffer_size_force(socket, bytes).or_else(|_| socket.set_recv_buffer_size(bytes))
}

pub fn enlarge_send_buffer(socket: &Socket) -> io::Result<()> {
    set_socket_send_buffer_size_force(socket, SEND_BYTES)
        .or_else(|_| socket.set_send_buffer_size(SEND_BYTES))
}
