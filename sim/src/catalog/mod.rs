//! Entity types, munitions and unit templates: the built-in ones, and a scenario's own.

mod airframe;
mod classes;
mod equipment;
mod formation;
mod guidance;
mod lookup;
mod names;
mod platform;

mod arm;
mod munition;
mod prefix;
mod record;
mod released;
mod roe;
mod shell;
mod template;
mod type_names;
mod weapon;

pub(crate) use airframe::{Airframe, Transponder};
pub(crate) use arm::Arm;
pub(crate) use classes::{ANTI_AIR, Class, Payload};
pub(crate) use equipment::{Radio, Sensor};
pub(crate) use formation::Formation;
pub(crate) use guidance::{Guidance, Seeker};
pub(crate) use lookup::{Catalog, Definitions, TypeIndex};
pub use lookup::{built_in_names, is_built_in_ship};
pub(crate) use platform::{Locomotion, PlatformType, TypeDefinition};

pub(crate) use munition::{Aspect, Damage, Munition, MunitionDefinition, MunitionIndex};
pub(crate) use prefix::TypePrefix;
pub(crate) use record::SavedCatalog;
pub(crate) use roe::Roe;
pub(crate) use shell::Screen;
pub(crate) use template::{Template, TemplateDefinition};
pub use type_names::TypeNames;
