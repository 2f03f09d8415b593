//! The functions of window systems and of the C library that this library stands in for.

#[macro_use]
mod hook;

mod attributes;
mod calls;
mod egl;
mod files;
mod glx;
mod images;
mod lookup;
mod osmesa;
mod other_egl;

pub use lookup::{is_graphics, is_watched, stand_in, wrap};
