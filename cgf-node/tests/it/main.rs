//! Tests of the built program, one file for each behaviour.

#[allow(dead_code)]
mod harness;
