use super::blit::Corners;
use crate::rules::prelude::*;

rule! {
    /// `glReadPixels` reads a rectangle that lies outside the framebuffer, so the values are undefined.
    ///
    /// Most drivers leave that part of the memory as it was. Often another framebuffer is bound for reading than was
    /// meant. A single pixel, as for the mouse, or a rectangle that only sticks out a little, is a note.
    ///
    /// ## Fix
    /// Bind the right framebuffer to `GL_READ_FRAMEBUFFER`, and read no more than its size.
    ///
    /// ## Example
    /// ```diff core33
    ///  static GLuint pixels[128 * 128];
    ///  GLuint poster = render_target(128, 128);
    ///  glBindFramebuffer(GL_FRAMEBUFFER, 0);
    /// -glBindFramebuffer(GL_DRAW_FRAMEBUFFER, poster);
    /// +glBindFramebuffer(GL_READ_FRAMEBUFFER, poster);
    ///  glReadPixels(0, 0, 128, 128, GL_RGBA, GL_UNSIGNED_BYTE, pixels);
    /// ```
    /// > glReadPixels reads from (0, 0) to (128, 128), but the window's framebuffer is only 64 x 64
    "read-outside-framebuffer": Warning,
    OnSuccess(&[Family::ReadPixels], check),
}

fn check(success: &Success) -> Option<Diagnosis> {
    let call = &success.call;
    let (x, y, width, height) = (call.int(Arg::X)?, call.int(Arg::Y)?, call.int(Arg::Width)?, call.int(Arg::Height)?);
    let framebuffer = success.read_framebuffer();
    let size = framebuffer.size().filter(|size| !size.contains(&0))?.map(i64::from);
    let within = |start: i64, length: i64, room: i64| ((start + length).min(room) - start.max(0)).max(0);
    let (inside, all) = (within(x, width, size[0]) * within(y, height, size[1]), width * height);
    if inside == all {
        return None;
    }
    let drawn = Some(success.draw_framebuffer()).filter(|drawn| drawn.name != framebuffer.name);
    let corners = Corners([x, y, x + width, y + height]);
    let diagnosis = Diagnosis::new(format!(
        "{} reads from {corners}, but {framebuffer} is only {} x {}",
        call.name(),
        size[0],
        size[1]
    ))
    .note("the values of the pixels outside it are undefined")
    .note_if(drawn.map(|drawn| format!("{drawn} is bound only for drawing")))
    .related(success.history.set(Setting::ReadFramebuffer), "bound for reading here")
    .help("bind the framebuffer that is meant to GL_READ_FRAMEBUFFER, and keep within its size");
    let is_minor = width.min(height) <= 16 || inside > all / 4 * 3;
    Some(if is_minor { diagnosis.severity(Severity::Note) } else { diagnosis })
}
