//! Tests of the codecs, one file for each behaviour.

mod dead_reckoning;
mod dis_rs_agrees;
mod framing;
mod further_bodies;
mod further_samples;
mod harness;
mod invariants;
mod orientation;
mod properties;
mod real_pdus;
mod simnet;
mod table;
mod tshark_agrees;
mod values;
