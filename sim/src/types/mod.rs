//! Entity types: the built-in ones, and a scenario's own.

mod catalog;
mod definition;

pub(crate) use catalog::{Catalog, TypeIndex};
pub(crate) use definition::{TypeDefinition, VehicleType};
