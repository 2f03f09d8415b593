use crate::rules::prelude::*;
use crate::state::{Program, Setter, Uniform};

rule! {
    /// A uniform is never set, because the call that was meant for it ran while another program was in use.
    ///
    /// `glUniform*` acts on the program in use. Where that one has a uniform of the same type at the same location,
    /// it takes the value, and there is no error.
    ///
    /// ## Fix
    /// Call `glUseProgram` before `glUniform*`, or name the program with `glProgramUniform*`.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLuint first = use(VERTEX, TINTED), second = program(VERTEX, TINTED);
    ///  GLint first_tint = glGetUniformLocation(first, "tint"), second_tint = glGetUniformLocation(second, "tint");
    ///  glUniform4f(first_tint, 0, 0, 1, 1);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// -glUniform4f(second_tint, 1, 0.5, 0, 1);
    ///  glUseProgram(second);
    /// +glUniform4f(second_tint, 1, 0.5, 0, 1);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > is never set: the glUniform4f for its location ran while program 1 was in use
    "uniform-set-on-other-program": Warning,
    OnDraw(check),
    OnDispatch(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let (program, switch) = (draw.program()?, draw.history.set(Setting::Program)?);
    let is_awaited = |it: &Uniform| it.set_by().is_none() && program.lookup_at(it.variable.location).is_some();
    let awaited: Vec<_> = program.all_uniforms().filter(is_awaited).collect();
    if awaited.is_empty() {
        return None;
    }
    let runs = [Family::DrawArrays, Family::DrawElements, Family::DrawTransformFeedback, Family::DispatchCompute];
    let last_run =
        draw.history.last_of(&runs).into_iter().chain(draw.history.last_of(&[Family::Begin, Family::CallList]));
    let last_run = last_run.max_by_key(|past| past.order);
    let others: Vec<Program> = draw.live_programs().into_iter().filter(|it| it.name != program.name).collect();
    awaited.iter().flat_map(|uniform| others.iter().map(move |other| (uniform, other))).find_map(|(uniform, other)| {
        let location = uniform.variable.location;
        let (lookup, stray) = (program.lookup_at(location)?, other.history()?.part(Part::Uniform(location))?);
        let call = stray.call();
        if call.position(Arg::Program).is_some()
            || !stray.is_after(&lookup.past)
            || !Setter::of(&call)?.fits(uniform.glsl_type)
        {
            return None;
        }
        let (taker, _) = other.uniform_at(location)?;
        // The other program had no use for the value: it had drawn already, and was given up straight afterwards.
        // That is also how a default is put back, so this uniform must be one that cannot well stay at zero.
        let was_wasted =
            switch.is_after(stray) && last_run.is_some_and(|run| stray.is_after(run)) && !uniform.is_only_added();
        let was_unknown = other.lookup_at(location).is_none() && !taker.may_have_layout("location");
        if !(was_wasted || was_unknown)
            || taker.is_zero()
            || !uniform.is_never_set()
            || uniform.may_have_layout("binding")
        {
            return None;
        }
        let diagnosis = Diagnosis::new(format!(
            "{uniform} of {program} is never set: the {} for its location ran while {other} was in use",
            call.name()
        ))
        .note(format!("location {location} of {other} is {taker}, which took the value"))
        .related(stray, format!("sets {taker} of {other}"))
        .related(switch, format!("glUseProgram switches to {program} only here"))
        .help("call glUseProgram before glUniform*");
        Some(uniform.blame(diagnosis).tried(Trial::of_uniform(uniform).or_if_unseen()).provisional())
    })
}
