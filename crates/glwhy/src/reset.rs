//! Whether the graphics card was reset, and by whom.

use crate::{Context, Error, Feature, Result};
use glwhy_gl::consts::*;
use std::sync::atomic::Ordering::Relaxed;

/// The answer of [`Context::reset_status`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ResetStatus {
    /// There was no reset.
    NoReset,
    /// The context was created without [`Feature::ResetNotification`], so the driver would not tell of one.
    NotWatched,
    /// A reset that this context caused is under way.
    Guilty,
    /// A reset that something else caused is under way.
    Innocent,
    /// A reset of unknown cause is under way.
    Unknown,
    /// The reset is over. Now make this context again, with all that share objects with it.
    Finished,
    /// A value that no specification lists. It is not taken for a reset.
    Other(u32),
}

impl Context {
    /// Asks `glGetGraphicsResetStatus`, under whichever suffix the context has.
    ///
    /// ```
    /// # let (_window, _gl, toolkit) = glwhy_testkit::doc_context!();
    /// use glwhy::ResetStatus::*;
    /// match toolkit.reset_status()? {
    ///     Guilty | Innocent | Unknown => println!("wait, and ask again"),
    ///     Finished => println!("make a new context"),
    ///     _ => println!("draw the next frame"),
    /// }
    /// # Ok::<(), glwhy::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoContext`], or [`Error::Unsupported`] without [`Feature::Robustness`].
    pub fn reset_status(&self) -> Result<ResetStatus> {
        let gl = self.current()?;
        if !self.capabilities().has(Feature::Robustness) {
            return Err(Error::Unsupported(Feature::Robustness));
        }
        // SAFETY: the context is current.
        let under_way = match unsafe { gl.GetGraphicsResetStatus() } {
            GL_GUILTY_CONTEXT_RESET => ResetStatus::Guilty,
            GL_INNOCENT_CONTEXT_RESET => ResetStatus::Innocent,
            GL_UNKNOWN_CONTEXT_RESET => ResetStatus::Unknown,
            GL_NO_ERROR if self.0.is_lost.load(Relaxed) => return Ok(ResetStatus::Finished),
            GL_NO_ERROR if self.capabilities().has(Feature::ResetNotification) => return Ok(ResetStatus::NoReset),
            GL_NO_ERROR => return Ok(ResetStatus::NotWatched),
            other => return Ok(ResetStatus::Other(other)),
        };
        self.0.is_lost.store(true, Relaxed);
        Ok(under_way)
    }
}
