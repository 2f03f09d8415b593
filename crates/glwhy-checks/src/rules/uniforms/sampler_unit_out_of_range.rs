use crate::rules::prelude::*;
use crate::state::Opaque;

rule! {
    /// A sampler or image uniform is given a number that is not a unit.
    ///
    /// Its value is the number of a unit, counted from 0. It is not `GL_TEXTURE0`, which is 33984 and is meant for
    /// `glActiveTexture`, and it is not the name of a texture.
    ///
    /// ## Fix
    /// For the texture bound after `glActiveTexture(GL_TEXTURE0 + n)`, pass `n`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLint picture = glGetUniformLocation(use_textured(), "picture");
    /// -glUniform1i(picture, GL_TEXTURE1);
    /// +glUniform1i(picture, 1);
    /// ```
    /// > `picture` is given GL_TEXTURE1 (33985), but it takes the unit's number, 1
    "sampler-unit-out-of-range": Error,
    OnFailure(&[Family::Uniform], &[GL_INVALID_VALUE], check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let (call, program) = (&failure.call, failure.program_of(&failure.call)?);
    let (uniform, _) = program.uniform_at(call.int(Arg::Location)? as i32)?;
    let (limit_name, kind) = match uniform.glsl_type.opaque? {
        Opaque::Sampler { .. } => (GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS, "texture"),
        Opaque::Image { .. } => (GL_MAX_IMAGE_UNITS, "image"),
    };
    let units = match call.pointer(Arg::Value) {
        Some(array) => {
            failure.uints_at(array, u32::try_from(call.int(Arg::Count)?).ok()?.min(uniform.variable.size) as usize)?
        }
        None => vec![call.uint(Arg::V0)?],
    };
    let limit = failure.uint(limit_name)?;
    let unit = units.into_iter().find(|&unit| unit >= limit)?;
    let range = format!("{kind} units run from 0 to {} ({} is {limit})", limit.saturating_sub(1), name(limit_name));
    let diagnosis = match unit.checked_sub(GL_TEXTURE0).filter(|&number| number < limit) {
        Some(number) => Diagnosis::new(format!(
            "{uniform} is given GL_TEXTURE{number} ({unit}), but it takes the unit's number, {number}"
        ))
        .note(range)
        .help(format!("pass {number}")),
        None => {
            let texture = failure.texture(unit).map(|it| format!("{unit} is the name of {it}, which is not a unit"));
            Diagnosis::new(format!("{uniform} is given unit {}, but {range}", unit as i32))
                .note_if(texture)
                .help("pass the number of the unit that the texture is bound to")
        }
    };
    Some(diagnosis.about(uniform.subject()))
}
