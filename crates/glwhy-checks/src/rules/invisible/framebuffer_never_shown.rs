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
    ///
    /// ```diff core33
    ///  use_plain();
    ///  triangle();
    ///  GLint scene;
    ///  render_target(SIZE, SIZE);
    ///  glGetIntegerv(GL_DRAW_FRAMEBUFFER_BINDING, &scene);
    ///  EACH_FRAME {
    ///      glBindFramebuffer(GL_FRAMEBUFFER, scene);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    /// -    glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    /// +    glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    ///      glBlitFramebuffer(0, 0, SIZE, SIZE, 0, 0, SIZE, SIZE, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    ///  }
    /// ```
    /// > the blit copies from the window into framebuffer 1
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

/// The same, where a blit of the frame went from the window into the framebuffer.
pub fn of_reversed_blit(view: &View, framebuffer: u32, drawn: &Past, blit: &Past) -> Diagnosis {
    let title = view.title(ObjectKind::Framebuffer, framebuffer);
    Diagnosis::new(format!("the blit copies from the window into {title}, and nothing copies the picture back"))
        .at(blit)
        .related(Some(drawn), format!("the picture is drawn into {title} here"))
        .note("no draw or blit of the frame has the window as its target")
        .label("reads the window")
        .help(format!("bind {title} to GL_READ_FRAMEBUFFER and 0 to GL_DRAW_FRAMEBUFFER"))
}
