use super::incomplete::{CHECK, ERROR, Incomplete, asked, blame, refused};
use crate::rules::prelude::*;
use crate::state::Attached;

rule! {
    /// A framebuffer's attachments differ where they must be alike.
    ///
    /// All need the same number of samples and the same `fixedsamplelocations`, which for a renderbuffer is always
    /// true. Either all are layered or none is. In OpenGL ES 2.0 all need the same size.
    ///
    /// ## Fix
    /// Allocate and attach colour and depth in the same way.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint depth;
    ///  render_target(64, 64);
    ///  glGenRenderbuffers(1, &depth);
    ///  glBindRenderbuffer(GL_RENDERBUFFER, depth);
    /// -glRenderbufferStorageMultisample(GL_RENDERBUFFER, 4, GL_DEPTH_COMPONENT24, 64, 64);
    /// +glRenderbufferStorage(GL_RENDERBUFFER, GL_DEPTH_COMPONENT24, 64, 64);
    ///  glFramebufferRenderbuffer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    ///  glClear(GL_COLOR_BUFFER_BIT);
    /// ```
    /// > texture 1 at GL_COLOR_ATTACHMENT0 is not multisampled, but renderbuffer 1 at GL_DEPTH_ATTACHMENT has 4 samples
    ///
    /// ```diff core45
    ///  GLuint layers;
    ///  render_target(64, 64);
    ///  glCreateTextures(GL_TEXTURE_2D_ARRAY, 1, &layers);
    ///  glTextureStorage3D(layers, 1, GL_DEPTH_COMPONENT24, 64, 64, 4);
    /// -glFramebufferTexture(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, layers, 0);
    /// +glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_DEPTH_ATTACHMENT, layers, 0, 0);
    ///  glClear(GL_COLOR_BUFFER_BIT);
    /// ```
    /// > is a single image, but texture 2 at GL_DEPTH_ATTACHMENT is layered
    "attachments-disagree": Error,
    OnFailure(&[], ERROR, |failure| refused(failure, cause)),
    OnSuccess(CHECK, |success| asked(success, cause)),
}

/// Says what an attachment is like in one respect, unless that does not apply to it.
type Aspect = fn(&Incomplete, &Attached) -> Option<String>;

/// The status, what must be alike, and what to do.
const ASPECTS: [(u32, Aspect, &str); 5] = [
    (GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE, samples, "allocate every attachment with the same number of samples"),
    (GL_FRAMEBUFFER_INCOMPLETE_MULTISAMPLE, locations, "pass GL_TRUE as `fixedsamplelocations` for every texture"),
    (
        GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS,
        layering,
        "attach whole layered textures everywhere, or one layer of each",
    ),
    (GL_FRAMEBUFFER_INCOMPLETE_LAYER_TARGETS, target, "use one kind of texture for all layered attachments"),
    (GL_FRAMEBUFFER_INCOMPLETE_DIMENSIONS, size, "give every attachment the same size, and resize them together"),
];

fn cause(it: &Incomplete) -> Option<Diagnosis> {
    ASPECTS.into_iter().find_map(|(status, aspect, help)| {
        let all = it.attached_if(status);
        let mut described = all.iter().filter_map(|attached| Some((attached, aspect(it, attached)?)));
        let (first, its) = described.next()?;
        let (odd, other) = described.find(|(_, other)| *other != its)?;
        Some(blame(blame(it.because(format!("{first} {its}, but {odd} {other}")).help(help), odd), first))
    })
}

fn samples(_: &Incomplete, attached: &Attached) -> Option<String> {
    Some(match attached.image.samples {
        0 => "is not multisampled".to_owned(),
        samples => format!("has {}", counted(samples, "sample")),
    })
}

fn locations(it: &Incomplete, attached: &Attached) -> Option<String> {
    let is_fixed = attached.attachment.kind == ObjectKind::Renderbuffer || {
        let texture = it.view.texture(attached.attachment.name)?;
        texture.level_parameter(texture.first_face(), 0, GL_TEXTURE_FIXED_SAMPLE_LOCATIONS)? != 0
    };
    Some(if is_fixed { "has fixed sample locations" } else { "has `fixedsamplelocations` false" }.to_owned())
}

fn layering(it: &Incomplete, attached: &Attached) -> Option<String> {
    let is_layered = attached.attachment.kind == ObjectKind::Texture
        && it.framebuffer.attachment_parameter(attached.attachment.point, GL_FRAMEBUFFER_ATTACHMENT_LAYERED)? != 0;
    Some(if is_layered { "is layered" } else { "is a single image" }.to_owned())
}

fn target(it: &Incomplete, attached: &Attached) -> Option<String> {
    Some(format!("is a {}", name(it.view.texture(attached.attachment.name)?.target)))
}

fn size(_: &Incomplete, attached: &Attached) -> Option<String> {
    Some(format!("is {} x {}", attached.image.width, attached.image.height))
}
