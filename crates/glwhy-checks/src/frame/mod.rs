//! What was seen of one frame, and the verdict on it.
//!
//! The layer fills in a [`FrameLog`]; everything here is plain data and safe reasoning.

mod log;
mod pixels;
mod verdict;

pub use log::{Examined, Found, FrameLog, Surface, Target};
pub use pixels::{BLACK, Pixels, is_same_colour};
pub use verdict::{BlankStretch, Verdict};
