//! Tests of the built program, one file for each behaviour.

mod harness;

mod behaviors;
mod capture_forms;
mod console_clients;
mod daemon;
mod gateway_crossing;
mod inspecting;
mod network_settings;
mod real_ground;
mod replaying;
mod simulating;
mod terrain;
mod wire;
