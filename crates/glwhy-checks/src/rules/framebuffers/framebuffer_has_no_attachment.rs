use super::incomplete::{CHECK, ERROR, Incomplete, refused, tried};
use crate::rules::prelude::*;

rule! {
    /// A framebuffer has nothing attached.
    ///
    /// A framebuffer object holds no pixels of its own. Attaching acts on the framebuffer that is bound at that moment,
    /// and attaching name 0 detaches.
    ///
    /// ## Fix
    /// Make the texture or renderbuffer, bind the framebuffer, and then attach.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint framebuffer, texture = 0;
    ///  glGenFramebuffers(1, &framebuffer);
    ///  glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    /// +texture = texture_2d(64, 64);
    ///  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, texture, 0);
    ///  glClear(GL_COLOR_BUFFER_BIT);
    /// ```
    /// > framebuffer 1 is incomplete: nothing is attached to it
    "framebuffer-has-no-attachment": Error,
    OnFailure(&[], ERROR, |failure| refused(failure, cause)),
    OnSuccess(CHECK, |success| tried(success, cause)),
}

fn cause(it: &Incomplete) -> Option<Diagnosis> {
    if it.status != GL_FRAMEBUFFER_INCOMPLETE_MISSING_ATTACHMENT {
        return None;
    }
    let history = it.framebuffer.history();
    let calls = [Family::FramebufferTexture, Family::FramebufferRenderbuffer];
    let last = calls.into_iter().filter_map(|family| history?.last(family)).max_by_key(|past| past.order);
    let attached = last.and_then(|past| past.call().objects().last());
    let deleted = attached.and_then(|(_, kind, name)| it.view.object(kind, name)?.deleted.as_ref());
    let diagnosis = it.because("nothing is attached to it").help("attach a texture or a renderbuffer to it");
    Some(match attached {
        Some((_, kind, 0)) => {
            let diagnosis = diagnosis.related(last, format!("this attaches {kind} 0, which detaches"));
            it.view.fold_if_none_exists(kind, 0, diagnosis)
        }
        Some((_, kind, name)) => diagnosis
            .related(last, format!("{kind} {name} was attached here"))
            .related(deleted, "and deleted here, which detached it"),
        None => {
            let diagnosis = diagnosis.related(it.view.history.set(Setting::DrawFramebuffer), "bound here");
            it.view.why_empty(ObjectKind::Framebuffer, it.framebuffer.name, diagnosis)
        }
    })
}
