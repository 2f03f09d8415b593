//! Queries, transform feedback and sync objects.

rules! {}
