//! What the rules on incomplete framebuffers share. Each names one cause, of a refused call or of a status that the
//! program asked for.

use crate::rules::prelude::*;
use crate::state::{Attached, Framebuffer};

pub const ERROR: &[u32] = &[GL_INVALID_FRAMEBUFFER_OPERATION];
pub const CHECK: &[Family] = &[Family::CheckFramebufferStatus];

pub struct Incomplete<'a> {
    pub view: View<'a>,
    pub framebuffer: Framebuffer<'a>,
    pub status: u32,
}

type Cause = fn(&Incomplete) -> Option<Diagnosis>;

impl Incomplete<'_> {
    pub fn because(&self, reason: impl std::fmt::Display) -> Diagnosis {
        Diagnosis::new(format!("{} is incomplete: {reason}", self.framebuffer))
    }

    /// The attachments, if the status is this one.
    pub fn attached_if(&self, status: u32) -> Vec<Attached<'_>> {
        if self.status == status { self.framebuffer.all_attached() } else { Vec::new() }
    }

    fn explain(&self, cause: Cause) -> Option<Diagnosis> {
        if matches!(self.status, 0 | GL_FRAMEBUFFER_COMPLETE) {
            return None;
        }
        let name_of = self.framebuffer.name;
        Some(
            cause(self)?
                .note(format!("its status is {}", name(self.status)))
                .about(Subject::Object(ObjectKind::Framebuffer, name_of))
                .about(Subject::Setup(ObjectKind::Framebuffer, name_of)),
        )
    }
}

/// Points to where an attachment came from, and folds under a failure there.
pub fn blame(diagnosis: Diagnosis, attached: &Attached) -> Diagnosis {
    diagnosis
        .related(attached.allocated_at, format!("{} was allocated here", attached.title))
        .related(attached.attached_at, format!("attached to {} here", name(attached.attachment.point)))
        .about(Subject::Storage(attached.attachment.kind, attached.attachment.name))
}

pub fn refused(failure: &Failure, cause: Cause) -> Option<Diagnosis> {
    use Family::*;
    let used = match failure.call.family() {
        BlitFramebuffer => failure.blit_ends(&failure.call).to_vec(),
        ReadPixels | CopyTexImage | CopyTexSubImage => vec![failure.read_framebuffer()],
        CopyPixels => vec![failure.read_framebuffer(), failure.draw_framebuffer()],
        _ => vec![failure.framebuffer_of(&failure.call)],
    };
    used.into_iter().find_map(|framebuffer| {
        Incomplete { view: failure.view, framebuffer, status: framebuffer.status()? }.explain(cause)
    })
}

pub fn asked(success: &Success, cause: Cause) -> Option<Diagnosis> {
    let status = Some(success.call.result as u32).filter(|&status| status != GL_FRAMEBUFFER_COMPLETE)?;
    let framebuffer = success.framebuffer_of(&success.call);
    Incomplete { view: success.view, framebuffer, status }.explain(cause)
}

/// As [`asked`], for what programs try on purpose to learn what the driver takes. The layer withdraws the finding if
/// the framebuffer is then deleted, checked again, or refused.
pub fn tried(success: &Success, cause: Cause) -> Option<Diagnosis> {
    Some(asked(success, cause)?.severity(Severity::Warning).provisional())
}
