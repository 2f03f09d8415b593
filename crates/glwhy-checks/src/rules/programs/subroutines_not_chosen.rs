use crate::rules::prelude::*;

rule! {
    /// A draw runs a shader whose subroutines were not chosen since its program was put in use.
    ///
    /// Unlike other uniforms, subroutine uniforms are forgotten at every `glUseProgram`, even with the same program.
    /// Until they are set again, the driver picks any subroutine that fits.
    ///
    /// ## Fix
    /// Call `glUniformSubroutinesuiv` after each `glUseProgram`.
    ///
    /// ## Example
    /// ```diff core45
    ///  triangle();
    ///  GLuint made = use(VERTEX, "#version 450\n subroutine vec4 Paint(); subroutine uniform Paint paint;"
    ///                            "subroutine(Paint) vec4 red() { return vec4(1, 0, 0, 1); }"
    ///                            "subroutine(Paint) vec4 blue() { return vec4(0, 0, 1, 1); }"
    ///                            "out vec4 colour; void main() { colour = paint(); }");
    ///  GLuint blue = glGetSubroutineIndex(made, GL_FRAGMENT_SHADER, "blue");
    ///  glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, &blue);
    ///  glUseProgram(made);
    /// +glUniformSubroutinesuiv(GL_FRAGMENT_SHADER, 1, &blue);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the subroutine uniform `paint` has not been set since
    "subroutines-not-chosen": Warning,
    OnDraw(check),
    OnDispatch(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let program = draw.program().filter(|_| draw.history.is_complete && draw.driver.has(Func::GetProgramStageiv))?;
    let (used, chosen) = (draw.history.set(Setting::Program)?, draw.history.last(Family::UniformSubroutinesuiv));
    if chosen.is_some_and(|chosen| chosen.is_after(used)) {
        return None;
    }
    program.shaders().iter().find_map(|shader| {
        let facts = shader.facts().filter(|facts| facts.has_subroutines())?;
        let stage = shader.source.stage()?.to_gl();
        let ask = |name| Some(draw.ask(Func::GetProgramStageiv, &[program.name, stage, name])?.uint());
        let uniforms = ask(GL_ACTIVE_SUBROUTINE_UNIFORMS).filter(|&count| count > 0)?;
        // With one subroutine for each uniform there is nothing to choose.
        ask(GL_ACTIVE_SUBROUTINES).filter(|&count| count > uniforms)?;
        let name = facts.uniforms().find(|it| it.has_qualifier("subroutine"))?.name();
        let diagnosis =
            Diagnosis::new(format!("the subroutine uniform `{name}` has not been set since {program} was put in use"))
                .note("each glUseProgram resets the choice to a subroutine that the driver picks")
                .related(used, "reset here")
                .related(chosen, "last chosen here")
                .help("call glUniformSubroutinesuiv after each glUseProgram")
                .tried(Trial::shows().untried(Untried::Warning));
        Some(program.quote(diagnosis, name, "declared here"))
    })
}
