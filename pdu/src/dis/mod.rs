//! The DIS layouts, for versions 4 to 7.

pub(crate) mod action;
pub(crate) mod aggregate;
pub(crate) mod collision_elastic;
pub(crate) mod contact_report;
pub(crate) mod datums;
pub(crate) mod emission;
pub(crate) mod entity_state;
pub(crate) mod environment;
pub(crate) mod frames;
pub(crate) mod header;
mod implied_length;
pub(crate) mod layout;
pub(crate) mod logistics;
pub(crate) mod management;
pub(crate) mod objects;
pub(crate) mod parameter;
pub(crate) mod pdu;
pub(crate) mod radio;
pub(crate) mod reliable;
pub(crate) mod table;
pub(crate) mod warfare;
