use super::outputs::{fragment_shader, is_rasterised};
use super::srgb_converted_twice::is_encoded;
use crate::evidence::Rendering;
use crate::rules::prelude::*;
use crate::state::Sampled;

rule! {
    /// An sRGB texture is decoded to linear light and shown without being encoded again, so it looks too dark.
    ///
    /// The window encodes only if it was made with an sRGB colour space and, on the desktop, while
    /// `GL_FRAMEBUFFER_SRGB` is on. An experiment shows whether the shader encodes by itself. It is a warning where the
    /// program has one half of this set-up, and otherwise a note.
    ///
    /// ## Fix
    /// Ask for an sRGB window and enable `GL_FRAMEBUFFER_SRGB`, or store the texture as `GL_RGBA8`.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint grey = 0xFF808080;
    ///  texture_2d(1, 1);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_SRGB8_ALPHA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &grey);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA8, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, &grey);
    ///  use_textured();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > texture 1 shows too dark: it is GL_SRGB8_ALPHA8, so `picture` reads linear values
    "srgb-not-encoded": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let ([sampled], true) = (draw.textures(), draw.framebuffer().is_window()) else { return None };
    let format = sampled.image()?.format().filter(|format| format.is_srgb())?;
    if is_encoded(draw)? || sampled.parameter_set_at(GL_TEXTURE_SRGB_DECODE_EXT).is_some() || !is_rasterised(draw) {
        return None;
    }
    fragment_shader(draw)?;
    let (texture, is_capable) = (sampled.texture, draw.framebuffer().is_srgb(GL_COLOR_ATTACHMENT0)?);
    let switch = draw.history.set(Setting::Capability(GL_FRAMEBUFFER_SRGB));
    let (lack, help) = match is_capable {
        true => ("GL_FRAMEBUFFER_SRGB is off", "call glEnable(GL_FRAMEBUFFER_SRGB), or store the texture as GL_RGBA8"),
        false => ("the window is not sRGB", "ask for an sRGB window, or store the texture as GL_RGBA8"),
    };
    let reader = sampled.reader();
    let diagnosis = Diagnosis::new(format!(
        "{texture} shows too dark: it is {format}, so {reader} reads linear values, but {lack}"
    ))
    .note("neither GL nor the shader gamma-encodes them again")
    .related(texture.image_made_at(texture.first_face(), 0), format!("made as {format} here"))
    .related(switch, "GL_FRAMEBUFFER_SRGB was last switched here")
    .help(help);
    let is_half_set_up =
        if is_capable { switch.is_none() } else { switch.is_some() && draw.is_enabled(GL_FRAMEBUFFER_SRGB) };
    let diagnosis = diagnosis.tried(stays_linear(sampled)?);
    Some(if is_half_set_up { diagnosis } else { diagnosis.severity(Severity::Note) })
}

/// A texel four times as bright comes out about twice as bright from a shader that encodes.
fn stays_linear(sampled: &Sampled) -> Option<Trial> {
    let grey = |level| Change::texture(sampled, [level, level, level, 0xFF]);
    let brightest = |it: &Rendering| it.high[..3].iter().map(|&part| u32::from(part)).sum::<u32>();
    let mut trial = Trial::of([grey(0x80)]).unblended().untried(Untried::Dropped).at_stake(move |it| {
        let (dim, bright) = (brightest(&it.as_is), brightest(&it.changed));
        if dim > 0 && (3 * dim..=5 * dim).contains(&bright) { it.as_is.pixels } else { 0 }
    });
    trial.given.push(grey(0x20)?);
    Some(trial)
}
