//! What a draw's fragment shader writes, and where that goes.

use crate::history::Linked;
use crate::rules::prelude::*;
use crate::rules::textures::samplers::draws_as_it_stands;
use crate::state::{Program, is_colour_attachment};
use glwhy_glsl::ShaderStage;
use glwhy_glsl::facts::Global;

pub struct Output {
    pub name: String,
    pub location: u32,
    /// As GLSL spells it.
    pub glsl_type: String,
    pub is_written: bool,
}

/// Whether the draw makes fragments with the state as it stands.
pub fn is_rasterised(draw: &Draw) -> bool {
    let may_discard = draw.history.set(Setting::Capability(GL_RASTERIZER_DISCARD)).is_some();
    draws_as_it_stands(draw) && !(may_discard && draw.is_enabled(GL_RASTERIZER_DISCARD))
}

pub fn fragment_shader<'a>(draw: &Draw<'a>) -> Option<(Program<'a>, &'a Linked)> {
    let program = draw.stage_program(ShaderStage::Fragment)?;
    let shader = program.shader(ShaderStage::Fragment)?;
    let count = program.shaders().iter().filter(|it| it.source.stage() == Some(ShaderStage::Fragment)).count();
    (count == 1).then_some((program, shader))
}

/// `None` where they cannot all be told, and for `gl_FragColor`, which goes to every draw buffer.
pub fn outputs(draw: &Draw) -> Option<Vec<Output>> {
    let (program, shader) = fragment_shader(draw)?;
    let facts = shader.facts()?;
    if let Some(array) = facts.global("gl_FragData").filter(|it| it.is_used()) {
        return fragment_data(array);
    }
    let outputs = facts.outputs().map(|declared| {
        let (name, glsl_type, is_written) = (declared.name().to_owned(), declared.type_name(), declared.is_written());
        let location = draw.driver.location(Func::GetFragDataLocation, program.name, &name)?.try_into().ok()?;
        (!declared.is_array()).then_some(Output { name, location, glsl_type, is_written })
    });
    outputs.collect::<Option<Vec<_>>>().filter(|all| !all.is_empty())
}

fn fragment_data(array: Global) -> Option<Vec<Output>> {
    let output = |location| Output {
        name: format!("gl_FragData[{location}]"),
        location,
        glsl_type: "vec4".to_owned(),
        is_written: true,
    };
    array.indexings().map(|index| index.filter(|it| it.is_constant)?.highest.map(output)).collect()
}

/// Whether the colour mask lets anything through to a draw buffer.
pub fn is_unmasked(view: &View, index: u32) -> bool {
    let indexed =
        view.history.last(Family::ColorMaski).and_then(|_| view.ask(Func::GetIntegeri_v, &[GL_COLOR_WRITEMASK, index]));
    indexed
        .map(|answer| answer.ints())
        .or_else(|| view.ints(GL_COLOR_WRITEMASK))
        .is_some_and(|mask: [i32; 4]| mask != [0; 4])
}

/// The index and attachment point of each draw buffer of a framebuffer object that the draw can write.
pub fn live_draw_buffers(draw: &Draw) -> Vec<(u32, u32)> {
    let framebuffer = draw.framebuffer();
    let buffers = match framebuffer.draw_buffers_set_at() {
        _ if framebuffer.is_window() => Vec::new(),
        None if draw.history.is_complete => vec![GL_COLOR_ATTACHMENT0],
        _ => framebuffer.draw_buffers().unwrap_or_else(|| vec![GL_COLOR_ATTACHMENT0]),
    };
    (0..).zip(buffers).filter(|&(index, point)| is_colour_attachment(point) && is_unmasked(draw, index)).collect()
}

/// Quotes the declaration of an output.
pub fn quote(diagnosis: Diagnosis, draw: &Draw, output: &Output) -> Diagnosis {
    let Some((_, shader)) = fragment_shader(draw) else { return diagnosis };
    let place = shader.facts().and_then(|facts| facts.declaration(&output.name));
    diagnosis.quote(shader, place, format!("at location {}", output.location))
}
