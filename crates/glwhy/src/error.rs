//! Why the toolkit refused a request.

use crate::{Feature, Findings, Object};
use std::ffi::CString;

/// The result of a request to the toolkit.
pub type Result<T> = std::result::Result<T, Error>;

/// Why the toolkit refused a request. What `glGetError` returns is an [`ErrorCode`](crate::ErrorCode) instead.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The loader gave no `glGetString`.
    #[error("the loader gave no glGetString")]
    NoFunctions,
    /// No context, or another one, is current on this thread.
    #[error("the OpenGL context is not current on this thread")]
    NoContext,
    /// `GL_VERSION`, which holds no version number.
    #[error("GL_VERSION is {0:?}, which holds no version number")]
    UnknownVersion(String),
    /// The error queue or the reset status has told of a reset.
    #[error("the context was lost in a reset; make a new one")]
    ContextLost,
    /// The context lacks the feature that the request needs.
    #[error("this context has no {0}")]
    Unsupported(Feature),
    /// The name is no object of this kind.
    #[error("{0} does not exist; {hint}", hint = .0.hint_when_missing())]
    NoSuchObject(Object),
    /// A shader was given in place of a program, or the other way round.
    #[error("{asked} does not exist: that name belongs to {actual}")]
    #[non_exhaustive]
    WrongKind {
        /// What the request named.
        asked: Object,
        /// What has that name.
        actual: Object,
    },
    /// A text is longer than the context takes.
    #[error("the text has {length} bytes, and this context takes at most {limit}")]
    #[non_exhaustive]
    TooLong {
        /// The text's length in bytes.
        length: usize,
        /// The most bytes that the context takes.
        limit: usize,
    },
    /// No more debug groups can be opened.
    #[error("{limit} debug groups are open, which is all that this context allows; look for one that is never closed")]
    #[non_exhaustive]
    TooDeep {
        /// The most groups that can be open at once.
        limit: usize,
    },
    /// A filter mutes errors, and [`allow_hiding_errors`](crate::debug::Filter::allow_hiding_errors) was not called.
    #[error("the filter mutes errors, and was not told that it may hide them")]
    HidesErrors,
    /// A context has one debug callback, and an earlier listener or queue still holds it.
    #[error("the context already has a listener or a queue; end that one first")]
    AlreadyListening,
    /// The driver does not tell which debug callback the context has, as Wine does once any has been set. So one from
    /// elsewhere could not be put back, and messages no longer reach the log.
    #[error("the context has had a debug callback, and this driver can neither name it nor go back to its log")]
    HiddenCallback,
    /// An argument that no context would take, and why.
    #[error("{0}")]
    InvalidArgument(&'static str),
    /// A shader does not compile, or a program does not link. It prints with the lines at fault.
    #[error("{0}")]
    Shader(Findings),
}

/// Text for the driver, ended by a NUL because drivers mishandle explicit lengths.
pub(crate) fn terminated(text: &str, limit: Option<usize>) -> Result<CString> {
    match limit {
        Some(limit) if text.len() > limit => Err(Error::TooLong { length: text.len(), limit }),
        _ => CString::new(text).map_err(|_| Error::InvalidArgument("the text holds a NUL byte")),
    }
}
