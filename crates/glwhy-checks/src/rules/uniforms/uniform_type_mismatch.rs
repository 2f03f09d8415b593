use crate::rules::prelude::*;
use crate::state::{Opaque, Setter};

rule! {
    /// A `glUniform*` function does not match the type of the uniform.
    ///
    /// GL converts nothing here. The digit in the function's name must be the number of components, and the letter
    /// their type: `f` for `float`, `i` for `int`, `ui` for `uint`, `d` for `double`. A sampler takes `glUniform1i`,
    /// and a matrix the `glUniformMatrix*` of its size. The call is ignored, and the uniform keeps its old value.
    ///
    /// ## Fix
    /// Call the function that the finding names, or change the declaration.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLint tint = glGetUniformLocation(use(VERTEX, TINTED), "tint");
    /// -glUniform3f(tint, 1, 0.5, 0);
    /// +glUniform4f(tint, 1, 0.5, 0, 1);
    /// ```
    /// > glUniform3f cannot set `tint`, which is a vec4
    ///
    /// ```diff es20
    ///  GLint picture = glGetUniformLocation(use_textured(), "picture");
    /// -glUniform1f(picture, 0);
    /// +glUniform1i(picture, 0);
    /// ```
    /// > glUniform1f cannot set `picture`, which is a sampler2D
    "uniform-type-mismatch": Error,
    OnFailure(&[Family::Uniform], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, program) = (&failure.call, failure.program_of(&failure.call)?);
    let (setter, (uniform, _)) = (Setter::of(call)?, program.uniform_at(call.int(Arg::Location)? as i32)?);
    let declared = uniform.glsl_type;
    let is_fixed = failure.profile().is_es() && matches!(declared.opaque, Some(Opaque::Image { .. }));
    if setter.fits(declared) || is_fixed {
        return None;
    }
    let kind = if uniform.is_array() { format!("an array of {declared}") } else { declared.with_article() };
    let mut diagnosis = Diagnosis::new(format!("{} cannot set {uniform}, which is {kind}", call.name()))
        .note(format!("{} sets {}", call.name(), setter.glsl_type.with_article()))
        .about(uniform.subject())
        .help(format!("call {}", setter.name_for(declared)));
    if let Some((other, lookup)) = failure.origins_of_location(call).first() {
        let (location, name) = (lookup.value, &lookup.name);
        diagnosis = diagnosis
            .note(format!("the call acts on {program}; it would fit `{name}`, at location {location} of {other}"))
            .related(failure.history.set(Setting::Program), format!("{program} put in use here"));
    }
    Some(program.quote(diagnosis, uniform.root_name(), "declared here"))
}
