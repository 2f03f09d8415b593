//! Buffer objects.

rules! {}
