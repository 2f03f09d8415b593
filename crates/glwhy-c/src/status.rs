//! How a call tells of failure, and how its pointers are checked.

use crate::strings;
use glwhy::Error;
use std::cell::RefCell;
use std::ffi::{CString, c_char};
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The result of a request. What glGetError returns is a plain `uint32_t` instead.
#[repr(C)]
#[derive(Clone, Copy)]
pub enum glwhy_status {
    /// Done.
    GLWHY_OK = 0,
    /// The loader gave no glGetString.
    GLWHY_NO_FUNCTIONS = 1,
    /// No context, or another one, is current on this thread.
    GLWHY_NO_CONTEXT = 2,
    /// GL_VERSION holds no version number.
    GLWHY_UNKNOWN_VERSION = 3,
    /// The error queue or the reset status has told of a reset.
    GLWHY_CONTEXT_LOST = 4,
    /// The context lacks the feature that the request needs.
    GLWHY_UNSUPPORTED = 5,
    /// The name is no object of this kind.
    GLWHY_NO_SUCH_OBJECT = 6,
    /// A shader was given in place of a program, or the other way round.
    GLWHY_WRONG_KIND = 7,
    /// A size or a count is negative.
    GLWHY_NEGATIVE_SIZE = 8,
    /// A text is longer than the context takes.
    GLWHY_TOO_LONG = 9,
    /// No more debug groups can be opened.
    GLWHY_TOO_DEEP = 10,
    /// A filter mutes errors without `allow_hiding_errors`.
    GLWHY_HIDES_ERRORS = 11,
    /// The context already has a listener or a queue.
    GLWHY_ALREADY_LISTENING = 12,
    /// An argument that no context would take.
    GLWHY_INVALID_ARGUMENT = 13,
    /// A shader does not compile, or a program does not link.
    GLWHY_SHADER_FAILED = 14,
    /// A fault in glwhy itself.
    GLWHY_INTERNAL_ERROR = 15,
    /// The driver does not tell which debug callback the context has, as Wine does once any has been set.
    GLWHY_HIDDEN_CALLBACK = 16,
}

use glwhy_status::*;

pub struct Failure(pub glwhy_status, pub String);

pub type Outcome<T = ()> = Result<T, Failure>;

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let status = match error {
            Error::NoFunctions => GLWHY_NO_FUNCTIONS,
            Error::NoContext => GLWHY_NO_CONTEXT,
            Error::UnknownVersion(_) => GLWHY_UNKNOWN_VERSION,
            Error::ContextLost => GLWHY_CONTEXT_LOST,
            Error::Unsupported(_) => GLWHY_UNSUPPORTED,
            Error::NoSuchObject(_) => GLWHY_NO_SUCH_OBJECT,
            Error::WrongKind { .. } => GLWHY_WRONG_KIND,
            Error::TooLong { .. } => GLWHY_TOO_LONG,
            Error::TooDeep { .. } => GLWHY_TOO_DEEP,
            Error::HidesErrors => GLWHY_HIDES_ERRORS,
            Error::AlreadyListening => GLWHY_ALREADY_LISTENING,
            Error::HiddenCallback => GLWHY_HIDDEN_CALLBACK,
            Error::InvalidArgument(_) => GLWHY_INVALID_ARGUMENT,
            Error::Shader(_) => GLWHY_SHADER_FAILED,
            _ => GLWHY_INTERNAL_ERROR,
        };
        Self(status, error.to_string())
    }
}

pub fn invalid(why: String) -> Failure {
    Failure(GLWHY_INVALID_ARGUMENT, why)
}

pub fn is_null(name: &str) -> Failure {
    invalid(format!("`{name}` is NULL"))
}

pub fn size(value: i32, name: &str) -> Outcome<usize> {
    value.try_into().map_err(|_| Failure(GLWHY_NEGATIVE_SIZE, format!("`{name}` is {value}, and cannot be negative")))
}

thread_local!(static LAST_ERROR: RefCell<CString> = RefCell::default());

/// Runs the body of an exported function, and keeps its panics out of C.
pub fn run(body: impl FnOnce() -> Outcome) -> glwhy_status {
    let Failure(status, why) = match catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => return GLWHY_OK,
        Ok(Err(failure)) => failure,
        Err(_) => Failure(GLWHY_INTERNAL_ERROR, "glwhy panicked; standard error has the details".into()),
    };
    // A thread that is ending has nowhere to keep it.
    LAST_ERROR.try_with(|last| last.replace(strings::owned(&why))).ok();
    status
}

/// As [`run`], for a function that cannot fail.
pub fn contain(body: impl FnOnce()) {
    run(|| {
        body();
        Ok(())
    });
}

/// An output that may be null, and whose earlier content may be anything.
pub type Out<'a, T> = Option<&'a mut std::mem::MaybeUninit<T>>;

pub fn put<T>(out: Out<T>, value: T) {
    if let Some(out) = out {
        out.write(value);
    }
}

/// As [`run`], for a function with one output.
pub fn answer<T>(out: Out<T>, body: impl FnOnce() -> Outcome<T>) -> glwhy_status {
    run(|| body().map(|value| put(out, value)))
}

/// As [`run`], for a function that makes something which the caller must free.
pub fn make<T>(out: Out<Option<Box<T>>>, name: &str, body: impl FnOnce() -> Outcome<T>) -> glwhy_status {
    run(|| {
        let out = out.ok_or_else(|| is_null(name))?.write(None);
        *out = Some(Box::new(body()?));
        Ok(())
    })
}

/// Why the last call on this thread that failed did so; empty if none has. It is valid until the next one fails.
/// After GLWHY_SHADER_FAILED it is the whole diagnosis, with the lines at fault.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_last_error() -> *const c_char {
    LAST_ERROR.try_with(|last| last.borrow().as_ptr()).unwrap_or(c"".as_ptr())
}

/// The library's version, such as "0.1.0".
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_version() -> *const c_char {
    strings::constant(env!("CARGO_PKG_VERSION"))
}
