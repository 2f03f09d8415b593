//! A debug message and its typed fields.

use crate::consts::*;
use std::borrow::Cow;
use std::ffi::{CStr, c_char, c_void};
use std::fmt;

/// An enumerant as a newtype, so that a value that no specification lists survives.
macro_rules! enumerant {
    ($(#[$doc:meta])* $type:ident { $($(#[$item_doc:meta])* $item:ident = $value:ident, $text:literal;)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, PartialEq, Eq, Hash)]
        pub struct $type(
            /// The `GLenum`.
            pub u32,
        );

        impl $type {
            $($(#[$item_doc])* pub const $item: Self = Self($value);)*

            pub(crate) const KNOWN: &[Self] = &[$(Self::$item),*];

            /// A few lower-case words, or `None` for a value that no specification lists.
            pub fn name(self) -> Option<&'static str> {
                Self::KNOWN.iter().zip([$($text),*]).find(|(known, _)| **known == self).map(|(_, text)| text)
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                match self.name() {
                    Some(name) => f.write_str(name),
                    None => write!(f, "{:#06X}", self.0),
                }
            }
        }

        impl fmt::Debug for $type {
            fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
                write!(f, "{}({self})", stringify!($type))
            }
        }
    };
}

enumerant! {
    /// Who sent a message.
    Source {
        /// The GL implementation.
        API = GL_DEBUG_SOURCE_API, "API";
        /// EGL, GLX or WGL.
        WINDOW_SYSTEM = GL_DEBUG_SOURCE_WINDOW_SYSTEM, "window system";
        /// The GLSL compiler.
        SHADER_COMPILER = GL_DEBUG_SOURCE_SHADER_COMPILER, "shader compiler";
        /// A library or a tool.
        THIRD_PARTY = GL_DEBUG_SOURCE_THIRD_PARTY, "third party";
        /// The program itself.
        APPLICATION = GL_DEBUG_SOURCE_APPLICATION, "application";
        /// None of the others.
        OTHER = GL_DEBUG_SOURCE_OTHER, "other";
    }
}

enumerant! {
    /// What a message is about.
    Type {
        /// A call was refused, or a shader failed.
        ERROR = GL_DEBUG_TYPE_ERROR, "error";
        /// Something that is marked for removal was used.
        DEPRECATED_BEHAVIOR = GL_DEBUG_TYPE_DEPRECATED_BEHAVIOR, "deprecated behavior";
        /// The specification leaves the result open.
        UNDEFINED_BEHAVIOR = GL_DEBUG_TYPE_UNDEFINED_BEHAVIOR, "undefined behavior";
        /// It works here, and may not elsewhere.
        PORTABILITY = GL_DEBUG_TYPE_PORTABILITY, "portability";
        /// It works, but slowly.
        PERFORMANCE = GL_DEBUG_TYPE_PERFORMANCE, "performance";
        /// None of the others.
        OTHER = GL_DEBUG_TYPE_OTHER, "other";
        /// A mark in the stream of commands.
        MARKER = GL_DEBUG_TYPE_MARKER, "marker";
        /// A debug group was opened.
        PUSH_GROUP = GL_DEBUG_TYPE_PUSH_GROUP, "push group";
        /// A debug group was closed.
        POP_GROUP = GL_DEBUG_TYPE_POP_GROUP, "pop group";
    }
}

enumerant! {
    /// How much a message matters, as its sender sees it.
    Severity {
        /// Errors and dangerous undefined behavior.
        HIGH = GL_DEBUG_SEVERITY_HIGH, "high";
        /// Large costs, shader warnings and deprecated behavior.
        MEDIUM = GL_DEBUG_SEVERITY_MEDIUM, "medium";
        /// Small costs. A new context mutes these.
        LOW = GL_DEBUG_SEVERITY_LOW, "low";
        /// Plain information. `ARB_debug_output` has none.
        NOTIFICATION = GL_DEBUG_SEVERITY_NOTIFICATION, "notification";
    }
}

/// One message of debug output.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Message {
    /// Who sent it.
    pub source: Source,
    /// What it is about.
    pub ty: Type,
    /// The sender's number for it. Mesa gives all API errors one id.
    pub id: u32,
    /// How much it matters.
    pub severity: Severity,
    /// Bytes that are not UTF-8 are replaced.
    pub text: String,
}

impl Message {
    /// A message with these fields, in the order of GL's own callback.
    pub fn new(source: Source, ty: Type, id: u32, severity: Severity, text: impl Into<String>) -> Self {
        Self { source, ty, id, severity, text: text.into() }
    }
}

impl fmt::Display for Message {
    /// As in "high error from API (id 1): GL_INVALID_ENUM in glEnable(0x1234)".
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{} {} from {} (id {}): {}", self.severity, self.ty, self.source, self.id, self.text.trim_end())
    }
}

/// `GLDEBUGPROC`: source, type, id, severity, length, text and the user pointer.
pub type RawCallback = unsafe extern "system" fn(u32, u32, u32, u32, i32, *const c_char, *mut c_void);

/// The text that a debug callback was given: at most `length` bytes, as Mesa does not always end it there, and up to
/// the first NUL. A negative length means that a NUL ends it.
///
/// # Safety
/// `text` must be null or readable for `length` bytes, or up to a NUL if `length` is negative, for all of `'a`.
pub unsafe fn callback_text<'a>(length: i32, text: *const c_char) -> Cow<'a, str> {
    if text.is_null() {
        return Cow::Borrowed("");
    }
    // SAFETY: the caller's promise.
    let bytes = unsafe {
        match usize::try_from(length) {
            Ok(length) => std::slice::from_raw_parts(text.cast(), length),
            Err(_) => CStr::from_ptr(text).to_bytes(),
        }
    };
    crate::text::until_nul(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_is_read_by_its_length() {
        // SAFETY: each length lies within its literal, and the literal of a negative length has a NUL.
        let read = |length, text: &'static [u8]| unsafe { callback_text(length, text.as_ptr().cast()) };
        assert_eq!(read(3, b"abcdefgh"), "abc");
        assert_eq!(read(4, b"abc\0"), "abc");
        assert_eq!(read(-1, b"abcdefgh\0"), "abcdefgh");
        assert_eq!(read(0, b"abc"), "");
        assert_eq!(read(3, b"a\xFFc"), "a\u{FFFD}c");
        // SAFETY: null is allowed.
        assert_eq!(unsafe { callback_text(5, std::ptr::null()) }, "");
    }

    #[test]
    fn unknown_values_survive() {
        let message = Message::new(Source(0x1234), Type::ERROR, 7, Severity(1), "text\n");
        assert_eq!(message.to_string(), "0x0001 error from 0x1234 (id 7): text");
    }
}
