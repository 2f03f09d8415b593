//! What the command asks of this machine's driver, on any system.

use std::fmt;

/// A kind of context. Where shaders disagree, the later kind wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flavour {
    Core,
    Compatibility,
    Es,
}

/// What is lacking, and what to do about it.
#[derive(Debug)]
pub struct NoDriver(pub String);

impl fmt::Display for NoDriver {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(formatter, "no usable OpenGL driver: {}", self.0)
    }
}

impl std::error::Error for NoDriver {}
