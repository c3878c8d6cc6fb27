//! The records of a journal of format 1.

use cgf_executive::Time;

use super::fields::{Upgraded, carry};
use crate::store::journal::{Entry, Input};
use crate::store::v1::journal::{self as v1, Input as Old};

pub(in crate::store) fn entry(old: v1::Entry) -> Upgraded<Entry> {
    let input = match old.input {
        Old::Start => Input::Start { grammar: 1 },
        Old::Epoch(epoch) => Input::Epoch(epoch),
        Old::Tick { events } => Input::Tick { events },
        Old::Stepped { to } => Input::Stepped {
            to: to.map(Time::from_micros),
        },
        Old::Datagram { source } => Input::Datagram { source },
        Old::Command { ticket, line } => Input::Command { ticket, line },
        Old::Hangup { ticket } => Input::Hangup { ticket },
        Old::Reload { sources } => Input::Reload {
            sources: carry(&sources)?,
        },
        Old::Restore => Input::Restore,
        Old::Relief(relief) => Input::Overload(carry(&relief)?),
        Old::Shutdown => Input::Shutdown,
    };
    let at = Time::from_micros(old.at);
    Ok(Entry { at, input })
}
