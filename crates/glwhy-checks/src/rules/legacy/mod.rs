//! The fixed-function pipeline and display lists.

rules! {}
