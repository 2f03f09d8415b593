//! What the command asks of this machine's driver, on any system.

use std::fmt;

/// A kind of context. Where shaders disagree, the later kind wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Flavour {
    Core,
    Compatibility,
    Es,
}

impl Flavour {
    /// The versions to ask for, newest first, since NVIDIA's driver grants exactly the one that is asked for. A request
    /// with no version gives the newest compatibility context.
    pub fn versions(self) -> &'static [(i32, i32)] {
        match self {
            Self::Core => &[(4, 6), (4, 5), (4, 4), (4, 3), (4, 2), (4, 1), (4, 0), (3, 3), (3, 2)],
            Self::Compatibility => &[],
            Self::Es => &[(3, 2), (3, 1), (3, 0), (2, 0)],
        }
    }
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
