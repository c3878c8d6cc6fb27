//! Drivers: they take orders, and turn them into influences on their hulls.

mod ability;
mod commands;
mod damage;
mod driver;
mod drivers;
mod handover;
mod helm;
mod journey;
mod leg;
mod manual;
mod meetings;
mod navigation;
mod passages;
mod path;
mod pilot;
mod planner;
mod queries;
mod record;
mod shunting;
mod station;
mod task;
mod traffic;

pub(crate) use ability::{check_able, check_fitted};
pub(crate) use drivers::Driving;
pub(crate) use record::SavedDriving;
