//! Internal to glwhy: the rules, and the read-only view of GL that they see.
