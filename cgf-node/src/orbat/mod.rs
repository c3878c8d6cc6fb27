//! Orders of battle in MSDL and C2SIM, and the scenarios that they become.

// Each module uses only those in the groups above it.
mod layout;
mod model;
mod tables;
mod xml;

mod sides;
mod symbols;

pub mod c2sim;
pub mod msdl;

mod missions;
mod organization;
mod sequence;
mod writer;

mod conversion;

pub use conversion::Conversion;
pub use model::Orbat;
pub use symbols::{BUILT_IN, Symbols};
pub use xml::Element;
