//! Captures `gl_Position` with transform feedback.

use super::undo::Undo;
use glwhy_checks::evidence::corners_of;
use glwhy_gl::consts::*;
use glwhy_gl::{Func, Gl};

/// Whether any draw can be captured. Until geometry shaders, ES captures no indexed draw and no strip.
pub fn is_possible(gl: &Gl) -> bool {
    gl.has(Func::BeginTransformFeedback)
        && gl.has(Func::MapBufferRange)
        && (!gl.profile.is_es() || gl.profile.offers_enum(GL_GEOMETRY_SHADER))
}

/// Gives the first capture point a buffer of our own.
fn bind_buffer(undo: &mut Undo, vertices: usize) -> Option<()> {
    let (gl, target) = (undo.gl, GL_TRANSFORM_FEEDBACK_BUFFER);
    let buffer = undo.make(Gl::GenBuffers, Gl::DeleteBuffers);
    let general = undo.get(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING);
    // SAFETY: `Undo`'s promise. Each indexed value has one part, and the buffer that gets storage is our own.
    unsafe {
        undo.later(move || gl.BindBuffer(target, general));
        if gl.has(Func::BindTransformFeedback) {
            let own = undo.make(Gl::GenTransformFeedbacks, Gl::DeleteTransformFeedbacks);
            let bind = move |name| gl.BindTransformFeedback(GL_TRANSFORM_FEEDBACK, name);
            undo.set(GL_TRANSFORM_FEEDBACK_BINDING, own, bind);
        } else {
            // A range could not be put back exactly, so only a point that is not in use is borrowed.
            let mut bound = -1;
            gl.GetIntegeri_v(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING, 0, &mut bound);
            if bound > 0 || (bound < 0 && general != 0) {
                return None;
            }
            undo.later(move || gl.BindBufferBase(target, 0, 0));
        }
        gl.BindBufferBase(target, 0, buffer);
        if buffer == 0 || undo.get(GL_TRANSFORM_FEEDBACK_BUFFER_BINDING) != buffer {
            return None;
        }
        gl.BufferData(target, (vertices * size_of::<[f32; 4]>()) as isize, std::ptr::null(), GL_STREAM_READ);
    }
    Some(())
}

/// The corners of a primitive, the positions, and whether those are all. The program in use must capture them.
/// `mode` is the draw's, unless a geometry or tessellation shader decides the primitive. `most` vertices fit,
/// which is a multiple of 6.
pub fn capture(undo: &Undo, mode: Option<u32>, most: usize, repeat: &dyn Fn()) -> Option<(usize, Vec<[f32; 4]>, bool)> {
    let (gl, mut undo) = (undo.gl, undo.nested());
    bind_buffer(&mut undo, most)?;
    undo.switch(GL_RASTERIZER_DISCARD, true);
    let known = mode.and_then(corners_of);
    // A draw whose primitives are not those of the capture is refused, and writes none.
    let mut is_accepted = false;
    for corners in (1..=3).rev().filter(|&corners| known.is_none_or(|known| known == corners)) {
        // SAFETY: `Undo`'s promise.
        let written = undo.count(GL_TRANSFORM_FEEDBACK_PRIMITIVES_WRITTEN, || unsafe {
            gl.BeginTransformFeedback([GL_POINTS, GL_LINES, GL_TRIANGLES][corners - 1]);
            repeat();
            gl.EndTransformFeedback();
        });
        let Some(written) = written else { continue };
        is_accepted = true;
        let vertices = (written as usize * corners).min(most);
        if vertices > 0 {
            let (target, bytes) = (GL_TRANSFORM_FEEDBACK_BUFFER, vertices * size_of::<[f32; 4]>());
            // SAFETY: the buffer is our own and at least that long, and the mapping is copied before it ends.
            unsafe {
                let mapped = std::ptr::NonNull::new(gl.MapBufferRange(target, 0, bytes as isize, GL_MAP_READ_BIT))?;
                let clip = (0..vertices).map(|at| mapped.cast::<[f32; 4]>().add(at).read_unaligned()).collect();
                gl.UnmapBuffer(target);
                return Some((corners, clip, vertices < most));
            }
        }
    }
    is_accepted.then(|| (known.unwrap_or(3), Vec::new(), true))
}
