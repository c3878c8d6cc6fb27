//! The small values that PDUs are made of.

pub(crate) mod appearance;
pub(crate) mod entity_type;
pub(crate) mod family;
pub(crate) mod force;
pub(crate) mod id;
pub(crate) mod marking;
pub(crate) mod pdu_type;
pub(crate) mod text;
pub(crate) mod time;
