//! Internal to glwhy: the library that the command preloads.
