//! The context that a program asks for.

use crate::{Api, Context};
use std::fmt;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    pub api: Api,
    /// 1.0 where the program names none.
    pub version: (u8, u8),
}

impl Request {
    /// OpenGL ES 1 is an API of its own, which no later version includes.
    pub fn is_es1(self) -> bool {
        self.api == Api::Es && self.version < (2, 0)
    }

    pub(crate) fn is_met_by(self, context: &Context) -> bool {
        context.api == self.api && context.version >= self.version && !self.is_es1()
    }
}

impl fmt::Display for Request {
    /// As in "OpenGL 3.3 core profile".
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (major, minor) = self.version;
        match self.api {
            Api::Es => write!(f, "OpenGL ES {major}.{minor}"),
            Api::Core => write!(f, "OpenGL {major}.{minor} core profile"),
            Api::Compatibility if self.version == (1, 0) => f.write_str("desktop OpenGL of any version"),
            Api::Compatibility if self.version < (3, 2) => write!(f, "OpenGL {major}.{minor}"),
            Api::Compatibility => write!(f, "OpenGL {major}.{minor} compatibility profile"),
        }
    }
}
