use crate::rules::prelude::*;
use crate::state::Program;

rule! {
    /// A program was linked again after its uniforms were set, and they were not set afterwards.
    ///
    /// Each link puts every uniform back to zero, or to its initialiser. This shows when shaders are reloaded, or when
    /// a second link is added to make `glBindAttribLocation` take effect.
    ///
    /// ## Fix
    /// After each `glLinkProgram`, look the locations up and set the uniforms again.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = use(VERTEX, TINTED);
    ///  glUniform4f(glGetUniformLocation(made, "tint"), 1, 0.5, 0, 1);
    ///  glLinkProgram(made);
    /// +glUniform4f(glGetUniformLocation(made, "tint"), 1, 0.5, 0, 1);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > `tint` was reset to zero when program 1 was linked again, and has not been set since
    "uniform-lost-by-relink": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
    OnDispatch(|draw| draw.find_in_programs(check)),
}

fn check(program: &Program) -> Option<Diagnosis> {
    let (link, lost) = (program.last_link()?, &program.history()?.program.as_ref()?.lost_uniforms);
    if lost.is_empty() {
        return None;
    }
    let (uniform, set) = program.all_uniforms().find_map(|uniform| {
        let set = lost.get(uniform.name()).or_else(|| lost.get(&uniform.variable.name))?;
        let call = set.call();
        let values = [Arg::V0, Arg::V1, Arg::V2, Arg::V3].map(|name| call.float(name));
        let was_zero = values[0].is_some() && values.iter().flatten().all(|&value| value == 0.0);
        (!was_zero && uniform.is_never_set()).then_some((uniform, set))
    })?;
    let message = format!("{uniform} was reset to zero when {program} was linked again, and has not been set since");
    let diagnosis = Diagnosis::new(message)
        .related(set, "set here, before the link")
        .related(link, "glLinkProgram resets every uniform here")
        .help("set the uniforms again after each link");
    Some(uniform.blame(diagnosis).provisional())
}
