//! The guarded copy of a program. Compiling it is dear, so unlike all else that a replay makes, it is kept.

use super::revived::{self, Revived};
use crate::replay::own_program::{free_binding, is_still_ours, new_name, pause_capture};
use crate::replay::program_copy::{ProgramCopy, link};
use crate::replay::undo::Undo;
use glwhy_checks::state::{GlslType, Opaque, Program, root_name};
use glwhy_checks::{Draw, Interface, Variable, View};
use glwhy_glsl::ShaderStage;
use glwhy_glsl::sanitize::protocol::Controls;
use glwhy_glsl::sanitize::{Options, Plan};
use std::ffi::CString;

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
        let Some(linked) = link(undo, inputs, name, &stages, false).and(draw.program_named(name)).filter(is_sound)
        else {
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

    /// Puts it in use, with the original's uniforms.
    pub(super) fn enter<'a>(&self, undo: &Undo<'a>, draw: &Draw) -> Option<ProgramCopy<'a>> {
        let original = draw.program().filter(|_| is_still_ours(draw, self.name))?;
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
        if is_still_ours(view, self.name) {
            // SAFETY: `Undo`'s promise; the program is our own.
            unsafe { undo.gl.DeleteProgram(self.name) };
        }
    }
}
