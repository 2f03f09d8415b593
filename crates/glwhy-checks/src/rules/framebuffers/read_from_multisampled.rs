use crate::rules::prelude::*;

rule! {
    /// Pixels are read or copied straight from a multisampled framebuffer object.
    ///
    /// It holds several samples for each pixel. They must first be resolved into one.
    ///
    /// ## Fix
    /// Blit it into a framebuffer of the same size that is not multisampled, and read from that.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint pixel, colour, plain = render_target(64, 64), smooth = render_target(64, 64);
    ///  glCreateRenderbuffers(1, &colour);
    ///  glNamedRenderbufferStorageMultisample(colour, 4, GL_RGBA8, 64, 64);
    ///  glNamedFramebufferRenderbuffer(smooth, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
    /// +glBlitNamedFramebuffer(smooth, plain, 0, 0, 64, 64, 0, 0, 64, 64, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    /// +glBindFramebuffer(GL_READ_FRAMEBUFFER, plain);
    ///  glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, &pixel);
    /// ```
    /// > glReadPixels cannot read framebuffer 2, which is multisampled with 4 samples
    "read-from-multisampled": Error,
    OnFailure(READS, &[GL_INVALID_OPERATION, GL_INVALID_FRAMEBUFFER_OPERATION], check),
}

pub(super) const READS: &[Family] =
    &[Family::ReadPixels, Family::CopyTexImage, Family::CopyTexSubImage, Family::CopyPixels];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let framebuffer = Some(failure.read_framebuffer()).filter(|it| !it.is_window())?;
    let (samples, first) = (framebuffer.samples().filter(|&it| it > 0)?, framebuffer.all_attached().into_iter().next());
    let function = failure.call.name();
    Some(
        Diagnosis::new(format!("{function} cannot read {framebuffer}, which is multisampled with {samples} samples"))
            .related(first.and_then(|attached| attached.allocated_at), "allocated with samples here")
            .related(failure.history.set(Setting::ReadFramebuffer), "bound for reading here")
            .help("resolve it with glBlitFramebuffer, then bind the result to GL_READ_FRAMEBUFFER"),
    )
}
