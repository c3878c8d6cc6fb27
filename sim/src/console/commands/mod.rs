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
mod queue;
mod schedule;
mod settings;
mod sides;
mod units;
mod view;
mod waiting;

use super::command::Command;

pub(crate) use behaviors::reload;

/// The commands of one file, under a title for menus.
pub(super) type Topic = (&'static str, fn() -> Vec<Command>);

/// In the order in which `help` lists the commands.
pub(super) const TOPICS: &[Topic] = &[
    ("Entities", entities::commands),
    ("Driving", driving::commands),
    ("Units", units::commands),
    ("Combat", combat::commands),
    ("Combined arms", arms::commands),
    ("Air", air::commands),
    ("Ground", ground::commands),
    ("Instructor", instructor::commands),
    ("Orders", orders::commands),
    ("Orders", queue::commands),
    ("Orders", schedule::commands),
    ("Behaviours", behaviors::commands),
    ("Waiting", waiting::commands),
    ("Lists", listing::commands),
    ("Diagnosis", diagnosis::commands),
    ("View", view::commands),
    ("View", sides::commands),
    ("Settings", settings::commands),
    ("Exercise", exercise::commands),
    ("Connection", connection::commands),
];
