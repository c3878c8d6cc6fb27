//! Entity types, munitions and unit templates: the built-in ones, and a scenario's own.

mod catalog;
mod definition;
mod equipment;
mod formation;
mod keyword;
mod munition;
mod roe;
mod template;
mod weapon;

pub(crate) use catalog::{Catalog, Definitions, TypeIndex};
pub(crate) use definition::{Locomotion, TypeDefinition, VehicleType};
pub(crate) use equipment::Sensor;
pub(crate) use formation::Formation;
pub(crate) use keyword::keywords;
pub(crate) use munition::{Aspect, Damage, Munition, MunitionDefinition, MunitionIndex};
pub(crate) use roe::Roe;
pub(crate) use template::{Template, TemplateDefinition};
