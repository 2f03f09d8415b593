//! The error queue and the reset status.

use crate::context::{glwhy_context, toolkit};
use crate::status::{answer, glwhy_status, is_null, make, put, run};
use crate::strings;
use glwhy::{Aftermath, ErrorCode, Errors, Region, ResetStatus};
use std::ffi::c_char;
use std::mem::MaybeUninit;

/// The most codes in a glwhy_errors.
pub const GLWHY_MAX_ERRORS: usize = 16;

/// What an error leaves behind, from the mildest to the worst.
#[repr(C)]
pub enum glwhy_aftermath {
    /// There was no error.
    GLWHY_AFTERMATH_NONE = 0,
    /// The call was ignored and changed nothing.
    GLWHY_AFTERMATH_CALL_IGNORED = 1,
    /// All GL state is undefined.
    GLWHY_AFTERMATH_STATE_UNDEFINED = 2,
    /// The context and everything shared with it must be made again.
    GLWHY_AFTERMATH_CONTEXT_LOST = 3,
}

/// The error flags that were set. A flag stands for one failed call or for many.
#[repr(C)]
pub struct glwhy_errors {
    /// How many of `codes` are filled.
    pub count: usize,
    /// Each code once, in the order of reading, which need not be that of the calls.
    pub codes: [u32; GLWHY_MAX_ERRORS],
    /// The worst that they leave behind.
    pub aftermath: glwhy_aftermath,
    /// Whether reading was given up because the driver kept returning errors.
    pub is_endless: bool,
}

/// A check that has begun.
pub struct glwhy_region(Region);

/// The answer of glwhy_get_reset_status.
#[repr(C)]
pub enum glwhy_reset_status {
    /// There was no reset.
    GLWHY_RESET_NONE = 0,
    /// The context was created without reset notification, so the driver would not tell of one.
    GLWHY_RESET_NOT_WATCHED = 1,
    /// A reset that this context caused is under way.
    GLWHY_RESET_GUILTY = 2,
    /// A reset that something else caused is under way.
    GLWHY_RESET_INNOCENT = 3,
    /// A reset of unknown cause is under way.
    GLWHY_RESET_UNKNOWN = 4,
    /// The reset is over. Now make this context again, with all that share objects with it.
    GLWHY_RESET_FINISHED = 5,
    /// The driver gave a value that no specification lists. It is not taken for a reset.
    GLWHY_RESET_OTHER = 6,
}

fn aftermath(aftermath: Option<Aftermath>) -> glwhy_aftermath {
    match aftermath {
        None => glwhy_aftermath::GLWHY_AFTERMATH_NONE,
        Some(Aftermath::CallIgnored) => glwhy_aftermath::GLWHY_AFTERMATH_CALL_IGNORED,
        Some(Aftermath::ContextLost) => glwhy_aftermath::GLWHY_AFTERMATH_CONTEXT_LOST,
        Some(_) => glwhy_aftermath::GLWHY_AFTERMATH_STATE_UNDEFINED,
    }
}

fn convert(errors: &Errors) -> glwhy_errors {
    glwhy_errors {
        count: errors.codes().len().min(GLWHY_MAX_ERRORS),
        codes: std::array::from_fn(|at| errors.codes().get(at).map_or(0, |code| code.0)),
        aftermath: aftermath(errors.aftermath()),
        is_endless: errors.is_endless(),
    }
}

/// Reads and clears every error flag. It stops at a lost context, and after 16 reads.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_drain_errors(
    context: Option<&glwhy_context>,
    errors: Option<&mut MaybeUninit<glwhy_errors>>,
) -> glwhy_status {
    answer(errors, || Ok(convert(&toolkit(context)?.drain_errors()?)))
}

/// Begins a check around a suspect region of code. Checks nest, and the outer one still sees all that the inner one saw.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_check_begin(
    context: Option<&glwhy_context>,
    region: Option<&mut MaybeUninit<Option<Box<glwhy_region>>>>,
) -> glwhy_status {
    make(region, "region", || Ok(glwhy_region(toolkit(context)?.check()?)))
}

/// Ends a check and frees `region`, also on failure. `before` gets the errors that were pending when it began, and
/// `inside` those that one or more calls in the region raised.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_check_end(
    region: Option<Box<glwhy_region>>,
    before: Option<&mut MaybeUninit<glwhy_errors>>,
    inside: Option<&mut MaybeUninit<glwhy_errors>>,
) -> glwhy_status {
    run(|| {
        let checked = region.ok_or_else(|| is_null("region"))?.0.end()?;
        put(before, convert(&checked.before));
        put(inside, convert(&checked.inside));
        Ok(())
    })
}

/// The name of a code from glGetError, such as "GL_INVALID_ENUM", or "unknown GL error". It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_error_name(code: u32) -> *const c_char {
    strings::constant(ErrorCode(code).name().unwrap_or(if code == 0 { "GL_NO_ERROR" } else { "unknown GL error" }))
}

/// What a code means. It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_error_meaning(code: u32) -> *const c_char {
    strings::constant(if code == 0 { "there was no error" } else { ErrorCode(code).meaning() })
}

/// The first thing to check for a code. It is never freed.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_error_first_check(code: u32) -> *const c_char {
    strings::constant(if code == 0 { "" } else { ErrorCode(code).first_check() })
}

/// What a code leaves behind.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_error_aftermath(code: u32) -> glwhy_aftermath {
    aftermath((code != 0).then(|| ErrorCode(code).aftermath()))
}

/// Asks glGetGraphicsResetStatus, under whichever suffix the context has.
#[unsafe(no_mangle)]
pub extern "C" fn glwhy_get_reset_status(
    context: Option<&glwhy_context>,
    status: Option<&mut MaybeUninit<glwhy_reset_status>>,
) -> glwhy_status {
    use glwhy_reset_status::*;
    answer(status, || {
        Ok(match toolkit(context)?.reset_status()? {
            ResetStatus::NoReset => GLWHY_RESET_NONE,
            ResetStatus::NotWatched => GLWHY_RESET_NOT_WATCHED,
            ResetStatus::Guilty => GLWHY_RESET_GUILTY,
            ResetStatus::Innocent => GLWHY_RESET_INNOCENT,
            ResetStatus::Unknown => GLWHY_RESET_UNKNOWN,
            ResetStatus::Finished => GLWHY_RESET_FINISHED,
            _ => GLWHY_RESET_OTHER,
        })
    })
}
