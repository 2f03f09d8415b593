//! The info logs of shaders, programs and pipelines.

use crate::Gl;
use crate::consts::*;
use crate::text::before_nul;

/// The kinds of object that have an info log.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum LogKind {
    /// A shader, whose log is about its last compile.
    Shader,
    /// A program, whose log is about its last link or validation.
    Program,
    /// A program pipeline, whose log is about its last validation.
    Pipeline,
}

/// The first buffer's least size. An empty buffer has crashed a driver.
const FIRST_SIZE: usize = 1024;
/// A log is cut after this many bytes.
pub const MAX_LOG: usize = 16 << 20;

impl Gl {
    /// An object's whole info log, with bytes that are not UTF-8 replaced. No length that the driver reports is trusted.
    ///
    /// # Safety
    /// The context must be current, and no `glBegin` may be open. A `name` of another kind raises a GL error.
    pub unsafe fn info_log(&self, kind: LogKind, name: u32) -> String {
        // SAFETY: the caller's promise.
        String::from_utf8_lossy(&unsafe { self.info_log_bytes(kind, name) }).into_owned()
    }

    /// As [`info_log`](Self::info_log), but the driver's own bytes, without the NUL.
    ///
    /// # Safety
    /// As for [`info_log`](Self::info_log).
    pub unsafe fn info_log_bytes(&self, kind: LogKind, name: u32) -> Vec<u8> {
        // SAFETY: the caller's promise.
        let told = unsafe { self.object_integer(kind, name, GL_INFO_LOG_LENGTH) };
        let fetch = match kind {
            LogKind::Shader => Self::GetShaderInfoLog,
            LogKind::Program => Self::GetProgramInfoLog,
            LogKind::Pipeline => Self::GetProgramPipelineInfoLog,
        };
        // SAFETY: the caller's promise, and the buffer has the size that is passed.
        read_whole(told, |size, buffer| unsafe { fetch(self, name, size, &mut 0, buffer.cast()) })
    }

    /// Whether [`try_compile`](Self::try_compile) succeeds.
    ///
    /// # Safety
    /// As for that.
    pub unsafe fn compiles(&self, shader_type: u32, text: &str) -> Option<bool> {
        // SAFETY: the caller's promise.
        Some(unsafe { self.try_compile(shader_type, text) }?.is_ok())
    }

    /// Compiles a shader of this type and text, and deletes it again. The error is its log. `None` if the driver makes
    /// no such shader.
    ///
    /// # Safety
    /// The context must be current, and no `glBegin` may be open.
    pub unsafe fn try_compile(&self, shader_type: u32, text: &str) -> Option<Result<(), Vec<u8>>> {
        let length = i32::try_from(text.len()).ok()?;
        // SAFETY: the caller's promise, and the one string has the length that is passed.
        unsafe {
            let shader = Some(self.CreateShader(shader_type)).filter(|&name| name != 0)?;
            self.ShaderSource(shader, 1, &text.as_ptr().cast(), &length);
            self.CompileShader(shader);
            let status = self.object_integer(LogKind::Shader, shader, GL_COMPILE_STATUS);
            let outcome = if status != 0 { Ok(()) } else { Err(self.info_log_bytes(LogKind::Shader, shader)) };
            self.DeleteShader(shader);
            Some(outcome)
        }
    }

    /// `glGetShaderiv`, `glGetProgramiv` or `glGetProgramPipelineiv`; 0 if the driver refuses.
    ///
    /// # Safety
    /// As for [`info_log`](Self::info_log), and `parameter` must have at most 4 values.
    pub unsafe fn object_integer(&self, kind: LogKind, name: u32, parameter: u32) -> i32 {
        let query = match kind {
            LogKind::Shader => Self::GetShaderiv,
            LogKind::Program => Self::GetProgramiv,
            LogKind::Pipeline => Self::GetProgramPipelineiv,
        };
        let mut values = [0; 4];
        // SAFETY: the caller's promise.
        unsafe { query(self, name, parameter, values.as_mut_ptr()) };
        values[0]
    }
}

/// Calls `fetch` with ever larger zeroed buffers until the text leaves room to spare. `told` is only a hint.
pub fn read_whole(told: i32, mut fetch: impl FnMut(i32, *mut u8)) -> Vec<u8> {
    let mut size = (told.max(0) as usize + 2).clamp(FIRST_SIZE, MAX_LOG);
    loop {
        // One byte more, for a driver that does not count the NUL.
        let mut buffer = vec![0; size + 1];
        fetch(size as i32, buffer.as_mut_ptr());
        let length = before_nul(&buffer).len();
        if length + 1 < size || size == MAX_LOG {
            return buffer[..length].to_vec();
        }
        size = (size * 4).min(MAX_LOG);
    }
}
