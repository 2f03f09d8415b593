use crate::rules::prelude::*;
use glwhy_glsl::ShaderStage;

rule! {
    /// A dispatch finds no compute shader to run.
    ///
    /// Draws and dispatches share the one program that is in use, so a frame that does both must switch each time.
    ///
    /// ## Fix
    /// Call `glUseProgram` with the compute program before each dispatch.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint compute = use_compute("#version 450\n layout(local_size_x = 1) in; void main() {}");
    ///  use_plain();
    /// +glUseProgram(compute);
    ///  glDispatchCompute(1, 1, 1);
    /// ```
    /// > which is in use, has no compute shader
    "dispatch-without-compute-shader": Error,
    OnFailure(&[Family::DispatchCompute], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let cannot_run = |reason: String| {
        Diagnosis::new(format!("{} has nothing to run: {reason}", failure.call.name()))
            .help("call glUseProgram with the compute program before each dispatch")
    };
    if let Some(program) = failure.current_program() {
        if failure.ask(Func::GetProgramiv, &[program.name, GL_COMPUTE_WORK_GROUP_SIZE]).is_some() {
            return None;
        }
        let diagnosis = cannot_run(format!("{program}, which is in use, has no compute shader"))
            .note_if((!program.stages().is_empty()).then(|| format!("it has only {}", program.stages_text())))
            .related(failure.history.set(Setting::Program), format!("{program} put in use here"));
        return Some(diagnosis.about(Subject::Call(Family::UseProgram)));
    }
    match failure.pipeline() {
        None => {
            Some(failure.explain_no_program(cannot_run("no program is in use, so there is no compute shader".into())))
        }
        Some(pipeline) => failure.pipeline_program(ShaderStage::Compute).is_none().then(|| {
            cannot_run(format!("{} has no compute shader", failure.title(ObjectKind::ProgramPipeline, pipeline)))
                .related(failure.history.set(Setting::ProgramPipeline), "bound here")
                .about(Subject::Call(Family::UseProgramStages))
        }),
    }
}
