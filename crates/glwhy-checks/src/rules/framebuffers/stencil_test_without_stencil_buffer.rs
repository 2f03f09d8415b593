use super::outputs::is_rasterised;
use crate::rules::prelude::*;

rule! {
    /// A draw relies on the stencil test, but the framebuffer has no stencil buffer, so nothing is masked.
    ///
    /// With no stencil buffer every fragment passes. Most window libraries give none unless asked, and a depth-only
    /// format such as `GL_DEPTH_COMPONENT24` has none.
    ///
    /// ## Fix
    /// Ask for 8 stencil bits when the window is made, or attach a `GL_DEPTH24_STENCIL8` renderbuffer to
    /// `GL_DEPTH_STENCIL_ATTACHMENT`.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint both, scene = render_target(64, 64);
    ///  glCreateRenderbuffers(1, &both);
    ///  glNamedRenderbufferStorage(both, GL_DEPTH24_STENCIL8, 64, 64);
    /// -glNamedFramebufferRenderbuffer(scene, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, both);
    /// +glNamedFramebufferRenderbuffer(scene, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, both);
    ///  glClear(GL_STENCIL_BUFFER_BIT);
    ///  glEnable(GL_STENCIL_TEST);
    ///  glStencilFunc(GL_NOTEQUAL, 1, 0xFF);
    ///  use_plain();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > GL_STENCIL_TEST is enabled with GL_NOTEQUAL, but framebuffer 1 has no stencil buffer, so every fragment passes
    "stencil-test-without-stencil-buffer": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let (history, framebuffer) = (draw.history, draw.framebuffer());
    let switch = history.set(Setting::Capability(GL_STENCIL_TEST)).filter(|_| draw.is_enabled(GL_STENCIL_TEST))?;
    let test = draw.uint(GL_STENCIL_FUNC).filter(|&test| test != GL_ALWAYS && framebuffer.stencil_bits() == Some(0))?;
    // The test may be left on from a pass into another framebuffer.
    let chosen = history.last_of(&[Family::StencilFunc, Family::StencilFuncSeparate])?;
    let cleared = framebuffer.history().and_then(|it| it.part(Part::Cleared(GL_STENCIL_BUFFER_BIT)));
    let is_set_here =
        history.set(Setting::DrawFramebuffer).is_none_or(|bound| chosen.is_after(bound) || switch.is_after(bound));
    if !(is_set_here || cleared.is_some()) || !is_rasterised(draw) {
        return None;
    }
    let depth = framebuffer.attached(GL_DEPTH_ATTACHMENT);
    let test = name(test);
    Some(
        Diagnosis::new(format!(
            "GL_STENCIL_TEST is enabled with {test}, but {framebuffer} has no stencil buffer, so every fragment passes"
        ))
        .note_if(
            depth.as_ref().map(|depth| format!("{depth} is {}, and nothing is at GL_STENCIL_ATTACHMENT", depth.image)),
        )
        .related(switch, "the stencil test is enabled here")
        .related(depth.as_ref().and_then(|it| it.attached_at), "attached for depth alone here")
        .related(depth.as_ref().and_then(|it| it.allocated_at), "allocated here")
        .about(Subject::Topic("stencil buffer", framebuffer.name.into()))
        .tried(Trial::shows().untried(Untried::Warning))
        .help(match framebuffer.is_window() {
            true => "ask for stencil bits when the window is made, as with EGL_STENCIL_SIZE or SDL_GL_STENCIL_SIZE",
            false => "attach a GL_DEPTH24_STENCIL8 renderbuffer to GL_DEPTH_STENCIL_ATTACHMENT",
        }),
    )
}
