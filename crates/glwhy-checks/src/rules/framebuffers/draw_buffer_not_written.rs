use super::outputs::{is_rasterised, live_draw_buffers, outputs};
use crate::rules::prelude::*;

rule! {
    /// A draw buffer is on, but the fragment shader has no output for it, so it gets undefined values.
    ///
    /// Some drivers leave the attachment as it was. Others write zeros, or a copy of another output, wherever the draw
    /// covers it.
    ///
    /// ## Fix
    /// Write the output in every shader that draws into this framebuffer, or take the attachment out for this draw with
    /// `glDrawBuffers` or `glColorMaski`.
    ///
    /// ## Example
    /// ```diff core33
    ///  render_target(64, 64);
    ///  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, texture_2d(64, 64), 0);
    ///  glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    /// +glColorMaski(1, GL_FALSE, GL_FALSE, GL_FALSE, GL_FALSE);
    ///  use_plain();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > texture 2 at GL_COLOR_ATTACHMENT1 gets undefined values: it is draw buffer 1
    "draw-buffer-not-written": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let chosen = draw.framebuffer().draw_buffers_set_at()?;
    let live = Some(live_draw_buffers(draw)).filter(|live| live.iter().any(|it| it.0 > 0) && is_rasterised(draw))?;
    let outputs = outputs(draw)?;
    let is_written = |index| outputs.iter().any(|it| it.location == index && it.is_written);
    let mut unwritten = live.into_iter().filter(|&(index, _)| !is_written(index));
    let (index, attached) = unwritten.find_map(|(index, point)| Some((index, draw.framebuffer().attached(point)?)))?;
    let written =
        outputs.iter().filter(|it| it.is_written).map(|it| format!("`{}` at location {}", it.name, it.location));
    let written = Some(listed(written, "and")).filter(|text| !text.is_empty());
    Some(
        Diagnosis::new(format!(
            "{attached} gets undefined values: it is draw buffer {index}, and the shader writes no output there"
        ))
        .note_if(written.map(|written| format!("the fragment shader writes {written}")))
        .related(chosen, "the draw buffers were chosen here")
        .help(format!("write an output at location {index}, or turn that buffer off for this draw"))
        .certain(),
    )
}
