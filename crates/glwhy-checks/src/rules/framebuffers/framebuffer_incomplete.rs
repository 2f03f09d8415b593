use super::incomplete::{CHECK, ERROR, Incomplete, blame, refused, tried};
use crate::rules::prelude::*;
use crate::state::is_colour_attachment;

rule! {
    /// A framebuffer cannot be used as it is put together, though each attachment is sound.
    ///
    /// Most drivers cannot take depth and stencil from two separate images. Before OpenGL 4.1 the draw and read
    /// buffers must name attachments that exist. A context that is current without a surface has no window to draw
    /// into. Where the driver refuses for a reason of its own, the finding lists the attachments.
    ///
    /// ## Fix
    /// Use one `GL_DEPTH24_STENCIL8` image for depth and stencil. For a framebuffer with only depth, call
    /// `glDrawBuffer(GL_NONE)` and `glReadBuffer(GL_NONE)`.
    ///
    /// ## Example
    /// ```diff es30
    ///  GLuint buffers[2];
    ///  render_target(64, 64);
    ///  glGenRenderbuffers(2, buffers);
    ///  for (int i = 0; i < 2; i++) {
    ///      glBindRenderbuffer(GL_RENDERBUFFER, buffers[i]);
    ///      glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, 64, 64);
    ///  }
    ///  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, buffers[0]);
    /// -glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, buffers[1]);
    /// +glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, buffers[0]);
    ///  glClear(GL_COLOR_BUFFER_BIT);
    /// ```
    /// > depth and stencil are two separate images, renderbuffer 1 and renderbuffer 2
    ///
    /// ```diff core33
    /// -eglMakeCurrent(display, EGL_NO_SURFACE, EGL_NO_SURFACE, context);
    ///  glClear(GL_COLOR_BUFFER_BIT);
    /// ```
    /// > framebuffer 0 does not exist: the context is current without a window or surface
    "framebuffer-incomplete": Error,
    OnFailure(&[], ERROR, |failure| refused(failure, cause)),
    OnSuccess(CHECK, |success| tried(success, |it| other(it).filter(|_| !it.framebuffer.is_window()))),
}

fn cause(it: &Incomplete) -> Option<Diagnosis> {
    if it.status == GL_FRAMEBUFFER_UNDEFINED {
        let message = "framebuffer 0 does not exist: the context is current without a window or surface";
        return Some(Diagnosis::new(message).help("bind a framebuffer object, or make a surface current"));
    }
    other(it).or_else(|| Some(unexplained(it)))
}

/// The causes that have no rule of their own.
fn other(it: &Incomplete) -> Option<Diagnosis> {
    match it.status {
        GL_FRAMEBUFFER_INCOMPLETE_DRAW_BUFFER => unattached(it, "draw", it.framebuffer.draw_buffers()?),
        GL_FRAMEBUFFER_INCOMPLETE_READ_BUFFER => unattached(it, "read", vec![it.framebuffer.read_buffer()?]),
        GL_FRAMEBUFFER_UNSUPPORTED => separate_depth_and_stencil(it).or_else(|| Some(unexplained(it))),
        _ => None,
    }
}

fn unattached(it: &Incomplete, role: &str, buffers: Vec<u32>) -> Option<Diagnosis> {
    let is_bare = |&point: &u32| is_colour_attachment(point) && it.framebuffer.attachment(point).is_none();
    let point = name(buffers.into_iter().find(is_bare)?);
    Some(
        it.because(format!("its {role} buffer is {point}, where nothing is attached"))
            .help("attach an image there; with only depth, call glDrawBuffer(GL_NONE) and glReadBuffer(GL_NONE)"),
    )
}

fn separate_depth_and_stencil(it: &Incomplete) -> Option<Diagnosis> {
    let (depth, stencil) =
        (it.framebuffer.attached(GL_DEPTH_ATTACHMENT)?, it.framebuffer.attached(GL_STENCIL_ATTACHMENT)?);
    let reason = format!("depth and stencil are two separate images, {} and {}", depth.title, stencil.title);
    let diagnosis = it.because(reason).help("attach one GL_DEPTH24_STENCIL8 image to GL_DEPTH_STENCIL_ATTACHMENT");
    (depth.title != stencil.title).then(|| blame(blame(diagnosis, &stencil), &depth))
}

fn unexplained(it: &Incomplete) -> Diagnosis {
    let diagnosis = it
        .because("the driver does not accept its attachments")
        .help("try common formats, such as GL_RGBA8 with GL_DEPTH24_STENCIL8");
    let all = it.framebuffer.all_attached();
    all.iter().fold(diagnosis, |diagnosis, each| blame(diagnosis.note(format!("{each} is {}", each.image)), each))
}
