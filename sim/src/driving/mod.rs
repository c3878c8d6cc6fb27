//! Drivers: they take orders, and turn them into influences on their hulls.

mod commands;
mod crew;
mod driver;
mod helm;
mod journey;
mod leg;
mod manual;
mod meetings;
mod planner;
mod task;

pub(crate) use crew::{Driving, SavedDriving};
