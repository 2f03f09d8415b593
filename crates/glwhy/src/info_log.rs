//! Info logs, and the statuses that go with them.

use crate::{Context, Error, Feature, Object, Result};
use glwhy_gl::Gl;
use glwhy_gl::consts::*;
use glwhy_gl::info_log::LogKind;

/// How a compile, link or validation went. Judge by `succeeded`: a success may carry warnings, and a failure may come
/// with an empty log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Status {
    /// The driver's verdict. It is false for a shader or program that was never compiled or linked.
    pub succeeded: bool,
    /// The whole info log.
    pub log: String,
}

impl Context {
    /// The whole info log of a shader, program or pipeline, even where the driver misreports its length. Bytes that are
    /// not UTF-8 are replaced.
    ///
    /// ```
    /// # use glow::HasContext;
    /// # let (_window, gl, toolkit) = glwhy_testkit::doc_context!();
    /// use glwhy::{Error, Object};
    /// let shader = unsafe { gl.create_shader(glow::VERTEX_SHADER) }.unwrap().0.get();
    /// assert_eq!(toolkit.info_log(Object::Shader(shader))?, "");
    /// assert!(matches!(toolkit.info_log(Object::Program(shader)), Err(Error::WrongKind { .. })));
    /// assert!(matches!(toolkit.info_log(Object::Shader(999)), Err(Error::NoSuchObject(_))));
    /// # Ok::<(), glwhy::Error>(())
    /// ```
    ///
    /// # Errors
    /// [`Error::NoSuchObject`], [`Error::WrongKind`], [`Error::Unsupported`], and [`Error::InvalidArgument`] for a kind
    /// of object that has no log.
    pub fn info_log(&self, object: Object) -> Result<String> {
        let (gl, kind, name) = self.logged(object)?;
        // SAFETY: the context is current.
        Ok(unsafe { gl.info_log(kind, name) })
    }

    /// Fills `buffer` as `glGetShaderInfoLog` does: as many of the driver's own bytes as fit with a NUL after them.
    /// Returns their number, without the NUL. An empty buffer, or an error, leaves it untouched.
    ///
    /// # Errors
    /// As for [`info_log`](Self::info_log).
    pub fn info_log_into(&self, object: Object, buffer: &mut [u8]) -> Result<usize> {
        let (gl, kind, name) = self.logged(object)?;
        let Some(room) = buffer.len().checked_sub(1) else { return Ok(0) };
        // SAFETY: the context is current.
        let log = unsafe { gl.info_log_bytes(kind, name) };
        let length = log.len().min(room);
        buffer[..length].copy_from_slice(&log[..length]);
        buffer[length] = 0;
        Ok(length)
    }

    /// How a shader's last compile went. This waits for a driver that compiles in the background.
    ///
    /// # Errors
    /// As for [`info_log`](Self::info_log).
    pub fn compile_status(&self, shader: u32) -> Result<Status> {
        self.status(Object::Shader(shader), GL_COMPILE_STATUS)
    }

    /// How a program's last link went. A validation since then has replaced the log.
    ///
    /// # Errors
    /// As for [`info_log`](Self::info_log).
    pub fn link_status(&self, program: u32) -> Result<Status> {
        self.status(Object::Program(program), GL_LINK_STATUS)
    }

    /// Validates a program or a pipeline against the present state, and tells how that went.
    ///
    /// # Errors
    /// As for [`info_log`](Self::info_log).
    pub fn validate(&self, object: Object) -> Result<Status> {
        let validate = match object {
            Object::Program(_) => Gl::ValidateProgram,
            Object::Pipeline(_) => Gl::ValidateProgramPipeline,
            _ => return Err(Error::InvalidArgument("only programs and pipelines can be validated")),
        };
        let (gl, _, name) = self.logged(object)?;
        // SAFETY: the context is current.
        unsafe { validate(gl, name) };
        self.status(object, GL_VALIDATE_STATUS)
    }

    fn status(&self, object: Object, status: u32) -> Result<Status> {
        let (gl, kind, name) = self.logged(object)?;
        // SAFETY: the context is current, and a status is one value.
        unsafe { Ok(Status { succeeded: gl.object_integer(kind, name, status) != 0, log: gl.info_log(kind, name) }) }
    }

    /// As `with`, for an object that exists and has a log.
    pub(crate) fn logged(&self, object: Object) -> Result<(&Gl, LogKind, u32)> {
        let (feature, kind, name) = match object {
            Object::Shader(name) => (Feature::Shaders, LogKind::Shader, name),
            Object::Program(name) => (Feature::Shaders, LogKind::Program, name),
            Object::Pipeline(name) => (Feature::Pipelines, LogKind::Pipeline, name),
            _ => return Err(Error::InvalidArgument("only shaders, programs and pipelines have an info log")),
        };
        let gl = self.with(feature)?;
        // SAFETY: the context is current.
        unsafe { object.require(gl) }?;
        Ok((gl, kind, name))
    }
}
