//! Debug output: the messages that a driver sends about a context.

mod chatter;
mod log;
mod message;
mod registration;

pub use chatter::{Chatter, classify};
pub use log::MAX_FETCH;
pub use message::{Message, RawCallback, Severity, Source, Type, callback_text};
pub use registration::Registration;

use crate::{Func, Gl};

/// Which form of debug output a context has.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum DebugApi {
    /// `KHR_debug`, which is part of OpenGL 4.3 and OpenGL ES 3.2.
    Khr,
    /// `ARB_debug_output` alone: no labels, groups, notifications or `GL_DEBUG_OUTPUT` switch.
    Arb,
}

impl Gl {
    /// The form of debug output that the context advertises and the loader gave the functions of.
    pub fn debug_api(&self) -> Option<DebugApi> {
        let functions =
            [Func::DebugMessageCallback, Func::DebugMessageControl, Func::DebugMessageInsert, Func::GetDebugMessageLog];
        let profile = &self.profile;
        let is_khr = profile.gl(4, 3) || profile.es(3, 2) || profile.has_extension("GL_KHR_debug");
        functions.iter().all(|&func| self.has(func)).then_some(if is_khr { DebugApi::Khr } else { DebugApi::Arb })
    }
}
