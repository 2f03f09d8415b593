use super::incomplete::{CHECK, ERROR, Incomplete, asked, blame, refused};
use crate::rules::prelude::*;
use crate::state::Attached;

rule! {
    /// A framebuffer's attachment has no pixels.
    ///
    /// Its texture or renderbuffer was never allocated, lacks the attached level or layer, or has a size of zero, as
    /// happens when it is sized from a window that is minimised or not yet open.
    ///
    /// ## Fix
    /// Allocate it with a size of at least 1 x 1 before the framebuffer is used.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint depth;
    ///  render_target(64, 64);
    ///  glGenRenderbuffers(1, &depth);
    ///  glBindRenderbuffer(GL_RENDERBUFFER, depth);
    /// +glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, 64, 64);
    ///  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    ///  if (glCheckFramebufferStatus(GL_FRAMEBUFFER) != GL_FRAMEBUFFER_COMPLETE) puts("not complete");
    /// ```
    /// > framebuffer 1 is incomplete: renderbuffer 1 at GL_DEPTH_ATTACHMENT has no storage
    "attachment-has-no-storage": Error,
    OnFailure(&[], ERROR, |failure| refused(failure, cause)),
    OnSuccess(CHECK, |success| asked(success, cause)),
}

fn cause(it: &Incomplete) -> Option<Diagnosis> {
    it.attached_if(GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT).iter().find_map(|attached| {
        let (lack, help) = if attached.image.is_empty() { empty(attached) } else { missing_part(it, attached)? };
        let diagnosis = blame(it.because(format!("{attached} {lack}")).help(help), attached);
        Some(it.view.why_empty(attached.attachment.kind, attached.attachment.name, diagnosis))
    })
}

fn empty(attached: &Attached) -> (String, &'static str) {
    let asked =
        attached.allocated_at.and_then(|past| Some((past.call().int(Arg::Width)?, past.call().int(Arg::Height)?)));
    match (asked, attached.attachment) {
        (Some((width, height)), _) if width == 0 || height == 0 => (
            format!("was given the size {width} x {height}, and so has no pixels"),
            "allocate it once its size is known, and keep that at least 1 x 1",
        ),
        (_, at) if at.level > 0 => (
            format!("has no image at level {}, which is the one attached", at.level),
            "attach level 0, or allocate that level",
        ),
        (_, at) if at.face != 0 => (format!("has no image for {}", name(at.face)), "allocate all six faces"),
        (Some((width, height)), _) if attached.attachment.kind == ObjectKind::Renderbuffer => (
            format!("has no storage: the driver did not grant {width} x {height}"),
            "ask for a smaller size or another format",
        ),
        _ => ("has no storage".to_owned(), "allocate it with glTexImage*, glTexStorage* or glRenderbufferStorage"),
    }
}

fn missing_part(it: &Incomplete, attached: &Attached) -> Option<(String, &'static str)> {
    let at = attached.attachment;
    let texture = it.view.texture(at.name).filter(|_| at.kind == ObjectKind::Texture)?;
    let layer = it.framebuffer.attachment_parameter(at.point, GL_FRAMEBUFFER_ATTACHMENT_TEXTURE_LAYER).unwrap_or(0);
    let layers = if texture.target == GL_TEXTURE_1D_ARRAY { attached.image.height } else { attached.image.depth };
    if layer >= layers {
        let lack = format!("has {}, but layer {layer} is attached", counted(layers, "layer"));
        return Some((lack, "count layers from 0, or allocate more of them"));
    }
    // A level other than the base can be attached only from a whole chain.
    let (base, max) = texture.level_range();
    if at.level < base || at.level > max {
        let lack = format!("is attached at level {}, outside its base and maximum levels, {base} and {max}", at.level);
        return (!texture.is_immutable()).then_some((lack, "allocate the texture with glTexStorage*"));
    }
    let first = texture.image(texture.first_face(), base).filter(|_| at.level != base && !texture.is_immutable())?;
    let is_missing = |&level: &u32| texture.image(texture.first_face(), level).is_some_and(|image| image.is_empty());
    let missing = (base..=max.min(base + first.level_count(texture.target) - 1)).find(is_missing)?;
    let lack =
        format!("is attached at level {}, which needs a whole mipmap chain, but has no level {missing}", at.level);
    Some((lack, "allocate every level, or lower GL_TEXTURE_MAX_LEVEL"))
}
