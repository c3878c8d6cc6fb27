//! Drivers: they take orders, and turn them into influences on their hulls.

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
mod planner;
mod task;
mod traffic;

pub(crate) use crew::{Driving, SavedDriving};
