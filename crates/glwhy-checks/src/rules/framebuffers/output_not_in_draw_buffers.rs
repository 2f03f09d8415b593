use super::outputs::{is_rasterised, outputs, quote};
use crate::rules::prelude::*;

rule! {
    /// A fragment shader writes an output for an attachment that is not among the draw buffers.
    ///
    /// Attaching an image does not make GL draw into it. A new framebuffer draws only into `GL_COLOR_ATTACHMENT0`, and
    /// the other outputs are thrown away. The list belongs to the framebuffer that is bound when it is given.
    ///
    /// ## Fix
    /// With the framebuffer bound, call `glDrawBuffers` once with all its colour attachments.
    ///
    /// ## Example
    /// ```diff core33
    ///  render_target(64, 64);
    ///  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, texture_2d(64, 64), 0);
    /// +glDrawBuffers(2, (GLenum[]){GL_COLOR_ATTACHMENT0, GL_COLOR_ATTACHMENT1});
    ///  use(VERTEX, "#version 330 core\n layout(location = 0) out vec4 albedo; layout(location = 1) out vec4 glow;"
    ///              "void main() { albedo = vec4(0.5); glow = vec4(1); }");
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > the output `glow` is thrown away: GL_COLOR_ATTACHMENT1 is not among the draw buffers of framebuffer 1
    "output-not-in-draw-buffers": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    let framebuffer = Some(draw.framebuffer()).filter(|it| !it.is_window() && draw.history.is_complete)?;
    let history = framebuffer.history()?;
    let has_several =
        history.parts.keys().any(|part| matches!(part, Part::Attachment(GL_COLOR_ATTACHMENT1..=GL_COLOR_ATTACHMENT31)));
    let buffers = has_several.then(|| framebuffer.draw_buffers()).flatten().filter(|_| is_rasterised(draw))?;
    let is_dropped = |location: u32| {
        let point = GL_COLOR_ATTACHMENT0 + location;
        buffers.get(location as usize) == Some(&GL_NONE)
            && !buffers.contains(&point)
            && framebuffer.attachment(point).is_some()
    };
    (1..buffers.len() as u32).find(|&location| is_dropped(location))?;
    let output = outputs(draw)?.into_iter().find(|it| it.is_written && it.location > 0 && is_dropped(it.location))?;
    let attached = framebuffer.attached(GL_COLOR_ATTACHMENT0 + output.location)?;
    let (point, chosen) = (name(attached.attachment.point), framebuffer.draw_buffers_set_at());
    let message =
        format!("the output `{}` is thrown away: {point} is not among the draw buffers of {framebuffer}", output.name);
    let diagnosis = quote(Diagnosis::new(message), draw, &output)
        .note_if(
            chosen
                .is_none()
                .then_some("glDrawBuffers was never called for it, so it draws only into GL_COLOR_ATTACHMENT0"),
        )
        .related(attached.attached_at, format!("{} is attached here", attached.title))
        .related(chosen, "the draw buffers were chosen here")
        .help("with this framebuffer bound, call glDrawBuffers with all its colour attachments");
    // A list that is chosen pass by pass leaves outputs out on purpose.
    let is_per_pass = chosen.is_some_and(|chosen| chosen.frame == draw.history.frame);
    Some(match chosen {
        Some(_) if is_per_pass || history.last(Family::DrawBuffer).is_some() => diagnosis.severity(Severity::Note),
        Some(chosen) if chosen.call().int(Arg::N) > Some(output.location.into()) => diagnosis.severity(Severity::Note),
        _ => diagnosis
            .about(Subject::Setup(ObjectKind::Framebuffer, framebuffer.name))
            .about(Subject::Call(Family::DrawBuffers))
            .certain()
            .provisional(),
    })
}
