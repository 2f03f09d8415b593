use crate::rules::prelude::*;
use glwhy_glsl::ShaderStage;

rule! {
    /// `glUniformSubroutinesuiv` does not give each subroutine uniform of the stage a subroutine that it can take.
    ///
    /// The call sets all of a stage's subroutine uniforms at once: element `n` of the array is the index of the
    /// subroutine for location `n`.
    ///
    /// ## Fix
    /// Pass as many indices as `GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS`, each from `glGetSubroutineIndex`.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint made = use(VERTEX, "#version 450\n subroutine vec4 Paint(); subroutine uniform Paint paint;"
    ///                            "subroutine(Paint) vec4 red() { return vec4(1, 0, 0, 1); }"
    ///                            "out vec4 colour; void main() { colour = paint(); }");
    /// -GLuint chosen = glGetSubroutineIndex(made, GL_FRAGMENT_SHADER, "Red");
    /// +GLuint chosen = glGetSubroutineIndex(made, GL_FRAGMENT_SHADER, "red");
    ///  glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, &chosen);
    /// ```
    /// > index 0 of the array is GL_INVALID_INDEX
    "bad-subroutine-choice": Error,
    OnFailure(&[Family::UniformSubroutinesuiv], &[GL_INVALID_VALUE, GL_INVALID_OPERATION], check),
    OnFailure(&[Family::GetUniformSubroutineuiv], &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let stage = ShaderStage::from_gl(call.uint(Arg::ShaderType)?)?;
    let program = failure.current_program().or_else(|| failure.pipeline_program(stage))?;
    let ask = |name| Some(failure.ask(Func::GetProgramStageiv, &[program.name, stage.to_gl(), name])?.uint());
    let (locations, subroutines) = (ask(GL_ACTIVE_SUBROUTINE_UNIFORM_LOCATIONS)?, ask(GL_ACTIVE_SUBROUTINES)?);
    let shader = format!("the {stage} shader of {program}");
    let has = format!("{shader} has {}", counted(locations, "subroutine uniform location"));
    if let Some(location) = call.uint(Arg::Location) {
        let message = format!("{} is given location {}, but {has}", call.name(), location as i32);
        return (location >= locations).then(|| Diagnosis::new(message).help("use glGetSubroutineUniformLocation"));
    }
    let count = call.int(Arg::Count)?;
    if count != i64::from(locations) {
        let message = format!("`count` is {count}, but {has}, and all must be set at once");
        return Some(Diagnosis::new(message).help("pass one index for each location"));
    }
    let indices = failure.uints_at(call.pointer(Arg::Indices)?, locations as usize)?;
    let message = match indices.iter().enumerate().find(|it| *it.1 >= subroutines) {
        Some((at, &GL_INVALID_INDEX)) => format!(
            "index {at} of the array is GL_INVALID_INDEX, which glGetSubroutineIndex returns for an unknown name"
        ),
        Some((at, index)) => {
            format!("index {at} of the array is {index}, but {shader} has {}", counted(subroutines, "subroutine"))
        }
        None => return None,
    };
    Some(Diagnosis::new(message).help("check the name and the stage given to glGetSubroutineIndex"))
}
