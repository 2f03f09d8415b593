use super::incomplete::{CHECK, ERROR, Incomplete, blame, refused, tried};
use crate::rules::prelude::*;
use crate::state::Attached;

rule! {
    /// A framebuffer's attachment has a format that cannot be drawn into at that attachment point.
    ///
    /// Colour, depth and stencil points each need a format of their kind. Not every format that can be sampled can be
    /// drawn into: OpenGL ES renders to no three-channel float format, and no GL to a compressed one.
    ///
    /// ## Fix
    /// Attach the image at the point that suits its format, or change the format. `GL_RGBA8` always works.
    ///
    /// ## Example
    /// ```diff es32
    ///  render_target(64, 64);
    ///  GLuint colour = texture_2d(64, 64);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_RGB32F, 64, 64, 0, GL_RGB, GL_FLOAT, NULL);
    /// +glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA32F, 64, 64, 0, GL_RGBA, GL_FLOAT, NULL);
    ///  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, colour, 0);
    ///  glClear(GL_COLOR_BUFFER_BIT);
    /// ```
    /// > texture 2 at GL_COLOR_ATTACHMENT0 is GL_RGB32F, which OpenGL ES 3.2 cannot render to
    ///
    /// ```diff core33
    ///  GLuint depth;
    ///  render_target(64, 64);
    ///  glGenRenderbuffers(1, &depth);
    ///  glBindRenderbuffer(GL_RENDERBUFFER, depth);
    /// -glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, 64, 64);
    /// +glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH24_STENCIL8, 64, 64);
    ///  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth);
    ///  glClear(GL_COLOR_BUFFER_BIT);
    /// ```
    /// > renderbuffer 1 at GL_STENCIL_ATTACHMENT is GL_DEPTH_COMPONENT24, which has no stencil bits
    "attachment-format-not-renderable": Error,
    OnFailure(&[], ERROR, |failure| refused(failure, cause)),
    OnSuccess(CHECK, |success| tried(success, cause)),
}

fn cause(it: &Incomplete) -> Option<Diagnosis> {
    if !matches!(it.status, GL_FRAMEBUFFER_INCOMPLETE_ATTACHMENT | GL_FRAMEBUFFER_UNSUPPORTED) {
        return None;
    }
    it.framebuffer.all_attached().iter().filter(|attached| !attached.image.is_empty()).find_map(|attached| {
        let (fault, help) = fault(it, attached)?;
        Some(blame(it.because(format!("{attached} {fault}")).help(help), attached))
    })
}

fn fault(it: &Incomplete, attached: &Attached) -> Option<(String, &'static str)> {
    let (format, profile) = (attached.image.format()?, it.view.profile());
    // ES 2.0 has no sized formats for textures: the type of the pixels makes one a float texture.
    let kind = attached.allocated_at.and_then(|past| past.call().uint(Arg::Type));
    let is_unsized_float = profile.is_es() && !format.is_sized() && matches!(kind, Some(GL_FLOAT | GL_HALF_FLOAT_OES));
    let (reason, help) = match attached.attachment.point {
        GL_DEPTH_ATTACHMENT if !format.has_depth() => {
            ("which has no depth bits".to_owned(), "give it a depth format, such as GL_DEPTH_COMPONENT24")
        }
        GL_STENCIL_ATTACHMENT if !format.has_stencil() => (
            "which has no stencil bits".to_owned(),
            "give it the format GL_DEPTH24_STENCIL8, or attach it to GL_DEPTH_ATTACHMENT alone",
        ),
        GL_DEPTH_ATTACHMENT | GL_STENCIL_ATTACHMENT => return None,
        _ if !format.is_colour() => (
            format!("which holds {}, not colours", format.contents()),
            "attach it to GL_DEPTH_ATTACHMENT or GL_DEPTH_STENCIL_ATTACHMENT",
        ),
        _ if is_unsized_float => {
            (format!("with floating-point pixels, which {profile} cannot render to"), "use GL_UNSIGNED_BYTE pixels")
        }
        _ if !format.is_colour_renderable(profile) => (
            format!("which {profile} cannot render to"),
            "use a renderable format with one, two or four channels, such as GL_RGBA8 or GL_RGBA16F",
        ),
        _ => return None,
    };
    Some((format!("is {format}, {reason}"), help))
}
