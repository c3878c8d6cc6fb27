//! Radio on the wire: our stations, other nodes' reports, and other simulators' radios.

mod listening;
mod remote;
mod station;

pub(crate) use listening::RemoteReport;
pub(crate) use remote::{RemoteRadio, RemoteRadios};
pub(crate) use station::Station;
