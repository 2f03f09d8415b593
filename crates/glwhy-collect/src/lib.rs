//! Internal to glwhy: turns the layer's events into folded findings with source lines.
