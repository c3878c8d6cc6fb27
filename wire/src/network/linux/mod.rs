//! The socket calls that only Linux has. A port to another system replaces this module.

mod arrivals;
mod drops;
mod ethernet;
mod options;

pub use arrivals::Arrivals;
pub use drops::drops;
pub use ethernet::Ethernet;
pub use options::{enlarge_send_buffer, listen_only_on, size_receive_buffer};
