//! A buffer of glwhy's own, in place of one that a shader reads or writes.

use super::undo::Undo;
use glwhy_checks::View;
use glwhy_checks::state::range_names;
use glwhy_gl::consts::*;
use glwhy_gl::{Func, Gl, ObjectKind};

/// A buffer that was deleted in another context lives only while it stays bound.
fn can_rebind(view: &View, buffer: u32) -> bool {
    buffer == 0 || view.exists(ObjectKind::Buffer, buffer) == Some(true)
}

/// A buffer of our own at an indexed binding point.
pub struct OwnBuffer {
    name: u32,
    pub size: u64,
}

impl OwnBuffer {
    pub fn bind(undo: &mut Undo, view: &View, (target, index): (u32, u32), size: u64) -> Option<Self> {
        let (gl, [binding, start, length]) = (undo.gl, range_names(target));
        let long = |name| Some(view.ask(Func::GetInteger64i_v, &[name, index])?.long() as isize);
        let (old, start, length) = (view.indexed(binding, index)? as u32, long(start)?, long(length)?);
        let general = undo.get(binding);
        let others = [GL_COPY_READ_BUFFER_BINDING, GL_COPY_WRITE_BUFFER_BINDING].map(|name| undo.get(name));
        [old, general].into_iter().chain(others).all(|it| can_rebind(view, it)).then_some(())?;
        let name = Some(undo.make(Gl::GenBuffers, Gl::DeleteBuffers)).filter(|&name| name != 0)?;
        // SAFETY: `Undo`'s promise. The buffer that gets storage is our own.
        unsafe {
            undo.later(move || {
                match (old, length) {
                    (0, _) | (_, 0) => gl.BindBufferBase(target, index, old),
                    _ => gl.BindBufferRange(target, index, old, start, length),
                }
                gl.BindBuffer(target, general);
            });
            gl.BindBufferBase(target, index, name);
            (view.indexed(binding, index)? as u32 == name && undo.get(binding) == name).then_some(())?;
            undo.attempt(|| gl.BufferData(target, size as isize, std::ptr::null(), GL_DYNAMIC_COPY))?;
        }
        Some(Self { name, size })
    }

    /// Runs `work` while this is bound to `GL_COPY_WRITE_BUFFER`.
    pub fn with<T>(&self, undo: &Undo, work: impl FnOnce() -> T) -> Option<T> {
        let mut undo = undo.nested();
        undo.bind_buffer(GL_COPY_WRITE_BUFFER, GL_COPY_WRITE_BUFFER_BINDING, self.name);
        let mut result = None;
        (undo.get(GL_COPY_WRITE_BUFFER_BINDING) == self.name).then(|| undo.attempt(|| result = Some(work())))??;
        result
    }

    pub fn write<T: Copy>(&self, undo: &Undo, words: &[T]) -> Option<()> {
        let size = size_of_val(words) as isize;
        // SAFETY: `Undo`'s promise; the size is that of the words.
        self.with(undo, || unsafe { undo.gl.BufferSubData(GL_COPY_WRITE_BUFFER, 0, size, words.as_ptr().cast()) })
    }

    pub fn read<T>(&self, undo: &Undo, look: impl FnOnce(&[u32]) -> T) -> Option<T> {
        let (gl, target) = (undo.gl, GL_COPY_WRITE_BUFFER);
        // SAFETY: `Undo`'s promise. The mapping has this size, is aligned for any type, and ends after the look.
        self.with(undo, || unsafe {
            let mapped = std::ptr::NonNull::new(gl.MapBufferRange(target, 0, self.size as isize, GL_MAP_READ_BIT))?;
            let result = look(std::slice::from_raw_parts(mapped.as_ptr().cast(), self.size as usize / 4));
            gl.UnmapBuffer(target);
            Some(result)
        })?
    }
}
