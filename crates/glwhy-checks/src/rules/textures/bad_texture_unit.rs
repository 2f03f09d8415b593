use super::arguments::REFUSED;
use crate::rules::prelude::*;

rule! {
    /// A texture unit is given in the wrong form, or does not exist.
    ///
    /// `glActiveTexture` takes an enumerant, `GL_TEXTURE0 + n`. Everything else, such as `glBindSampler`,
    /// `glBindTextureUnit` and a sampler uniform, takes the plain number `n`. After a refused `glActiveTexture` the
    /// old unit stays active, and the next texture is bound there.
    ///
    /// ## Fix
    /// Add `GL_TEXTURE0` for `glActiveTexture`, and nowhere else.
    ///
    /// ## Example
    /// ```diff core33
    /// -glActiveTexture(1);
    /// +glActiveTexture(GL_TEXTURE0 + 1);
    /// ```
    /// > glActiveTexture is given the plain number 1, but it takes an enumerant: unit 1 is GL_TEXTURE1
    ///
    /// ```diff core45
    ///  GLuint texture = texture_2d(4, 4);
    /// -glBindTextureUnit(GL_TEXTURE2, texture);
    /// +glBindTextureUnit(2, texture);
    /// ```
    /// > glBindTextureUnit is given the enumerant GL_TEXTURE2, but it takes the plain number 2
    ///
    /// ```diff core33
    /// -glActiveTexture(GL_TEXTURE0 + 1000);
    /// +glActiveTexture(GL_TEXTURE0 + 10);
    /// ```
    /// > there is no texture unit 1000
    "bad-texture-unit": Error,
    OnFailure(&[Family::ActiveTexture, Family::ClientActiveTexture], REFUSED, enumerated),
    OnFailure(&[Family::BindSampler, Family::BindTextureUnit], REFUSED, numbered),
    OnFailure(&[Family::BindSamplers, Family::BindTextures], REFUSED, numbered),
}

/// No driver has more units, so a greater distance from `GL_TEXTURE0` is another enumerant.
const MOST_UNITS: u32 = 1024;

fn enumerated(failure: &Failure) -> Option<Diagnosis> {
    let (function, value) = (failure.call.name(), failure.call.uint(Arg::Texture)?);
    let is_client = failure.call.family() == Family::ClientActiveTexture;
    let limit = if is_client { GL_MAX_TEXTURE_COORDS } else { GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS };
    let diagnosis = match value.checked_sub(GL_TEXTURE0) {
        _ if value < failure.uint(limit)? => {
            let meant =
                if value < 32 { name(GL_TEXTURE0 + value).to_string() } else { format!("GL_TEXTURE0 + {value}") };
            Diagnosis::new(format!(
                "{function} is given the plain number {value}, but it takes an enumerant: unit {value} is {meant}"
            ))
            .help(format!("call {function}(GL_TEXTURE0 + {value})"))
        }
        Some(unit @ ..MOST_UNITS) => past_limit(failure, unit, limit)?,
        Some(twice) if twice.wrapping_sub(GL_TEXTURE0) < MOST_UNITS => {
            Diagnosis::new(format!("{function} is given GL_TEXTURE0 + {}, which adds GL_TEXTURE0 twice", name(twice)))
                .help(format!("pass {} alone", name(twice)))
        }
        _ => Diagnosis::new(format!("{function} is given {}, which is not a texture unit", name(value)))
            .help("pass GL_TEXTURE0 + n, where n is the number of the unit"),
    };
    Some(diagnosis.note_if((!is_client).then(|| format!("unit {} stays the active one", failure.active_unit()))))
}

fn numbered(failure: &Failure) -> Option<Diagnosis> {
    let (function, first) = (failure.call.name(), failure.call.uint([Arg::Unit, Arg::First])?);
    if let Some(unit @ ..32) = first.checked_sub(GL_TEXTURE0) {
        let message =
            format!("{function} is given the enumerant {}, but it takes the plain number {unit}", name(first));
        return Some(Diagnosis::new(message).help(format!("pass {unit}")));
    }
    let count = u32::try_from(failure.call.int(Arg::Count).unwrap_or(1)).ok()?;
    let last = first.saturating_add(count.checked_sub(1)?);
    past_limit(failure, last, GL_MAX_COMBINED_TEXTURE_IMAGE_UNITS)
}

fn past_limit(failure: &Failure, unit: u32, limit: u32) -> Option<Diagnosis> {
    let count = failure.uint(limit).filter(|&count| unit >= count)?;
    Some(
        Diagnosis::new(format!("there is no texture unit {unit}: {} is {count}", name(limit)))
            .help("number the units from 0 for each draw; a unit is not a texture's name"),
    )
}
