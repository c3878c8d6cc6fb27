//! Socket options that only Linux has.

use std::io;

use rustix::net::sockopt::{set_socket_recv_buffer_size_force, set_socket_send_buffer_size_force};
use socket2::Socket;

/// Room for tens of thousands of Entity States.
const SEND_BYTES: usize = 16 << 20;

/// Goes past the system's limit on the buffer if the process may, and otherwise up to it.
pub fn size_receive_buffer(socket: &Socket, bytes: usize) -> io::Result<()> {
    set_socket_recv_buffer_size_force(socket, bytes).or_else(|_| socket.set_recv_buffer_size(bytes))
}

/// Keeps out what arrives on other interfaces, and what is sent to groups that we did not join.
pub fn listen_only_on(socket: &Socket, interface: &str, port: u16) -> io::Result<()> {
    // By default a socket hears every group that any program on the machine has joined.
    socket.set_multicast_all_v4(false)?;
    // Broadcasts reach only a wildcard address, so the socket is bound to the device instead.
    if let Err(error) = socket.bind_device(Some(interface.as_bytes())) {
        tracing::warn!("port {port} is open on every interface, not only {interface}: {error}");
    }
    Ok(())
}

/// Goes past the system's limit on the buffer if the process may, and otherwise up to it.
pub fn enlarge_send_buffer(socket: &Socket) -> io::Result<()> {
    set_socket_send_buffer_size_force(socket, SEND_BYTES)
        .or_else(|_| socket.set_send_buffer_size(SEND_BYTES))
}
