//! What subsystems send each other through the executive: one enum for each subsystem.
//!
//! The messages are plain data and stand below every subsystem, so a lower subsystem can reach a
//! higher one without importing it.

mod agents;
mod assignment;
mod combat;
mod console;
mod contact;
mod driving;
mod duty;
mod exercise;
mod link;
mod order;
mod order_limits;
mod sensing;
mod tactics;
mod units;

use serde::{Deserialize, Serialize};

pub(crate) use agents::AgentMessage;
pub(crate) use assignment::{Assignment, parse_pairs};
pub(crate) use combat::{Barrage, Burst, CombatMessage, DetonationResult, Shot};
pub(crate) use console::{ConsoleMessage, Transition};
pub(crate) use contact::{Contact, Sighting, Source, are_enemies};
pub(crate) use driving::{DrivingMessage, RemoteCollision};
pub(crate) use duty::{Duty, Waiter};
pub(crate) use exercise::ExerciseMessage;
pub(crate) use link::{Broadcast, Impact, LinkMessage};
pub(crate) use order::{Control, Failure, Issuer, Itinerary, Order, OrderOutcome, Waypoint};
pub(crate) use sensing::SensingMessage;
pub(crate) use tactics::TacticsMessage;
pub(crate) use units::{Role, UnitMessage, UnitTimer};

macro_rules! messages {
    ($($subsystem:ident($messages:ty),)+) => {
        /// Any message, by the subsystem that handles it.
        #[derive(Clone, Debug, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub(crate) enum Message {
            $($subsystem($messages),)+
        }

        $(impl From<$messages> for Message {
            fn from(message: $messages) -> Self {
                Self::$subsystem(message)
            }
        })+
    };
}

messages! {
    Driving(DrivingMessage),
    Sensing(SensingMessage),
    Combat(CombatMessage),
    Tactics(TacticsMessage),
    Units(UnitMessage),
    Agents(AgentMessage),
    Link(LinkMessage),
    Exercise(ExerciseMessage),
    Console(ConsoleMessage),
}
