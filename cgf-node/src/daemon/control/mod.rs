//! The control socket.

mod client;
mod history;
mod server;
mod socket;

pub use client::Inquiry;
pub use history::History;
pub use server::Server;
pub use socket::{default_socket, live_sockets};
