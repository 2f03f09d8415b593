use crate::rules::prelude::*;
use glwhy_glsl::ShaderStage;

rule! {
    /// The last shader before the rasteriser never writes `gl_Position`, or a geometry shader never emits a vertex.
    ///
    /// Such a shader compiles and links, because transform feedback needs no position. A draw with it has nowhere to
    /// put its vertices. A geometry or tessellation shader must write `gl_Position` itself: the vertex shader's is not
    /// passed on.
    ///
    /// ## Fix
    /// Assign `gl_Position`. In a geometry shader, do so before each `EmitVertex()`.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    /// -use("#version 330\n in vec4 position; out vec2 uv; void main() { uv = position.xy; }", FRAGMENT);
    /// +use("#version 330\n in vec4 position; out vec2 uv; void main() { uv = position.xy; gl_Position = position; }", FRAGMENT);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > never writes `gl_Position`
    "position-never-written": Error,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let stages = [ShaderStage::Geometry, ShaderStage::TessEvaluation, ShaderStage::Vertex];
    let (stage, program) = stages.into_iter().find_map(|stage| Some((stage, draw.stage_program(stage)?)))?;
    let shaders = program.shaders().iter().filter(|it| it.source.stage() == Some(stage));
    let all: Vec<_> = shaders.map(|it| Some((it, it.facts()?))).collect::<Option<_>>()?;
    // A pipeline may hold a program whose text is unknown.
    let (shader, main) = all.iter().find_map(|&(shader, facts)| Some((shader, facts.main()?)))?;
    let emits = all.iter().any(|(_, facts)| facts.uses("EmitVertex") || facts.uses("EmitStreamVertex"));
    let fault = if stage == ShaderStage::Geometry && !emits {
        ("never calls `EmitVertex`, so it makes no vertices", "call EmitVertex() after each vertex's outputs are set")
    } else if !all.iter().filter_map(|(_, facts)| facts.global("gl_Position")).any(|it| it.is_written()) {
        ("never writes `gl_Position`, so its vertices have no defined place", "assign gl_Position in that shader")
    } else {
        return None;
    };
    let has_other_output =
        program.parameter(GL_TRANSFORM_FEEDBACK_VARYINGS).is_some_and(|count| count != 0) || draw.has_side_effects();
    if has_other_output || draw.is_enabled(GL_RASTERIZER_DISCARD) || !program.is_linked()? {
        return None;
    }
    let diagnosis = Diagnosis::new(format!("the {stage} shader of {program} {}", fault.0))
        .about(Subject::Object(ObjectKind::Program, program.name))
        .help(fault.1);
    Some(diagnosis.quote(shader, main, "in this function"))
}
