//! The executive.
