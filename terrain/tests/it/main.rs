//! The terrain crate, through its public interface.

mod coordinates;
