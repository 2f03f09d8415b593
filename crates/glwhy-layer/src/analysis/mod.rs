//! Finds what is wrong. Each analysis owns its state, is given the tracker and the call, and calls no other.

pub mod blank_frame;
pub mod calls;
pub mod draws;
pub mod errors;
pub mod frames;
pub mod questions;
mod rules;
pub mod sanitizer;
pub mod shaders;
pub mod target;
