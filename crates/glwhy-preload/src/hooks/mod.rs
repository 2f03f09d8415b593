//! What hooks are made of, and those on the window systems that every operating system has.

#[macro_use]
pub mod hook;

pub mod attributes;
pub mod calls;
mod egl;
mod images;
mod lookup;
mod osmesa;
mod other_egl;
pub mod request;

pub use lookup::{is_graphics, stand_in, wrap};
