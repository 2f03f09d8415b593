use crate::rules::prelude::*;
use glwhy_glsl::ShaderStage;

rule! {
    /// A call is about a shader stage that the program does not have.
    ///
    /// A work group's size belongs to a compute shader, `GL_GEOMETRY_*` to a geometry shader, and subroutines to the
    /// stage that declares them.
    ///
    /// ## Fix
    /// Pass the program, and the stage, that the value belongs to.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint drawing = program(VERTEX, FRAGMENT);
    ///  GLuint compute = use_compute("#version 450\n layout(local_size_x = 8) in; void main() {}");
    ///  GLint size[3];
    /// -glGetProgramiv(drawing, GL_COMPUTE_WORK_GROUP_SIZE, size);
    /// +glGetProgramiv(compute, GL_COMPUTE_WORK_GROUP_SIZE, size);
    /// ```
    /// > has no compute shader
    "program-lacks-stage": Error,
    OnFailure(ABOUT_A_STAGE, &[GL_INVALID_OPERATION], check),
}

const ABOUT_A_STAGE: &[Family] = &[
    Family::GetActiveSubroutineName,
    Family::GetActiveSubroutineUniformName,
    Family::GetActiveSubroutineUniformiv,
    Family::GetProgramStageiv,
    Family::GetProgramiv,
    Family::GetSubroutineIndex,
    Family::GetSubroutineUniformLocation,
    Family::GetUniformSubroutineuiv,
    Family::UniformSubroutinesuiv,
];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (stage, asked) = match call.uint(Arg::ShaderType) {
        Some(kind) => (ShaderStage::from_gl(kind)?, kind),
        None => call.uint(Arg::Pname).and_then(|pname| Some((stage_of(pname)?, pname)))?,
    };
    let given = format!("{} is given {}", call.name(), name(asked));
    let program = call.uint(Arg::Program).and_then(|name| failure.program_named(name));
    let Some(program) = program.or_else(|| failure.current_program()).or_else(|| failure.pipeline_program(stage))
    else {
        let diagnosis = Diagnosis::new(format!("{given}, but no program is in use for that stage"));
        return Some(failure.explain_no_program(diagnosis.help("call glUseProgram first")));
    };
    (!program.stages().is_empty() && program.shader(stage).is_none()).then(|| {
        Diagnosis::new(format!("{given}, but {program} has no {stage} shader"))
            .related(program.last_link(), format!("linked here with {}", program.stages_text()))
            .help("pass the program and the stage that the value belongs to")
    })
}

fn stage_of(parameter: u32) -> Option<ShaderStage> {
    Some(match parameter {
        GL_COMPUTE_WORK_GROUP_SIZE => ShaderStage::Compute,
        GL_GEOMETRY_VERTICES_OUT..=GL_GEOMETRY_OUTPUT_TYPE | GL_GEOMETRY_SHADER_INVOCATIONS => ShaderStage::Geometry,
        GL_TESS_CONTROL_OUTPUT_VERTICES => ShaderStage::TessControl,
        GL_TESS_GEN_MODE..=GL_TESS_GEN_POINT_MODE => ShaderStage::TessEvaluation,
        _ => return None,
    })
}
