use crate::rules::prelude::*;
use crate::state::{Setter, Uniform};

rule! {
    /// A uniform's location is asked of another program, which has no such name, so the uniform is never set.
    ///
    /// `glGetUniformLocation` returns -1, and `glUniform*` ignores that location without an error.
    ///
    /// ## Fix
    /// Look the uniform up in the program that it belongs to.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLuint plain = use_plain(), tinted = use(VERTEX, TINTED);
    /// -glUniform4f(glGetUniformLocation(plain, "tint"), 1, 0.5, 0, 1);
    /// +glUniform4f(glGetUniformLocation(tinted, "tint"), 1, 0.5, 0, 1);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > `tint` of program 4 is never set: it was looked up in another program, program 1
    "uniform-looked-up-in-other-program": Warning,
    OnDraw(check),
    OnDispatch(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let (program, used) = (draw.program()?, draw.history.set(Setting::Program)?);
    let ignored = program.history()?.part(Part::Uniform(-1))?;
    let setter = Setter::of(&ignored.call())?;
    let is_meant = |it: &Uniform| it.is_neglected() && setter.fits(it.glsl_type) && it.is_never_set();
    // A name that this program lacks itself would explain the call that went to -1.
    let has_own_miss = program.lookups(Family::GetUniformLocation).any(|lookup| lookup.value == -1);
    program.all_uniforms().filter(is_meant).find_map(|uniform| {
        let (other, lookup) =
            draw.live_programs().into_iter().filter(|it| it.name != program.name).find_map(|other| {
                let mut failed = other.lookups(Family::GetUniformLocation).filter(|it| it.value == -1);
                let lookup =
                    failed.find(|it| it.name == uniform.name() && (!has_own_miss || it.past.is_after(used)))?;
                Some((other, lookup))
            })?;
        let message = format!("{uniform} of {program} is never set: it was looked up in another program, {other}");
        let diagnosis = Diagnosis::new(message)
            .note(format!("{other} has no such uniform, so the location is -1, which glUniform* ignores"))
            .caused_by(&lookup.past, format!("looked up in {other} here"))
            .related(ignored, "this call gets location -1")
            .help(format!("pass {program} to glGetUniformLocation"))
            .tried(Trial::of_uniform(&uniform).or_if_unseen());
        Some(uniform.blame(diagnosis).provisional())
    })
}
