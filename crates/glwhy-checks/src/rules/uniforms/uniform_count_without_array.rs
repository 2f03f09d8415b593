use crate::rules::prelude::*;

rule! {
    /// `count` is more than 1 for a uniform that is not an array.
    ///
    /// `count` is the number of array elements to set, not of components or bytes. For one vector or matrix it is 1.
    ///
    /// ## Fix
    /// Pass 1. The members of an array of structs are set one at a time.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLint tint = glGetUniformLocation(use(VERTEX, TINTED), "tint");
    ///  float orange[] = {1, 0.5, 0, 1};
    /// -glUniform4fv(tint, 4, orange);
    /// +glUniform4fv(tint, 1, orange);
    /// ```
    /// > `count` is 4, but `tint` is a single vec4, not an array
    "uniform-count-without-array": Error,
    OnFailure(&[Family::Uniform], &[GL_INVALID_OPERATION], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, program) = (&failure.call, failure.program_of(&failure.call)?);
    let count = call.int(Arg::Count).filter(|&count| count > 1)?;
    let (uniform, _) = program.uniform_at(call.int(Arg::Location)? as i32).filter(|it| !it.0.is_array())?;
    let (declared, components) = (uniform.glsl_type, i64::from(uniform.glsl_type.components()));
    let unit = [(components, "components"), (components * 4, "bytes")].into_iter().find(|it| it.0 == count);
    let diagnosis = Diagnosis::new(format!("`count` is {count}, but {uniform} is a single {declared}, not an array"))
        .note_if(unit.map(|(_, unit)| format!("one {declared} has {count} {unit}, but `count` counts array elements")))
        .about(uniform.subject())
        .help("pass a count of 1");
    Some(program.quote(diagnosis, uniform.root_name(), "declared here"))
}
