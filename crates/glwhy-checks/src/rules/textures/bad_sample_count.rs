use super::arguments::target_of;
use crate::rules::prelude::*;
use crate::state::Format;

rule! {
    /// Multisample storage is asked for with a number of samples that the driver does not have.
    ///
    /// The limit differs between drivers, and may be lower for textures, integer formats and depth. The storage is not
    /// made, so a framebuffer that uses it is incomplete.
    ///
    /// ## Fix
    /// Ask `glGetIntegerv` for the limit that the finding names, and take no more than that.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint renderbuffer;
    ///  glGenRenderbuffers(1, &renderbuffer);
    ///  glBindRenderbuffer(GL_RENDERBUFFER, renderbuffer);
    /// -glRenderbufferStorageMultisample(GL_RENDERBUFFER, 128, GL_RGBA8, 64, 64);
    /// +glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_RGBA8, 64, 64);
    /// ```
    /// > 128 samples are asked for, but GL_MAX_SAMPLES is
    "bad-sample-count": Error,
    OnFailure(FAMILIES, &[GL_INVALID_VALUE, GL_INVALID_OPERATION], check),
}

const FAMILIES: &[Family] = &[Family::RenderbufferStorage, Family::TexImageMultisample, Family::TexStorageMultisample];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let (samples, format) =
        (u32::try_from(call.int(Arg::Samples)?).ok()?, Format::of(call.uint(Arg::InternalFormat)?)?);
    let is_texture = call.family() != Family::RenderbufferStorage;
    if samples == 0 {
        let message = "`samples` is 0, but a multisample texture has at least 1";
        return is_texture.then(|| Diagnosis::new(message).help("use GL_TEXTURE_2D when multisampling is off"));
    }
    let own_limit = match is_texture {
        _ if format.is_integer() => GL_MAX_INTEGER_SAMPLES,
        true if format.is_colour() => GL_MAX_COLOR_TEXTURE_SAMPLES,
        true => GL_MAX_DEPTH_TEXTURE_SAMPLES,
        false => GL_MAX_SAMPLES,
    };
    let target = if is_texture { target_of(failure)? } else { GL_RENDERBUFFER };
    let general = [GL_MAX_SAMPLES, own_limit].map(|limit| (name(limit).to_string(), failure.uint(limit)));
    let of_format = failure.ask(Func::GetInternalformativ, &[target, format.value, GL_SAMPLES]).map(|it| it.uint());
    let mut limits = general.into_iter().chain([(format!("the most for {format}"), of_format)]);
    let (limit, most) = limits.find_map(|(limit, most)| Some((limit, most.filter(|&most| samples > most)?)))?;
    Some(
        Diagnosis::new(format!("{samples} samples are asked for, but {limit} is {most}"))
            .help("ask the driver for its limit, and take no more than that"),
    )
}
