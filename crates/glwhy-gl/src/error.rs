//! The codes that `glGetError` returns, and draining them.

use crate::Gl;
use crate::consts::*;
use std::fmt;

/// A code from `glGetError`. Codes that no specification lists are kept as they are.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct ErrorCode(pub u32);

/// What an error leaves behind.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Aftermath {
    /// The call was ignored and changed nothing.
    CallIgnored,
    /// All GL state is undefined.
    StateUndefined,
    /// The context and everything shared with it must be made again.
    ContextLost,
}

/// For each code: its name, its meaning, and the first thing to check.
const DESCRIPTIONS: [(u32, &str, &str, &str); 9] = [
    (
        GL_INVALID_ENUM,
        "GL_INVALID_ENUM",
        "an enum argument is not one that the function accepts",
        "compare each GL_ constant, and their order, with the function's reference page for this version",
    ),
    (
        GL_INVALID_VALUE,
        "GL_INVALID_VALUE",
        "a number is out of range",
        "look for a negative size, a value past a limit, or a name that is not an object",
    ),
    (
        GL_INVALID_OPERATION,
        "GL_INVALID_OPERATION",
        "the call is not allowed in the current state",
        "check what is bound at this call, and that those objects are complete",
    ),
    (
        GL_STACK_OVERFLOW,
        "GL_STACK_OVERFLOW",
        "a push would overfill a stack",
        "look for a push that has no pop, often in a loop or before an early return",
    ),
    (GL_STACK_UNDERFLOW, "GL_STACK_UNDERFLOW", "a pop found nothing to pop", "look for a pop that has no push"),
    (
        GL_OUT_OF_MEMORY,
        "GL_OUT_OF_MEMORY",
        "the driver could not get the memory that the call needs",
        "check the size that was asked for, and look for objects that are made every frame and never deleted",
    ),
    (
        GL_INVALID_FRAMEBUFFER_OPERATION,
        "GL_INVALID_FRAMEBUFFER_OPERATION",
        "the bound framebuffer is not complete",
        "ask glCheckFramebufferStatus, and check the size and format of each attachment",
    ),
    (
        GL_CONTEXT_LOST,
        "GL_CONTEXT_LOST",
        "the graphics card was reset and the context is gone",
        "make a new context and all its objects again; look for a shader that never ends",
    ),
    (GL_TABLE_TOO_LARGE, "GL_TABLE_TOO_LARGE", "a colour or histogram table is too large", "use a smaller table"),
];

impl ErrorCode {
    /// Every code that a specification lists.
    pub fn all() -> impl Iterator<Item = Self> {
        DESCRIPTIONS.iter().map(|description| Self(description.0))
    }

    fn description(self) -> Option<&'static (u32, &'static str, &'static str, &'static str)> {
        DESCRIPTIONS.iter().find(|description| description.0 == self.0)
    }

    /// The C name, such as `GL_INVALID_ENUM`.
    pub fn name(self) -> Option<&'static str> {
        self.description().map(|description| description.1)
    }

    /// What the code means, as a clause.
    pub fn meaning(self) -> &'static str {
        self.description().map_or("the driver returned a code that no specification lists", |description| description.2)
    }

    /// The first thing to check.
    pub fn first_check(self) -> &'static str {
        self.description().map_or("check that a context is current on this thread", |description| description.3)
    }

    /// What the error leaves behind.
    pub fn aftermath(self) -> Aftermath {
        match self.0 {
            GL_OUT_OF_MEMORY => Aftermath::StateUndefined,
            GL_CONTEXT_LOST => Aftermath::ContextLost,
            _ => Aftermath::CallIgnored,
        }
    }
}

impl fmt::Display for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "GL error {:#06X}", self.0),
        }
    }
}

impl fmt::Debug for ErrorCode {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

/// More than there are kinds of error. Some drivers return an error forever.
pub const MAX_DRAIN: usize = 16;

impl Gl {
    /// Reads error flags until none is left, the context is lost, or [`MAX_DRAIN`] have been read.
    ///
    /// # Safety
    /// The context must stay current while the iterator is used, and no `glBegin` may be open.
    #[inline]
    pub unsafe fn drain_errors(&self) -> impl Iterator<Item = ErrorCode> {
        let mut left = MAX_DRAIN;
        std::iter::from_fn(move || {
            left = left.checked_sub(1)?;
            // SAFETY: the caller's promise.
            let code = unsafe { self.GetError() };
            if code == GL_CONTEXT_LOST {
                left = 0;
            }
            (code != GL_NO_ERROR).then_some(ErrorCode(code))
        })
    }
}
