//! What every program of glwhy's own needs, if it outlives one call or reads more than the original.

use super::undo::Undo;
use glwhy_checks::View;
use glwhy_checks::state::{Opaque, Program, Uniform};
use glwhy_gl::consts::*;
use glwhy_gl::{Func, ObjectKind};

/// How many names of deleted objects are passed over in search of a new one.
const MOST_USED_NAMES: usize = 4096;

/// No other program can be put in use while transform feedback runs.
pub fn pause_capture<'a>(undo: &Undo<'a>, view: &View) -> Result<Undo<'a>, &'static str> {
    let (gl, mut undo) = (undo.gl, undo.nested());
    if view.is_capture_running() {
        // SAFETY: `Undo`'s promise.
        let pause = || undo.attempt(|| unsafe { gl.PauseTransformFeedback() });
        gl.has(Func::PauseTransformFeedback).then(pause).flatten().ok_or("its transform feedback cannot be paused")?;
        // SAFETY: as above.
        undo.later(move || unsafe { gl.ResumeTransformFeedback() });
    }
    Ok(undo)
}

/// Shaders and programs share their names.
fn is_known(view: &View, name: u32) -> bool {
    [ObjectKind::Program, ObjectKind::Shader].into_iter().any(|kind| view.object(kind, name).is_some())
}

/// A name that the program has never had. If it used a stale one by mistake, that must still fail.
pub fn new_name(undo: &Undo, view: &View) -> Option<u32> {
    let (gl, mut passed_over) = (undo.gl, undo.nested());
    // SAFETY: `Undo`'s promise.
    let names = std::iter::repeat_with(|| unsafe { gl.CreateProgram() }).take(MOST_USED_NAMES);
    names.take_while(|&name| name != 0).find(|&name| {
        if is_known(view, name) {
            // SAFETY: `Undo`'s promise; the program is our own.
            passed_over.later(move || unsafe { gl.DeleteProgram(name) });
        }
        !is_known(view, name)
    })
}

/// A storage binding point that the program does not use.
pub fn free_binding(program: &Program) -> Option<u32> {
    let points = program.view().driver.has(Func::GetProgramResourceiv).then_some(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS);
    let is_taken = |point| program.blocks().any(|it| (it.target, it.binding) == (GL_SHADER_STORAGE_BUFFER, point));
    (0..program.view().uint(points?)?).rev().find(|&point| !is_taken(point))
}

/// The program may have deleted it by a name that it made up, and been given that name for an object of its own.
pub fn is_still_ours(view: &View, name: u32) -> bool {
    !is_known(view, name) && view.exists(ObjectKind::Program, name) == Some(true)
}

/// Moves the samplers among these uniforms of `copy` off unit 0, where one of another type would make GL refuse a draw.
pub fn move_samplers(undo: &Undo, copy: &Program, uniforms: &[Uniform]) {
    let samplers = uniforms.iter().filter(|it| matches!(it.glsl_type.opaque, Some(Opaque::Sampler { .. })));
    let units = (0..copy.view().int(GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS).unwrap_or(0)).rev();
    let mut undo = undo.nested();
    for (sampler, unit) in samplers.zip(units) {
        undo.use_program(copy.name);
        let values = vec![unit; sampler.variable.size as usize];
        if undo.get(GL_CURRENT_PROGRAM) == copy.name {
            // SAFETY: `Undo`'s promise; there is a value for each element.
            unsafe { undo.gl.Uniform1iv(sampler.variable.location, values.len() as i32, values.as_ptr()) };
        }
    }
}
