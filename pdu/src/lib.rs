//! DIS and SIMNET on the wire.
