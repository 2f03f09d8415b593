//! Where the findings of a wrapped loader go.

use crate::Finding;
use glwhy_report::text::{self, Colour};
use std::fmt;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{PoisonError, RwLock};

/// Where the findings of a wrapped loader go, each at first sight. See [`set_output`].
#[derive(Default)]
#[non_exhaustive]
pub enum Output {
    /// Errors and warnings go to standard error, and a summary at the end if there were any.
    #[default]
    Stderr,
    /// Nowhere. [`finish`](crate::finish) and a [`Capture`](crate::Capture) still return them.
    Silent,
    /// To a closure, notes included. See [`Output::callback`].
    Callback(Box<dyn Fn(&Finding) + Send + Sync>),
    /// To the `log` crate, with the target `glwhy`, at the levels error, warn and debug.
    #[cfg(feature = "log")]
    Log,
    /// To the `tracing` crate, as for `log`, with the fields `rule`, `file` and `line`.
    #[cfg(feature = "tracing")]
    Tracing,
}

pub(super) static OUTPUT: RwLock<Output> = RwLock::new(Output::Stderr);

/// Chooses where findings go, for the whole process. Once this returns, an earlier callback is never called again.
///
/// ```
/// glwhy::set_output(glwhy::Output::callback(|finding| {
///     println!("{}: {}", finding.rule(), finding.message());
/// }));
/// ```
pub fn set_output(output: Output) {
    let earlier = std::mem::replace(&mut *OUTPUT.write().unwrap_or_else(PoisonError::into_inner), output);
    drop(earlier);
}

impl Output {
    /// Sends findings to `callback`. It runs inside the guilty GL call, or at exit, and must not call GL or this crate's
    /// free functions. A panic in it goes no further.
    pub fn callback(callback: impl Fn(&Finding) + Send + Sync + 'static) -> Self {
        Self::Callback(Box::new(callback))
    }
}

impl fmt::Debug for Output {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Stderr => "Stderr",
            Self::Silent => "Silent",
            Self::Callback(_) => "Callback(..)",
            #[cfg(feature = "log")]
            Self::Log => "Log",
            #[cfg(feature = "tracing")]
            Self::Tracing => "Tracing",
        })
    }
}

pub(super) fn show(finding: &Finding) {
    let output = OUTPUT.read().unwrap_or_else(PoisonError::into_inner);
    // The program's own code runs here, with a driver's or a binding's frames below it.
    std::mem::forget(catch_unwind(AssertUnwindSafe(|| match &*output {
        Output::Stderr if text::is_shown_by_default(&finding.0) => {
            to_stderr(&format!("{}\n", text::finding(&finding.0, Colour::Ansi)));
        }
        Output::Stderr | Output::Silent => {}
        Output::Callback(callback) => callback(finding),
        #[cfg(feature = "log")]
        Output::Log => to_log(finding),
        #[cfg(feature = "tracing")]
        Output::Tracing => to_tracing(finding),
    })));
}

pub(super) fn show_closing_lines(report: &glwhy_report::Report) {
    if let Output::Stderr = *OUTPUT.read().unwrap_or_else(PoisonError::into_inner) {
        to_stderr(&text::closing_lines(report));
    }
}

/// Colours are dropped where they are not wanted. A closed standard error is no reason to stop the program.
fn to_stderr(text: &str) {
    anstream::stderr().write_all(text.as_bytes()).ok();
}

#[cfg(feature = "log")]
fn to_log(finding: &Finding) {
    let level = match finding.severity() {
        crate::Severity::Error => log::Level::Error,
        crate::Severity::Warning => log::Level::Warn,
        crate::Severity::Note => log::Level::Debug,
    };
    log::log!(target: "glwhy", level, "{finding}");
}

#[cfg(feature = "tracing")]
fn to_tracing(finding: &Finding) {
    let (rule, (file, line)) = (finding.rule(), finding.location().unzip());
    match finding.severity() {
        crate::Severity::Error => tracing::error!(target: "glwhy", rule, file, line, "{finding}"),
        crate::Severity::Warning => tracing::warn!(target: "glwhy", rule, file, line, "{finding}"),
        crate::Severity::Note => tracing::debug!(target: "glwhy", rule, file, line, "{finding}"),
    }
}
