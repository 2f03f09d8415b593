use super::outputs::is_unmasked;
use crate::rules::prelude::*;
use crate::state::{Encoding, is_colour_attachment};

rule! {
    /// An attachment is cleared with another kind of number than it holds, so its values are undefined.
    ///
    /// `glClear` writes floats. An integer attachment needs `glClearBufferiv` or `glClearBufferuiv`. Most drivers get
    /// zero right, so that is only a note; so is a `glClear` in a program that also calls one of those two.
    ///
    /// ## Fix
    /// Clear each attachment with the form of `glClearBuffer*` that suits its format.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint ids = texture_2d(64, 64);
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_R32I, 64, 64, 0, GL_RED_INTEGER, GL_INT, NULL);
    ///  render_target(64, 64);
    ///  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, ids, 0);
    /// -glClearBufferfv(GL_COLOR, 0, (GLfloat[]){-1, 0, 0, 0});
    /// +glClearBufferiv(GL_COLOR, 0, (GLint[]){-1, 0, 0, 0});
    /// ```
    /// > glClearBufferfv writes floats, but texture 1 at GL_COLOR_ATTACHMENT0 holds signed integers (GL_R32I)
    "clear-format-mismatch": Warning,
    OnSuccess(&[Family::Clear, Family::ClearBuffer], check),
}

/// With whether the values come out right on the usual drivers.
pub fn mismatch(success: &Success) -> Option<(Diagnosis, bool)> {
    let call = &success.call;
    let is_colour = call
        .uint(Arg::Mask)
        .map_or_else(|| call.uint(Arg::Buffer) == Some(GL_COLOR), |it| it & GL_COLOR_BUFFER_BIT != 0);
    let framebuffer = is_colour.then(|| success.framebuffer_of(call)).filter(|it| !it.is_window())?;
    let (given, numbers) = match call.func() {
        Func::ClearBufferiv | Func::ClearNamedFramebufferiv => (Encoding::Int, "signed integers"),
        Func::ClearBufferuiv | Func::ClearNamedFramebufferuiv => (Encoding::Uint, "unsigned integers"),
        _ => (Encoding::Float, "floats"),
    };
    let is_cleared = |index| call.uint(Arg::Drawbuffer).is_none_or(|only| only == index) && is_unmasked(success, index);
    let mut buffers = (0..)
        .zip(framebuffer.draw_buffers()?)
        .filter(|&(index, point)| is_colour_attachment(point) && is_cleared(index));
    let (point, format) = buffers.find_map(|(_, point)| {
        let format = framebuffer.format_at(point)?;
        (given != if format.is_integer() { format.encoding } else { Encoding::Float }).then_some((point, format))
    })?;
    let attached = framebuffer.attached(point)?;
    let channels = crate::state::channel_count(format.base)? as usize;
    let value = match call.pointer(Arg::Value) {
        Some(address) => success.uints_at(address, channels)?,
        None => success.floats::<4>(GL_COLOR_CLEAR_VALUE)?[..channels].iter().map(|it| it.to_bits()).collect(),
    };
    let is_harmless = value.iter().all(|&word| word == 0) || (given != Encoding::Float && format.is_integer());
    let diagnosis = Diagnosis::new(format!(
        "{} writes {numbers}, but {attached} holds {} ({format})",
        call.name(),
        format.contents()
    ))
    .related(attached.allocated_at, format!("made as {format} here"))
    .help("clear it with glClearBufferiv, glClearBufferuiv or glClearBufferfv, as its format needs");
    Some((diagnosis, is_harmless))
}

fn check(success: &Success) -> Option<Diagnosis> {
    let (diagnosis, is_harmless) = mismatch(success)?;
    let diagnosis = diagnosis.note("the values that it gets are undefined");
    let other_clear =
        || success.history.last_of(&[Family::ClearBuffer, Family::ClearTexImage, Family::ClearTexSubImage]);
    Some(match success.call.family() {
        _ if is_harmless => diagnosis.severity(Severity::Note),
        Family::Clear if other_clear().is_some() => diagnosis.severity(Severity::Note),
        // The right clear may follow, which the second frame shows.
        Family::Clear if success.history.frame == 1 => return None,
        _ => diagnosis,
    })
}
