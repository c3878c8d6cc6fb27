//! Tests of the built program, one file for each behaviour.

#[allow(dead_code)]
mod harness;

mod capture_forms;
mod gateway_crossing;
mod inspecting;
mod network_settings;
mod replaying;
mod terrain;
mod wire;
