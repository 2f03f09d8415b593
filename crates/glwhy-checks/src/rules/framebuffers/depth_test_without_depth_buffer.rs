use super::outputs::is_rasterised;
use crate::rules::prelude::*;

rule! {
    /// The depth test is on, but the framebuffer has no depth buffer, so later triangles cover nearer ones.
    ///
    /// With no depth buffer every fragment passes. A window has one only if it was asked for, and a framebuffer object
    /// only if one is attached. It is reported where a depth buffer would hide some of a draw.
    ///
    /// ## Fix
    /// Ask for depth bits when the window is made, or attach a `GL_DEPTH_COMPONENT24` renderbuffer.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint depth, scene = render_target(64, 64);
    /// +glCreateRenderbuffers(1, &depth);
    /// +glNamedRenderbufferStorage(depth, GL_DEPTH_COMPONENT24, 64, 64);
    /// +glNamedFramebufferRenderbuffer(scene, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    ///  use("#version 330 core\n in vec4 position; void main() { gl_Position = position; }", FRAGMENT);
    ///  triangle();
    ///  glBufferData(GL_ARRAY_BUFFER, 72, (float[]){-1, -1, 0, 1, -1, 0, 0, 1, 0, -1, -1, 0.5, 1, -1, 0.5, 0, 0, 0.5}, GL_STATIC_DRAW);
    ///  glVertexAttribPointer(0, 3, GL_FLOAT, GL_FALSE, 0, NULL);
    ///  glEnable(GL_DEPTH_TEST);
    ///  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  glDrawArrays(GL_TRIANGLES, 3, 3);
    /// ```
    /// > GL_DEPTH_TEST is enabled, but framebuffer 1 has no depth buffer, so every fragment passes
    "depth-test-without-depth-buffer": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let (history, framebuffer) = (draw.history, draw.framebuffer());
    let switch = history.set(Setting::Capability(GL_DEPTH_TEST))?;
    if !draw.is_enabled(GL_DEPTH_TEST) || framebuffer.depth_bits()? != 0 || draw.uint(GL_DEPTH_FUNC)? == GL_ALWAYS {
        return None;
    }
    // The test is often left on from another pass. It is meant for this one if depth is cleared here too.
    let cleared = framebuffer.history().and_then(|it| it.part(Part::Cleared(GL_DEPTH_BUFFER_BIT)));
    let is_meant = cleared.is_some()
        || (framebuffer.is_window()
            && history.last(Family::GenFramebuffers).or(history.last(Family::CreateFramebuffers)).is_none());
    let has_attachments = framebuffer.is_window() || !framebuffer.attachments().is_empty();
    // Layers that are blended, such as lights, are meant to pass.
    let is_added = draw.is_enabled(GL_BLEND) && draw.uint(GL_BLEND_DST_RGB) == Some(GL_ONE);
    if !is_meant || is_added || !has_attachments || !is_rasterised(draw) {
        return None;
    }
    Some(
        Diagnosis::new(format!(
            "GL_DEPTH_TEST is enabled, but {framebuffer} has no depth buffer, so every fragment passes"
        ))
        .related(switch, "the depth test is enabled here")
        .related(cleared, "this clears depth, of which there is none")
        .about(Subject::Topic("depth buffer", framebuffer.name.into()))
        .about(Subject::Setup(ObjectKind::Framebuffer, framebuffer.name))
        .tried(Trial::of_depth_test(true).untried(Untried::Dropped))
        .help(match framebuffer.is_window() {
            true => "ask for depth bits when the window is made, as with EGL_DEPTH_SIZE or SDL_GL_DEPTH_SIZE",
            false => "attach a GL_DEPTH_COMPONENT24 renderbuffer to GL_DEPTH_ATTACHMENT",
        }),
    )
}
