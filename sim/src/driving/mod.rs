//! Drivers: they take orders, and turn them into influences on their hulls.

mod ability;
mod commands;
mod crew;
mod driver;
mod handover;
mod helm;
mod journey;
mod leg;
mod manual;
mod meetings;
mod navigation;
mod outlook;
mod passages;
mod path;
mod pilot;
mod planner;
mod shunting;
mod station;
mod task;
mod traffic;
mod upsets;

pub(crate) use ability::{check_able, check_fitted};
pub(crate) use crew::{Driving, SavedDriving};
