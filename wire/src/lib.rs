//! Sockets, captures, decoding and filters, for the daemon and the tools alike.
//!
//! This crate is internal to cgf-node and promises nothing: any release may change it.
//!
//! The calls that only Linux has are all in `network/linux`.

#![cfg_attr(not(test), warn(clippy::disallowed_methods))]

pub mod capture;
pub mod network;
pub mod traffic;
