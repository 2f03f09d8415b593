//! Internal to glwhy: parses shader info logs and places their entries on the source.
