//! Debug groups and markers, which give a frame its structure.

use crate::capabilities::has_khr_groups;
use crate::error::terminated;
use crate::{Context, Error, Feature, Result};
use glwhy_gl::Gl;
use glwhy_gl::consts::*;
use std::marker::PhantomData;

/// An open debug group. Dropping it closes the innermost group, if the context is current.
#[derive(Debug)]
#[must_use = "the group is closed when this is dropped"]
pub struct Group {
    context: Context,
    /// Only this thread could close it.
    _not_send: PhantomData<*const ()>,
}

impl Context {
    /// Opens a debug group, which glwhy's findings and frame debuggers name.
    ///
    /// ```
    /// # let (_window, _gl, toolkit) = glwhy_testkit::doc_context!();
    /// // `.ok()` carries on where the context has no groups.
    /// let _shadows = toolkit.group("shadow pass").ok();
    /// # assert!(_shadows.is_some());
    /// ```
    ///
    /// # Errors
    /// Those of [`marker`](Self::marker), and [`Error::TooDeep`].
    pub fn group(&self, name: &str) -> Result<Group> {
        let gl = self.with(Feature::Groups)?;
        let limits = self.capabilities().limits;
        let name = terminated(name, limits.message_length)?;
        // SAFETY: the context is current. Each length is its extension's way to say that a NUL ends the text.
        unsafe {
            match limits.open_groups {
                Some(limit) if open_groups(gl) >= limit => return Err(Error::TooDeep { limit }),
                _ if has_khr_groups(gl) => gl.PushDebugGroup(GL_DEBUG_SOURCE_APPLICATION, 0, -1, name.as_ptr()),
                _ => gl.PushGroupMarkerEXT(0, name.as_ptr()),
            }
        }
        Ok(Group { context: self.clone(), _not_send: PhantomData })
    }

    /// Marks this point in the stream of commands.
    ///
    /// # Errors
    /// [`Error::Unsupported`] without [`Feature::Groups`], [`Error::TooLong`], and [`Error::InvalidArgument`] for a text
    /// with a NUL.
    pub fn marker(&self, text: &str) -> Result<()> {
        let gl = self.with(Feature::Groups)?;
        let text = terminated(text, self.capabilities().limits.message_length)?;
        let (source, severity) = (GL_DEBUG_SOURCE_APPLICATION, GL_DEBUG_SEVERITY_NOTIFICATION);
        // SAFETY: as above.
        unsafe {
            if has_khr_groups(gl) {
                gl.DebugMessageInsert(source, GL_DEBUG_TYPE_MARKER, 0, severity, -1, text.as_ptr());
            } else {
                gl.InsertEventMarkerEXT(0, text.as_ptr());
            }
        }
        Ok(())
    }
}

/// Asked of the driver, as the program may open and close groups of its own.
unsafe fn open_groups(gl: &Gl) -> usize {
    // SAFETY: the caller has checked that the context is current and has `KHR_debug`.
    (unsafe { gl.integer(GL_DEBUG_GROUP_STACK_DEPTH) }.max(1) - 1) as usize
}

impl Drop for Group {
    fn drop(&mut self) {
        let Ok(gl) = self.context.with(Feature::Groups) else { return };
        // SAFETY: the context is current.
        unsafe {
            if !has_khr_groups(gl) {
                gl.PopGroupMarkerEXT();
            } else if open_groups(gl) > 0 {
                gl.PopDebugGroup();
            }
        }
    }
}
