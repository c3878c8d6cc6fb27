//! The commands, in a file for each topic. To add a command, add a row to a file's `commands()`.

mod air;
mod arms;
mod behaviors;
mod combat;
mod connection;
mod diagnosis;
mod driving;
mod entities;
mod exercise;
mod ground;
mod instructor;
mod listing;
mod orders;
mod settings;
mod units;
mod view;
mod waiting;

use super::command::Command;

pub(crate) use behaviors::reload;

/// In the order in which `help` lists the commands.
pub(super) const TOPICS: &[fn() -> Vec<Command>] = &[
    entities::commands,
    driving::commands,
    units::commands,
    combat::commands,
    arms::commands,
    air::commands,
    ground::commands,
    instructor::commands,
    orders::commands,
    behaviors::commands,
    waiting::commands,
    listing::commands,
    diagnosis::commands,
    view::commands,
    settings::commands,
    exercise::commands,
    connection::commands,
];
