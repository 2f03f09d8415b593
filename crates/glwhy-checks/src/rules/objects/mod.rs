//! Object names and lifetimes.

rules! {}
