//! Debug output: the messages that a driver sends about a context.
//!
//! [`Context::listen`] hands each message to a closure. [`Context::queue_messages`] keeps them until the render thread
//! asks. Both take a [`Filter`], and both work with `KHR_debug` and with `ARB_debug_output`. Some drivers send messages
//! only in a debug context.

mod filter;
mod handlers;
mod listener;
mod queue;

pub use filter::{Filter, Pattern};
pub use glwhy_gl::debug::{Message, Severity, Source, Type};
pub use listener::{Delivery, Listener};
pub use queue::{Batch, Queue};

use crate::error::terminated;
use crate::{Context, Error, Feature, Result};

/// The types and the severity that `ARB_debug_output` lacks.
fn needs_khr(ty: Option<Type>, severity: Option<Severity>) -> bool {
    matches!(ty, Some(Type::MARKER | Type::PUSH_GROUP | Type::POP_GROUP)) || severity == Some(Severity::NOTIFICATION)
}

impl Context {
    /// Puts a message of the program's own into the stream.
    ///
    /// # Errors
    /// [`Error::InvalidArgument`] unless the source is [`Source::APPLICATION`] or [`Source::THIRD_PARTY`] and the type
    /// and severity are known ones; [`Error::TooLong`]; [`Error::Unsupported`] without [`Feature::DebugOutput`], and
    /// for a marker or a notification without [`Feature::KhrDebug`].
    pub fn insert_message(&self, message: &Message) -> Result<()> {
        let Message { source, ty, id, severity, .. } = *message;
        let gl = self.with(Feature::DebugOutput)?;
        if !matches!(source, Source::APPLICATION | Source::THIRD_PARTY) {
            return Err(Error::InvalidArgument(
                "an inserted message's source must be the application or a third party",
            ));
        }
        if ty.name().is_none() || severity.name().is_none() {
            return Err(Error::InvalidArgument("an inserted message's type and severity must be ones that GL lists"));
        }
        if needs_khr(Some(ty), Some(severity)) && !self.capabilities().has(Feature::KhrDebug) {
            return Err(Error::Unsupported(Feature::KhrDebug));
        }
        let text = terminated(&message.text, self.capabilities().limits.message_length)?;
        // SAFETY: the context is current, and a NUL ends the text.
        unsafe { gl.DebugMessageInsert(source.0, ty.0, id, severity.0, -1, text.as_ptr()) };
        Ok(())
    }
}
