use crate::rules::prelude::*;

rule! {
    /// A call that sets up a framebuffer object or a renderbuffer finds none bound.
    ///
    /// These calls act on what is bound to their target. With framebuffer 0 bound that is the window, whose buffers
    /// the window system owns. `glGenFramebuffers` and `glCreateFramebuffers` do not bind.
    ///
    /// ## Fix
    /// Call `glBindFramebuffer` or `glBindRenderbuffer` first, with the same target.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint framebuffer, texture = texture_2d(64, 64);
    ///  glGenFramebuffers(1, &framebuffer);
    /// +glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    ///  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    /// ```
    /// > no framebuffer object is bound, and glFramebufferTexture2D cannot change the window's default framebuffer
    ///
    /// ```diff core33
    ///  GLuint depth;
    ///  glGenRenderbuffers(1, &depth);
    /// +glBindRenderbuffer(GL_RENDERBUFFER, depth);
    ///  glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, 64, 64);
    /// ```
    /// > glRenderbufferStorage finds no renderbuffer bound
    "no-framebuffer-bound": Error,
    OnFailure(ATTACHING, &[GL_INVALID_OPERATION], framebuffer),
    OnFailure(&[Family::RenderbufferStorage, Family::GetRenderbufferParameter], &[GL_INVALID_OPERATION], renderbuffer),
}

const ATTACHING: &[Family] =
    &[Family::FramebufferTexture, Family::FramebufferRenderbuffer, Family::FramebufferParameter];

fn framebuffer(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    if !failure.framebuffer_of(call).is_window() {
        return None;
    }
    let target = call.uint(Arg::Target);
    let state = if target.is_some() { "no framebuffer object is bound" } else { "`framebuffer` is 0" };
    let setting = if target == Some(GL_READ_FRAMEBUFFER) { Setting::ReadFramebuffer } else { Setting::DrawFramebuffer };
    let made = failure.history.last_of(&[Family::GenFramebuffers, Family::CreateFramebuffers]);
    let unbound = failure.history.set(setting).filter(|bind| made.is_none_or(|made| bind.is_after(made)));
    let diagnosis =
        Diagnosis::new(format!("{state}, and {} cannot change the window's default framebuffer", call.name()))
            .related(unbound, "the last binding")
            .related(made.filter(|_| unbound.is_none()), "a framebuffer is made here, which does not bind it")
            .about(Subject::Call(Family::BindFramebuffer))
            .help("call glBindFramebuffer with your framebuffer first");
    let diagnosis = failure.why_none_is_bound(ObjectKind::Framebuffer, unbound.filter(|_| target.is_some()), diagnosis);
    // What was to be attached is now never drawn into.
    Some(call.objects().fold(diagnosis, |it, (_, kind, name)| it.about(Subject::Setup(kind, name))))
}

fn renderbuffer(failure: &Failure) -> Option<Diagnosis> {
    failure.call.uint(Arg::Target).and(failure.uint(GL_RENDERBUFFER_BINDING)).filter(|&bound| bound == 0)?;
    let diagnosis = Diagnosis::new(format!("{} finds no renderbuffer bound", failure.call.name()))
        .related(failure.history.set(Setting::Renderbuffer), "the last binding")
        .about(Subject::Call(Family::BindRenderbuffer))
        .help("call glBindRenderbuffer with your renderbuffer first");
    Some(failure.why_none_is_bound(ObjectKind::Renderbuffer, failure.history.set(Setting::Renderbuffer), diagnosis))
}
