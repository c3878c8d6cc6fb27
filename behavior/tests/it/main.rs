//! The behaviour engine, driven through its public interface by a small host.

mod harness;

mod bad_files;
mod conformance;
mod debugging;
mod expressions;
mod hosts_names;
mod inference;
mod learning;
mod orders;
mod properties;
mod reloading;
mod rules_and_plans;
mod sharing;
