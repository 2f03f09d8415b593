//! A copy of the draw's vertex stages, with a fragment shader of glwhy's own.

use super::undo::Undo;
use super::uniform_value::UniformValue;
use crate::base::sealing::Open;
use glwhy_checks::state::{Opaque, Uniform};
use glwhy_checks::{Draw, Interface, Variable};
use glwhy_gl::Func;
use glwhy_gl::consts::*;
use glwhy_gl::info_log::LogKind;
use glwhy_glsl::{ShaderStage, Version};
use std::ffi::CString;

/// What fixed function does to a position.
pub const FIXED_VERTEX: &str = "void main() { gl_Position = ftransform(); }";

/// The sources of a program, ready to be changed and linked.
pub struct Sources {
    pub stages: Vec<(ShaderStage, String)>,
    pub version: Version,
}

impl Sources {
    /// The stages before the rasteriser. `None` where they are not known, or the program could not be put back in use.
    pub fn of(draw: &Draw) -> Option<Self> {
        let is_es = draw.profile().is_es();
        let mut sources = Self { stages: Vec::new(), version: Version::default_for(is_es) };
        if let Some(program) = draw.program() {
            for shader in Some(program.shaders()).filter(|it| !it.is_empty() && program.survives_leaving())? {
                let (stage, text) = (shader.source.stage()?, shader.source.open().text());
                if stage != ShaderStage::Fragment {
                    sources.version = shader.facts()?.version();
                    sources.stages.push((stage, text.to_owned()));
                }
            }
        } else if draw.has_foreign_stages() {
            return None;
        }
        if sources.stages.is_empty() && draw.uses_fixed_matrices() {
            sources.stages.push((ShaderStage::Vertex, FIXED_VERTEX.to_owned()));
        }
        (!sources.stages.is_empty() && draw.driver.has(Func::CreateProgram)).then_some(sources)
    }

    /// Adds a fragment shader that writes `colour`, which may use `declarations`.
    pub fn with_fragment(mut self, declarations: &str, colour: &str) -> Self {
        self.stages.push((ShaderStage::Fragment, fragment_writing(self.version, declarations, colour)));
        self
    }
}

pub fn fragment_writing(version: Version, declarations: &str, colour: &str) -> String {
    let precision = if version.es { "precision mediump float;" } else { "" };
    let (output, target) = match version.at_least(130, 300) {
        true => ("out vec4 glwhy_colour;", "glwhy_colour"),
        false => ("", "gl_FragColor"),
    };
    let version = version.directive();
    format!("{version}\n{precision}{declarations}{output}\nvoid main() {{ {target} = {colour}; }}\n")
}

/// It is the program in use while it lives, with the original's attribute locations and uniform values.
pub struct ProgramCopy<'a> {
    pub undo: Undo<'a>,
    pub name: u32,
}

/// Links a program of our own, with the locations of these attributes. `None` if the driver refuses it.
pub fn link(
    undo: &Undo,
    inputs: &[Variable],
    name: u32,
    stages: &[(ShaderStage, String)],
    captures_position: bool,
) -> Option<()> {
    let (gl, mut undo) = (undo.gl, undo.nested());
    // SAFETY: `Undo`'s promise. Each string is terminated or comes with its length, and outlives its call.
    unsafe {
        for (stage, text) in stages {
            let (length, shader) = (i32::try_from(text.len()).ok()?, gl.CreateShader(stage.to_gl()));
            gl.ShaderSource(shader, 1, &text.as_ptr().cast(), &length);
            gl.CompileShader(shader);
            gl.AttachShader(name, shader);
            gl.DeleteShader(shader);
            undo.later(move || gl.DetachShader(name, shader));
        }

        for input in inputs.iter().filter(|input| input.location >= 0 && !input.name.starts_with("gl_")) {
            let input_name = CString::new(input.name.trim_end_matches("[0]")).ok()?;
            gl.BindAttribLocation(name, input.location as u32, input_name.as_ptr());
        }
        if captures_position {
            gl.TransformFeedbackVaryings(name, 1, &c"gl_Position".as_ptr(), GL_INTERLEAVED_ATTRIBS);
        }
        gl.LinkProgram(name);
        (gl.object_integer(LogKind::Program, name, GL_LINK_STATUS) != 0).then_some(())
    }
}

