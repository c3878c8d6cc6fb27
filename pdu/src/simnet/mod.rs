//! SIMNET, read and written as the DIS types through a [`Codec`](crate::Codec).
//!
//! **The byte layout is a reconstruction.** It has not been checked against BBN's reports or
//! against real SIMNET traffic. All of it is in `layout.rs`.

mod guises;
pub(crate) mod layout;
pub(crate) mod translation;

pub use guises::Guises;
pub use layout::{ETHER_TYPE, SNAP_HEADER};
pub use translation::FlatFrame;
