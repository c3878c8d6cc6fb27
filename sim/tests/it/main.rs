//! Tests that drive the simulation directly, one file for each behaviour.

mod bad_input;
mod behaving;
mod combat;
mod commands;
mod diagnosis;
mod display;
mod driving;
mod events_page;
mod forged_states;
mod formations;
mod harness;
mod interference;
mod invariants;
mod management;
mod missions;
mod moving;
mod orders;
mod publishing;
mod repeatability;
mod repeating_fights;
mod sensing;
mod staffs;
mod store;
mod tracking;
mod traffic;
mod units;