/// Gives a block of a program of our own its binding point, if the program has the block.
pub fn bind_block(undo: &Undo, program: u32, (target, block): (u32, &str), binding: u32) -> Option<()> {
    let (gl, name) = (undo.gl, CString::new(block).ok()?);
    // SAFETY: `Undo`'s promise; the name is terminated.
    unsafe {
        let index = match target {
            GL_UNIFORM_BUFFER => gl.GetUniformBlockIndex(program, name.as_ptr()),
            GL_SHADER_STORAGE_BUFFER => gl.GetProgramResourceIndex(program, GL_SHADER_STORAGE_BLOCK, name.as_ptr()),
            _ => GL_INVALID_INDEX,
        };
        match target {
            _ if index == GL_INVALID_INDEX => {}
            GL_UNIFORM_BUFFER => gl.UniformBlockBinding(program, index, binding),
            _ => gl.ShaderStorageBlockBinding(program, index, binding),
        }
    }
    Some(())
}

impl<'a> ProgramCopy<'a> {
    pub fn new(undo: &Undo<'a>, draw: &Draw, sources: &Sources, captures_position: bool) -> Option<Self> {
        let (gl, mut undo) = (undo.gl, undo.nested());
        // SAFETY: `Undo`'s promise.
        let name = Some(unsafe { gl.CreateProgram() }).filter(|&name| name != 0)?;
        // SAFETY: as above; the program is our own.
        undo.later(move || unsafe { gl.DeleteProgram(name) });
        let inputs = draw.program().map_or(&[][..], |program| program.variables(Interface::Attribute));
        link(&undo, inputs, name, &sources.stages, captures_position)?;
        Self::enter(undo, draw, name)
    }

    /// Of a copy that is linked already.
    pub fn enter(mut undo: Undo<'a>, draw: &Draw, name: u32) -> Option<Self> {
        undo.use_program(name);
        let copy = Self { undo, name };
        if copy.undo.get(GL_CURRENT_PROGRAM) != name {
            return None;
        } else if let Some(program) = draw.program() {
            program
                .blocks()
                .try_for_each(|it| bind_block(&copy.undo, name, (it.target, it.full_name()), it.binding))?;
            program.all_uniforms().try_for_each(|uniform| copy.copy_uniform(&uniform))?;
        }
        Some(copy)
    }

    pub fn location(&self, name: &str) -> Option<i32> {
        let name = CString::new(name).ok()?;
        // SAFETY: `Undo`'s promise; the name is terminated.
        Some(unsafe { self.undo.gl.GetUniformLocation(self.name, name.as_ptr()) }).filter(|&location| location >= 0)
    }

    /// `None` if the copy uses the uniform and its value cannot be carried over.
    fn copy_uniform(&self, uniform: &Uniform) -> Option<()> {
        // In ES only the text can give an image its unit.
        if self.undo.gl.profile.is_es() && matches!(uniform.glsl_type.opaque, Some(Opaque::Image { .. })) {
            return Some(());
        }
        for element in 0..uniform.variable.size {
            let name =
                if element == 0 { uniform.variable.name.clone() } else { format!("{}[{element}]", uniform.name()) };
            let Some(to) = self.location(&name) else { break };
            if uniform.glsl_type.opaque.is_some() {
                // A bindless handle is no unit, and cannot be read back as one.
                uniform.program.unit(uniform.location_of(element)?)?;
            }
            // SAFETY: `Undo`'s promise; both locations are of this type, and the copy is in use.
            unsafe {
                let (gl, from) = (self.undo.gl, uniform.location_of(element)?);
                UniformValue::read(gl, uniform.glsl_type, uniform.program.name, from)?.write(gl, to);
            }
        }
        Some(())
    }
}
