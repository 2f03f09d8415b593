//! The `glwhy` command.

fn main() {}
