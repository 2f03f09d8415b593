use super::samplers::judge;
use crate::rules::prelude::*;
use crate::state::{Encoding, GlslType, Number, Reading, Sampled};

rule! {
    /// A sampler reads another kind of number than its texture holds, so what it reads is undefined.
    ///
    /// Formats that end in `UI` need a `usampler`, those that end in `I` an `isampler`, and all others, `GL_R8`
    /// among them, a plain `sampler`. Nothing is converted.
    ///
    /// ## Fix
    /// Change the sampler's type, or the texture's internal format.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLubyte tile = 255;
    ///  texture_2d(1, 1);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_R8UI, 1, 1, 0, GL_RED_INTEGER, GL_UNSIGNED_BYTE, &tile);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_R8, 1, 1, 0, GL_RED, GL_UNSIGNED_BYTE, &tile);
    ///  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST);
    ///  glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MAG_FILTER, GL_NEAREST);
    ///  use_textured();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `picture` is a sampler2D, but texture 1 holds unsigned integers (GL_R8UI), which need a usampler2D
    "sampler-format-mismatch": Error,
    OnDraw(|draw| judge(draw, Reading::Likely, check)),
    OnDispatch(|draw| judge(draw, Reading::Likely, check)),
}

fn check(_: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let (kind, texture) = (sampled.uniform.as_ref()?.glsl_type, sampled.texture);
    let format = sampled.image().filter(|image| !image.is_empty())?.format()?;
    let (number, held) = match format.encoding {
        _ if sampled.reads_stencil(format) => (Number::Uint, "stencil values"),
        Encoding::Int => (Number::Int, format.contents()),
        Encoding::Uint => (Number::Uint, format.contents()),
        _ => (Number::Float, format.contents()),
    };
    if number == kind.number || kind.to_string().ends_with("Shadow") {
        return None;
    }
    let (reader, needed) = (sampled.reader(), GlslType { number, ..kind });
    Some(
        Diagnosis::new(format!(
            "{reader} is {}, but {texture} holds {held} ({format}), which need {}",
            with_article(kind),
            with_article(needed)
        ))
        .note("what the sampler reads is undefined")
        .related(texture.image_made_at(texture.first_face(), 0), format!("made as {format} here"))
        .related(sampled.bound_at(), format!("bound to unit {} here", sampled.unit))
        .help(format!("declare {reader} as {needed}, or change the texture's internal format")),
    )
}
