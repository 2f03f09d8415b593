use crate::rules::prelude::*;
use glwhy_glsl::ShaderStage;

rule! {
    /// A tessellation shader reads more vertices than each patch has.
    ///
    /// A patch has 3 vertices until `glPatchParameteri` says otherwise, whatever the shaders declare. What is read
    /// beyond them is undefined.
    ///
    /// ## Fix
    /// Call `glPatchParameteri(GL_PATCH_VERTICES, n)` before the draw.
    ///
    /// ## Example
    /// ```diff core45
    ///  float corners[] = {-1, -1, 1, -1, -1, 1, 1, 1};
    ///  triangle();
    ///  glBufferData(GL_ARRAY_BUFFER, sizeof corners, corners, GL_STATIC_DRAW);
    ///  use_with(GL_TESS_EVALUATION_SHADER, "#version 450\n layout(quads) in; out vec2 uv; void main() {"
    ///           "uv = gl_TessCoord.xy; gl_Position = mix(gl_in[0].gl_Position, gl_in[3].gl_Position, uv.xyxx); }");
    /// +glPatchParameteri(GL_PATCH_VERTICES, 4);
    ///  glDrawArrays(GL_PATCHES, 0, 4);
    /// ```
    /// > the tessellation evaluation shader reads 4 vertices of each patch, but GL_PATCH_VERTICES is 3
    "patch-smaller-than-shader-reads": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    draw.call.uint(Arg::Mode).filter(|&mode| mode == GL_PATCHES)?;
    let size = draw.int(GL_PATCH_VERTICES)?;
    let stages = [ShaderStage::TessControl, ShaderStage::TessEvaluation];
    let (stage, program) = stages.into_iter().find_map(|stage| Some((stage, draw.stage_program(stage)?)))?;
    let shader = program.shader(stage)?;
    let arrays = shader.facts()?.globals().filter(|it| it.is_input() && it.is_array() && !it.has_qualifier("patch"));
    let reads = arrays.flat_map(|it| it.indexings()).flatten().filter(|it| it.is_certain).filter_map(|index| {
        let count = match index.built_in {
            Some("gl_InvocationID") => program.parameter(GL_TESS_CONTROL_OUTPUT_VERTICES)?,
            _ => i32::try_from(index.highest?).ok()?.checked_add(1)?,
        };
        Some((count, index.place))
    });
    let (count, place) = reads.max().filter(|read| read.0 > size)?;
    let set = draw.history.last(Family::PatchParameter);
    Some(
        Diagnosis::new(format!(
            "the {stage} shader reads {count} vertices of each patch, but GL_PATCH_VERTICES is {size}"
        ))
        .note_if((set.is_none() && draw.history.is_complete).then_some("glPatchParameteri was never called"))
        .related(set.filter(|past| past.call().uint(Arg::Pname) == Some(GL_PATCH_VERTICES)), "set here")
        .quote(shader, place, "read here")
        .about(Subject::Object(ObjectKind::Program, program.name))
        .about(draw.input_subject())
        .help(format!("call glPatchParameteri(GL_PATCH_VERTICES, {count}) before the draw"))
        .certain(),
    )
}
