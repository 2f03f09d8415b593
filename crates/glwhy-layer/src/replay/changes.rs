//! Makes the changes that a trial asks for, so that they take themselves back.

use super::undo::Undo;
use super::uniform_value::UniformValue;
use glwhy_checks::Draw;
use glwhy_checks::evidence::{Change, Rect, Rgba};
use glwhy_checks::history::Setting;
use glwhy_checks::state::GlslType;
use glwhy_gl::consts::*;
use glwhy_gl::{Api, Func};

/// Whether a change is to an object that another thread may be drawing with.
pub fn is_shared(change: &Change) -> bool {
    matches!(change, Change::Uniform { .. } | Change::MinFilter { .. })
}

/// Whether a change can make fixed function read arrays that the draw leaves alone.
pub fn may_read_more(change: &Change, draw: &Draw) -> bool {
    let is_fixed = draw.profile().api == Api::Compatibility && draw.program().is_none();
    match change {
        Change::NoProgram => true,
        Change::Switch(GL_BLEND | GL_SCISSOR_TEST | GL_STENCIL_TEST | GL_POLYGON_OFFSET_FILL, _) => false,
        Change::Switch(..) | Change::Texture { .. } => is_fixed,
        _ => false,
    }
}

/// `None` if the change cannot be made, or could not be taken back.
pub fn apply(undo: &mut Undo, draw: &Draw, change: &Change) -> Option<()> {
    let gl = undo.gl;
    match *change {
        Change::Switch(capability, on) => undo.switch(capability, on),
        Change::DepthFunction(function) => undo.depth_function(function),
        Change::Viewport(viewport) => set_viewport(undo, draw, viewport)?,
        Change::Uniform { location, glsl_type, ref values } => set_uniform(undo, draw, location, glsl_type, values)?,
        Change::Attribute { index, value } => set_attribute(undo, draw, index, value)?,
        Change::Texture { unit, target, colour } => stand_in(undo, unit, target, colour)?,
        Change::MinFilter { unit, target, filter } => {
            let sampled = draw.textures().iter().find(|it| (it.unit, it.texture.target) == (unit, target))?;
            let (old, sampler) = (sampled.parameter(GL_TEXTURE_MIN_FILTER)?, sampled.sampler);
            undo.choose_unit(unit)?;
            // SAFETY: `Undo`'s promise.
            let set = move |filter: u32| unsafe {
                match sampler {
                    0 => gl.TexParameteri(target, GL_TEXTURE_MIN_FILTER, filter as i32),
                    _ => gl.SamplerParameteri(sampler, GL_TEXTURE_MIN_FILTER, filter as i32),
                }
            };
            set(filter);
            undo.later(move || set(old));
        }
        Change::NoProgram => {
            draw.program().filter(|program| program.survives_leaving())?;
            undo.use_program(0);
        }
        // The scratch target sees to this.
        Change::DepthBuffer => {}
    }
    undo.is_accepted().then_some(())
}

fn set_viewport(undo: &mut Undo, draw: &Draw, viewport: Rect) -> Option<()> {
    use glwhy_gl::Family::{ViewportArrayv, ViewportIndexedf, ViewportIndexedfv};
    // `glViewport` sets every viewport, in whole pixels.
    let is_plain = draw.history.last_of(&[ViewportIndexedf, ViewportIndexedfv, ViewportArrayv]).is_none();
    let (gl, old) = (undo.gl, draw.viewport_rect().filter(|_| is_plain && draw.history.is_complete)?);
    // SAFETY: `Undo`'s promise.
    let set = move |Rect { x, y, width, height }| unsafe { gl.Viewport(x, y, width, height) };
    set(viewport);
    undo.later(move || set(old));
    Some(())
}

fn set_uniform(undo: &mut Undo, draw: &Draw, location: i32, glsl_type: GlslType, values: &[f32]) -> Option<()> {
    let (gl, program, new) = (undo.gl, draw.program()?, UniformValue::new(glsl_type, values)?);
    // SAFETY: `Undo`'s promise; the rule took the location and the type from this program.
    unsafe {
        let old = UniformValue::read(gl, glsl_type, program.name, location).filter(|_| undo.is_accepted())?;
        new.write(gl, location);
        undo.later(move || old.write(gl, location));
    }
    Some(())
}

fn set_attribute(undo: &mut Undo, draw: &Draw, index: u32, value: [f32; 4]) -> Option<()> {
    // Integers and doubles could not be put back as floats.
    let last = draw.history.set(Setting::ConstantAttribute(index)).map_or("", |past| past.func.name());
    if !draw.history.is_complete || last.contains("AttribI") || last.contains("AttribL") {
        return None;
    }
    let gl = undo.gl;
    // SAFETY: `Undo`'s promise; a value has four parts.
    unsafe {
        if draw.attribute(index)?.enabled {
            gl.DisableVertexAttribArray(index);
            undo.later(move || gl.EnableVertexAttribArray(index));
        }
        // In a compatibility profile attribute 0 has no value, and without its array nothing is drawn.
        if let Some(old) = draw.ask(Func::GetVertexAttribfv, &[index, GL_CURRENT_VERTEX_ATTRIB]) {
            gl.VertexAttrib4fv(index, value.as_ptr());
            undo.later(move || gl.VertexAttrib4fv(index, old.floats::<4>().as_ptr()));
        }
    }
    Some(())
}

fn stand_in(undo: &mut Undo, unit: u32, target: u32, colour: Rgba) -> Option<()> {
    undo.choose_unit(unit)?;
    let gl = undo.gl;
    undo.bind_new_texture(target)?;
    let mut unpacking = undo.nested();
    unpacking.bind_buffer(GL_PIXEL_UNPACK_BUFFER, GL_PIXEL_UNPACK_BUFFER_BINDING, 0);
    for name in [GL_UNPACK_SKIP_PIXELS, GL_UNPACK_SKIP_ROWS, GL_UNPACK_SKIP_IMAGES] {
        unpacking.pixel_store(name, 0);
    }
    let (format, pixel) = (GL_RGBA as i32, colour.as_ptr().cast());
    // SAFETY: `Undo`'s promise. The texture is our own, and with nothing skipped each call reads one pixel.
    unsafe {
        let flat = |face| gl.TexImage2D(face, 0, format, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
        match target {
            GL_TEXTURE_2D | GL_TEXTURE_RECTANGLE => flat(target),
            GL_TEXTURE_CUBE_MAP => (GL_TEXTURE_CUBE_MAP_POSITIVE_X..=GL_TEXTURE_CUBE_MAP_NEGATIVE_Z).for_each(flat),
            GL_TEXTURE_3D | GL_TEXTURE_2D_ARRAY if gl.has(Func::TexImage3D) => {
                gl.TexImage3D(target, 0, format, 1, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, pixel)
            }
            _ => return None,
        }
    }
    Some(())
}
