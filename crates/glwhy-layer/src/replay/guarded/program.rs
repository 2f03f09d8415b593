//! The guarded copy of a program. Compiling it is dear, so unlike all else that a replay makes, it is kept.

use super::revived::{self, Revived};
use crate::replay::program_copy::{ProgramCopy, link};
use crate::replay::undo::Undo;
use glwhy_checks::state::{GlslType, Opaque, Program, root_name};
use glwhy_checks::{Draw, Interface, Variable, View};
use glwhy_gl::consts::*;
use glwhy_gl::{Func, ObjectKind};
use glwhy_glsl::ShaderStage;
use glwhy_glsl::sanitize::protocol::Controls;
use glwhy_glsl::sanitize::{Options, Plan};
use std::ffi::CString;

/// How many names of deleted objects are passed over in search of a new one.
const MOST_USED_NAMES: usize = 4096;

pub struct GuardedProgram {
    name: u32,
    locations: [i32; Controls::NAMES.len()],
    revived: Vec<Revived>,
    /// The storage binding point through which a compute shader reports.
    pub(super) binding: u32,
}

impl GuardedProgram {
    /// The error is the rest of "not examined, because".
    pub fn build(undo: &Undo, draw: &Draw, plan: &Plan) -> Result<Self, &'static str> {
        const REFUSED: &str = "the driver does not take the guarded copy";
        let (gl, program) = (undo.gl, draw.program().ok_or(REFUSED)?);
        let binding =
            if plan.source(ShaderStage::Compute).is_some() { free_binding(program).ok_or(REFUSED)? } else { 0 };
        let inputs = program.variables(Interface::Attribute);
        let active_inputs: Vec<_> = inputs.iter().map(|it| root_name(&it.name)).collect();
        let captured = program.history().and_then(|it| it.program.as_ref()).map_or(&[][..], |it| &it.captured);
        let stages = plan.rewrite(&Options { active_inputs: &active_inputs, captured, binding });
        let _paused = pause_capture(undo, draw)?;
        let name = new_name(undo, &draw.view).ok_or(REFUSED)?;
        let mut copy = Self { name, locations: [-1; _], revived: Vec::new(), binding };
        // What only the copy uses may be unfit to be read, and would get no private copy before it is written.
        let is_sound = |copy: &Program| {
            let is_kept = |of_copy: &Variable, interface| {
                program
                    .variables(interface)
                    .iter()
                    .any(|it| it.name == of_copy.name && (interface != Interface::Uniform || it.size >= of_copy.size))
            };
            let is_memory = |it: &&Variable| {
                GlslType::of(it.glsl_type).is_none_or(|it| matches!(it.opaque, Some(Opaque::Image { .. })))
            };
            let has_same_blocks = [Interface::UniformBlock, Interface::StorageBlock].into_iter().all(|interface| {
                copy.variables(interface).iter().all(|it| it.name == "glwhy_Tally" || is_kept(it, interface))
            });
            let has_same_memory =
                copy.variables(Interface::Uniform).iter().filter(is_memory).all(|it| is_kept(it, Interface::Uniform));
            let is_read = |name: &str| inputs.iter().any(|it| it.name == name) || name == "gl_VertexID";
            copy.variables(Interface::Attribute).iter().all(|it| is_read(&it.name))
                && has_same_blocks
                && has_same_memory
        };
        let Some(linked) = link(undo, draw, name, &stages, false).and(draw.program_named(name)).filter(is_sound) else {
            // SAFETY: `Undo`'s promise; the program is our own.
            unsafe { gl.DeleteProgram(name) };
            return Err(REFUSED);
        };
        copy.locations = copy.look_up(undo);
        copy.revived = revived::find(undo, program, &linked);
        Ok(copy)
    }

    fn look_up(&self, undo: &Undo) -> [i32; Controls::NAMES.len()] {
        // SAFETY: `Undo`'s promise; the name is terminated.
        let location = |name: CString| unsafe { undo.gl.GetUniformLocation(self.name, name.as_ptr()) };
        Controls::NAMES.map(|name| CString::new(name).map_or(-1, location))
    }

    /// The program may have deleted it by a name that it made up, and been given that name for an object of its own.
    fn is_still_ours(&self, view: &View) -> bool {
        !is_known(view, self.name) && view.exists(ObjectKind::Program, self.name) == Some(true)
    }

    /// Puts it in use, with the original's uniforms.
    pub(super) fn enter<'a>(&self, undo: &Undo<'a>, draw: &Draw) -> Option<ProgramCopy<'a>> {
        let original = draw.program().filter(|_| self.is_still_ours(draw))?;
        let copy = ProgramCopy::enter(undo.nested(), draw, self.name)?;
        self.revived.iter().for_each(|it| it.set(undo, original));
        Some(copy)
    }

    /// For each site, whether it depends on an input whose value GL has not kept.
    pub fn blind_sites(&self, plan: &Plan, original: &Program) -> Vec<bool> {
        let unknown: Vec<_> = self.revived.iter().filter(|it| !it.is_known(original)).map(Revived::root_name).collect();
        let active: Vec<_> = original.variables(Interface::Attribute).iter().map(|it| root_name(&it.name)).collect();
        plan.sites_that_need(&unknown, &active)
    }

    /// It must be in use.
    pub(super) fn set(&self, undo: &Undo, controls: &Controls) {
        for (&location, value) in self.locations.iter().zip(controls.values()) {
            // SAFETY: `Undo`'s promise; a value has four parts.
            unsafe { undo.gl.Uniform4fv(location, 1, value.as_ptr()) };
        }
    }

    pub fn delete(self, undo: &Undo, view: &View) {
        if self.is_still_ours(view) {
            // SAFETY: `Undo`'s promise; the program is our own.
            unsafe { undo.gl.DeleteProgram(self.name) };
        }
    }
}

/// No other program can be put in use while transform feedback runs.
pub(super) fn pause_capture<'a>(undo: &Undo<'a>, view: &View) -> Result<Undo<'a>, &'static str> {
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
fn new_name(undo: &Undo, view: &View) -> Option<u32> {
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

fn free_binding(program: &Program) -> Option<u32> {
    let points = program.view().driver.has(Func::GetProgramResourceiv).then_some(GL_MAX_SHADER_STORAGE_BUFFER_BINDINGS);
    let is_taken = |point| program.blocks().any(|it| (it.target, it.binding) == (GL_SHADER_STORAGE_BUFFER, point));
    (0..program.view().uint(points?)?).rev().find(|&point| !is_taken(point))
}
