//! Internal to glwhy: intercepts GL calls, records history and runs the rules.
