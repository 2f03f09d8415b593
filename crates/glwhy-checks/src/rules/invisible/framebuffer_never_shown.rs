use super::prelude::*;

rule! {
    /// The window is blank, because the frame is drawn into a framebuffer object that nothing shows or reads.
    ///
    /// A framebuffer stays bound after it is built. What is drawn into it reaches the window only through a blit, or a draw that
    /// samples its texture.
    ///
    /// ## Fix
    /// Call `glBindFramebuffer(GL_FRAMEBUFFER, 0)` before drawing to the window.
    ///
    /// ## Example
    /// ```diff es20
    ///  use_plain();
    ///  triangle();
    ///  render_target(SIZE, SIZE);
    /// +glBindFramebuffer(GL_FRAMEBUFFER, 0);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > every draw goes into framebuffer 1, which is never shown or read
    "framebuffer-never-shown": Warning,
}

/// `drawn` changed pixels of the framebuffer, which `bound` had bound.
pub fn diagnosis(view: &View, framebuffer: u32, drawn: &Past, bound: Option<&Past>) -> Diagnosis {
    let title = view.title(ObjectKind::Framebuffer, framebuffer);
    let is_bound = view.draw_framebuffer().name == framebuffer;
    Diagnosis::new(format!("every draw goes into {title}, which is never shown or read"))
        .at(drawn)
        .note_if(is_bound.then(|| format!("{title} is still bound when the buffers are swapped")))
        .note("no draw or blit of the frame has the window as its target")
        .related(bound, "framebuffer bound here")
        .label(format!("draws into {title}"))
        .help("call glBindFramebuffer(GL_FRAMEBUFFER, 0) before drawing, or blit or draw the result to the window")
}
