use super::outputs::is_rasterised;
use crate::rules::prelude::*;
use crate::rules::textures::samplers::previous_draw;
use glwhy_glsl::ShaderStage;

rule! {
    /// The depth test is on, but the framebuffer has no depth buffer, so later triangles cover nearer ones.
    ///
    /// With no depth buffer every fragment passes. A window has one only if it was asked for, and a framebuffer object
    /// only if one is attached. A lone quad and flat geometry are not reported.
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
    ///  glEnable(GL_DEPTH_TEST);
    ///  glClear(GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > GL_DEPTH_TEST is enabled, but framebuffer 1 has no depth buffer, so every fragment passes
    "depth-test-without-depth-buffer": Warning,
    OnDraw(check),
}

/// The vertices of a quad.
const QUAD: i64 = 6;

fn check(draw: &Draw) -> Option<Diagnosis> {
    let (history, framebuffer) = (draw.history, draw.framebuffer());
    let switch = history.set(Setting::Capability(GL_DEPTH_TEST))?;
    if !draw.is_enabled(GL_DEPTH_TEST) || framebuffer.depth_bits()? != 0 || draw.uint(GL_DEPTH_FUNC)? == GL_ALWAYS {
        return None;
    }
    // The test is often left on from another pass. It is meant for this one if depth is cleared here too.
    let (cleared, bound) = (
        framebuffer.history().and_then(|it| it.part(Part::Cleared(GL_DEPTH_BUFFER_BIT))),
        history.set(Setting::DrawFramebuffer),
    );
    let is_meant = cleared.is_some()
        || (framebuffer.is_window()
            && history.last(Family::GenFramebuffers).or(history.last(Family::CreateFramebuffers)).is_none());
    let follows_another = previous_draw(draw).is_some_and(|it| {
        it.frame == history.frame && [cleared, bound].into_iter().flatten().all(|start| it.is_after(start))
    });
    let may_overlap = follows_another
        || draw.call.int(Arg::Count).is_none_or(|count| count > QUAD)
        || draw.call.int(Arg::Instancecount) > Some(1);
    let has_attachments = framebuffer.is_window() || !framebuffer.attachments().is_empty();
    // Layers that are blended, such as lights, are meant to pass.
    let may_overlap = may_overlap && !(draw.is_enabled(GL_BLEND) && draw.uint(GL_BLEND_DST_RGB) == Some(GL_ONE));
    if !is_meant || !may_overlap || !has_attachments || !is_rasterised(draw) || is_flat(draw) {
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
        .help(match framebuffer.is_window() {
            true => "ask for depth bits when the window is made, as with EGL_DEPTH_SIZE or SDL_GL_DEPTH_SIZE",
            false => "attach a GL_DEPTH_COMPONENT24 renderbuffer to GL_DEPTH_ATTACHMENT",
        }),
    )
}

/// Whether the vertex shader sets the position to `vec4(..., z, w)` with two literal numbers.
fn is_flat(draw: &Draw) -> bool {
    let Some(shader) = draw.program().and_then(|program| program.shader(ShaderStage::Vertex)) else { return false };
    let scan = shader.source.scan();
    let mut statements = scan
        .tokens
        .split(|token| matches!(token.text, ";" | "{"))
        .filter(|it| it.iter().any(|token| token.text == "gl_Position"));
    statements.all(|statement| {
        let is_number = |token: &glwhy_glsl::Token| token.kind == glwhy_glsl::TokenKind::Number;
        matches!(statement, [_, _, start, .., z, _, w, _] if start.text == "vec4" && is_number(z) && is_number(w))
    })
}
