//! Socket buffers.

use std::io;

use rustix::net::sockopt::{set_socket_recv_buffer_size_force, set_socket_send_buffer_size_force};

/// The size that is asked for: room for tens of thousands of Entity States.
const BUFFER_BYTES: usize = 16 << 20;

/// Asks for large buffers: past the system's limit where that is allowed, or else up to it.
pub fn enlarge_buffers(socket: &socket2::Socket) -> io::Result<()> {
    set_socket_recv_buffer_size_force(socket, BUFFER_BYTES)
        .or_else(|_| socket.set_recv_buffer_size(BUFFER_BYTES))?;
    set_socket_send_buffer_size_force(socket, BUFFER_BYTES)
        .or_else(|_| socket.set_send_buffer_size(BUFFER_BYTES))
}
