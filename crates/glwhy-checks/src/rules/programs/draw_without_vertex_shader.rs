use crate::rules::prelude::*;
use crate::state::Program;
use glwhy_glsl::ShaderStage;

rule! {
    /// A draw uses a program that has no vertex shader.
    ///
    /// Most often a compute program is still in use after its dispatch. Otherwise the vertex shader was not attached
    /// before the link, which desktop GL allows. The draw's result is undefined.
    ///
    /// ## Fix
    /// Call `glUseProgram` with the drawing program before the draw, and attach both of its shaders before the link.
    ///
    /// ## Example
    /// ```diff core45
    ///  triangle();
    ///  use_compute("#version 450\n layout(local_size_x = 1) in; void main() {}");
    ///  glDispatchCompute(1, 1, 1);
    /// +use_plain();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > glDrawArrays needs a vertex shader, but program 1 has only a compute shader
    "draw-without-vertex-shader": Error,
    OnDraw(|draw| check(draw.program()?, &draw.call)),
    OnFailure(super::DRAWS, &[GL_INVALID_OPERATION], check_refused),
}

/// Desktop GL refuses the draw only where a later stage waits for vertices.
fn check_refused(failure: &Failure) -> Option<Diagnosis> {
    let program = failure.current_program()?;
    let is_waiting = program.stages().iter().any(|&stage| stage < ShaderStage::Fragment);
    check(&program, &failure.call).filter(|_| is_waiting || failure.profile().is_es())
}

fn check(program: &Program, call: &Call) -> Option<Diagnosis> {
    let (view, stages) = (program.view(), program.stages());
    let has_fixed_function = !view.profile().is_core() && !view.profile().is_es();
    if stages.is_empty() || stages.contains(&ShaderStage::Vertex) || program.is_linked() != Some(true) {
        return None;
    }
    let is_compute = stages == [ShaderStage::Compute];
    // Fixed function stands in for the stages that a program lacks, but feeds no geometry or tessellation shader.
    if has_fixed_function && (is_compute || stages == [ShaderStage::Fragment]) {
        return None;
    }
    let diagnosis = Diagnosis::new(format!(
        "{} needs a vertex shader, but {program} has only {}",
        call.name(),
        program.stages_text()
    ))
    .related(view.history.set(Setting::Program), format!("{program} put in use here"))
    .about(Subject::Object(ObjectKind::Program, program.name))
    .about(Subject::Setup(ObjectKind::Program, program.name));
    Some(if is_compute {
        diagnosis.help("call glUseProgram with the drawing program before the draw")
    } else {
        diagnosis.related(program.last_link(), "linked here").help("attach a vertex shader before glLinkProgram")
    })
}
