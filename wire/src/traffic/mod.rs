//! Decoding and filtering other simulators' datagrams, whether they are DIS or SIMNET.

mod decoder;
mod filter;
mod frame;

pub use decoder::{Decoder, subject};
pub use filter::{Area, Filter, position};
pub use frame::{SimnetFrame, distance_m, place, rows};
