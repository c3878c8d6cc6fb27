//! Tests that drive the simulation directly, one file for each behaviour.

mod bad_input;
mod behaving;
mod diagnosis;
mod display;
mod driving;
mod forged_states;
mod harness;
mod interference;
mod invariants;
mod management;
mod orders;
mod publishing;
mod repeatability;
mod tracking;
mod traffic;
