//! One side's picture: what a force or a unit knows, and what its commander may do.
//!
//! Everything here is a list of what is let through. A command, a part of a frame, a field or an event
//! that is in no list is closed to a side.

mod commands;
mod events;
mod frame;
mod knowledge;

pub(super) use commands::obey;
pub(crate) use events::side_events;
pub(super) use knowledge::Side;

use serde::Serialize;
use serde_json::Value;

use crate::kernel::to_json;

/// An object with only the fields that are named, or a list of such objects.
fn only(value: &impl Serialize, fields: &str) -> Value {
    fn trim(value: &mut Value, fields: &str) {
        match value {
            Value::Array(rows) => rows.iter_mut().for_each(|row| trim(row, fields)),
            Value::Object(row) => row.retain(|key, _| fields.split(' ').any(|it| it == key)),
            _ => {}
        }
    }
    let mut value = to_json(value);
    trim(&mut value, fields);
    value
}
