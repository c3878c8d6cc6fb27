//! Tests of the built program, one file for each behaviour.

mod harness;
mod runs;

mod after;
mod behaviors;
mod capture_forms;
mod checkpoints;
mod comparing;
mod console_clients;
mod daemon;
mod driving;
mod experiments;
mod fighting;
mod fixtures;
mod foreign;
mod gateway_crossing;
mod importing_msdl;
mod inspecting;
mod journals;
mod namespaces;
mod network_settings;
mod opendis_exchange;
mod operating;
mod overwriting;
mod processors;
mod real_ground;
mod replaying;
mod several_nodes;
mod simnet_nodes;
mod simulating;
mod soaking;
mod soaking_a_relay;
mod tactics;
mod terrain;
mod view;
mod wire;
