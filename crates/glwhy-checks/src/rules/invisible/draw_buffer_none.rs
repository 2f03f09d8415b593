use super::prelude::*;

rule! {
    /// The window is blank, because its draw buffer is `GL_NONE`.
    ///
    /// `glDrawBuffer` acts on the framebuffer that is bound. A call that was meant for a depth-only framebuffer turns off the
    /// window's colour if it comes before the bind.
    ///
    /// ## Fix
    /// Bind the depth-only framebuffer first, or use `glNamedFramebufferDrawBuffer`.
    ///
    /// ## Example
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    /// -glDrawBuffer(GL_NONE);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the draw buffer of the window's framebuffer is GL_NONE, so the colour of this draw goes nowhere
    "draw-buffer-none": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|&it| it == Obstacle::DrawBuffer)?;
    let target = probed.framebuffer();
    let setters = [Family::DrawBuffer, Family::DrawBuffers];
    let set = setters.iter().filter_map(|&family| target.history()?.last(family)).max_by_key(|past| past.order);
    let buffer = if target.is_window() { "GL_BACK" } else { "GL_COLOR_ATTACHMENT0" };
    Diagnosis::new(format!("the draw buffer of {target} is GL_NONE, so the colour of this draw goes nowhere"))
        .related(set.or(probed.history.last_of(&setters)), "draw buffer set here")
        .label("0 pixels")
        .help(format!("set the draw buffer back to {buffer}; glDrawBuffer acts on whichever framebuffer is bound"))
        .on(Grounds::State)
}
