use crate::rules::prelude::*;
use crate::rules::textures::arguments::{REFUSED, kind_of};
use crate::state::is_colour_attachment;

rule! {
    /// An attachment point does not exist, or the texture cannot be attached in this way.
    ///
    /// A framebuffer object has the points `GL_COLOR_ATTACHMENTi`, `GL_DEPTH_ATTACHMENT` and their like; the window's
    /// buffers are called `GL_COLOR`, `GL_DEPTH` and `GL_STENCIL`. `glFramebufferTexture2D` attaches a 2D image, and
    /// `glFramebufferTextureLayer` one layer of a texture that has layers.
    ///
    /// ## Fix
    /// Use the names that belong to the bound framebuffer, and the function that suits the texture.
    ///
    /// ## Example
    /// ```diff core33
    ///  render_target(64, 64);
    /// -glFramebufferTextureLayer(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, texture_2d(64, 64), 0, 0);
    /// +glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT1, GL_TEXTURE_2D, texture_2d(64, 64), 0);
    /// ```
    /// > glFramebufferTextureLayer cannot attach texture 2, which is a 2D texture
    ///
    /// ```diff core45
    ///  GLuint depth, scene = render_target(64, 64);
    ///  glCreateRenderbuffers(1, &depth);
    ///  glNamedRenderbufferStorage(depth, GL_DEPTH_COMPONENT24, 64, 64);
    /// -glNamedFramebufferRenderbuffer(scene, GL_DEPTH_STENCIL_ATTACHMENT, GL_RENDERBUFFER, depth);
    /// +glNamedFramebufferRenderbuffer(scene, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    /// ```
    /// > GL_DEPTH_STENCIL_ATTACHMENT needs a format with depth and stencil, but renderbuffer 1 is GL_DEPTH_COMPONENT24
    ///
    /// ```diff es30
    /// -glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, (GLenum[]){GL_DEPTH_ATTACHMENT});
    /// +glInvalidateFramebuffer(GL_FRAMEBUFFER, 1, (GLenum[]){GL_DEPTH});
    /// ```
    /// > the window's framebuffer has no GL_DEPTH_ATTACHMENT: there it is called GL_DEPTH
    ///
    /// ```diff core33
    ///  render_target(64, 64);
    /// -glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT20, GL_TEXTURE_2D, texture_2d(64, 64), 0);
    /// +glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT2, GL_TEXTURE_2D, texture_2d(64, 64), 0);
    /// ```
    /// > there is no GL_COLOR_ATTACHMENT20: GL_MAX_COLOR_ATTACHMENTS is
    "bad-attachment": Error,
    OnFailure(NAMING_POINTS, REFUSED, point),
    OnFailure(&[Family::FramebufferTexture], REFUSED, texture),
    OnFailure(&[Family::FramebufferRenderbuffer], &[GL_INVALID_OPERATION], not_both),
    OnFailure(&[Family::GetFramebufferAttachmentParameter], REFUSED, bare),
}

const NAMING_POINTS: &[Family] = &[
    Family::FramebufferTexture,
    Family::FramebufferRenderbuffer,
    Family::GetFramebufferAttachmentParameter,
    Family::InvalidateFramebuffer,
    Family::InvalidateFramebufferData,
    Family::InvalidateFramebufferSubData,
    Family::InvalidateSubFramebuffer,
];

/// More than any framebuffer has.
const MOST_POINTS: i64 = 64;

pub(super) fn past_last_attachment(view: &View, point: u32) -> Option<Diagnosis> {
    let count = is_colour_attachment(point).then(|| view.uint(GL_MAX_COLOR_ATTACHMENTS).unwrap_or(1))?;
    (point - GL_COLOR_ATTACHMENT0 >= count).then(|| {
        Diagnosis::new(format!("there is no {}: GL_MAX_COLOR_ATTACHMENTS is {count}", name(point)))
            .help("use fewer colour attachments, numbered from 0")
    })
}

fn point(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let count = call.int(Arg::NumAttachments).unwrap_or(0).clamp(0, MOST_POINTS) as usize;
    let listed = || failure.uints_at(call.pointer(Arg::Attachments)?, count);
    let points = call.uint(Arg::Attachment).map(|point| vec![point]).or_else(listed)?;
    let framebuffer = failure.framebuffer_of(call);
    let is_query = call.family() == Family::GetFramebufferAttachmentParameter;
    let back = if failure.profile().is_es() { GL_BACK } else { GL_BACK_LEFT };
    points.into_iter().find_map(|point| {
        let meant = match (framebuffer.is_window(), point) {
            (true, GL_DEPTH_ATTACHMENT | GL_DEPTH_STENCIL_ATTACHMENT) => GL_DEPTH,
            (true, GL_STENCIL_ATTACHMENT) => GL_STENCIL,
            (true, GL_COLOR_ATTACHMENT0..=GL_COLOR_ATTACHMENT31) if is_query => back,
            (true, GL_COLOR_ATTACHMENT0..=GL_COLOR_ATTACHMENT31) => GL_COLOR,
            (false, GL_COLOR | GL_FRONT_LEFT..=GL_BACK) => GL_COLOR_ATTACHMENT0,
            (false, GL_DEPTH | GL_DEPTH_COMPONENT) => GL_DEPTH_ATTACHMENT,
            (false, GL_STENCIL | GL_STENCIL_INDEX) => GL_STENCIL_ATTACHMENT,
            (false, GL_DEPTH_STENCIL) => GL_DEPTH_STENCIL_ATTACHMENT,
            _ => return past_last_attachment(failure, point),
        };
        Some(
            Diagnosis::new(format!("{framebuffer} has no {}: there it is called {}", name(point), name(meant)))
                .related(
                    failure.history.set(Setting::DrawFramebuffer).filter(|_| call.uint(Arg::Target).is_some()),
                    "bound here",
                )
                .help(format!("pass {}, or bind the framebuffer that is meant", name(meant))),
        )
    })
}

fn texture(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let texture = failure.texture_of(call)?;
    let is_flat = matches!(texture.target, GL_TEXTURE_2D | GL_TEXTURE_RECTANGLE | GL_TEXTURE_2D_MULTISAMPLE);
    let is_cube = texture.target == GL_TEXTURE_CUBE_MAP;
    let layer = call.int([Arg::Layer, Arg::Zoffset]);
    let is_unfit = match call.func() {
        _ if texture.target == GL_TEXTURE_BUFFER => true,
        Func::FramebufferTexture1D => texture.target != GL_TEXTURE_1D,
        Func::FramebufferTexture2D => !is_flat && !is_cube,
        Func::FramebufferTexture3D => texture.target != GL_TEXTURE_3D,
        _ => {
            layer.is_some() && (is_flat || texture.target == GL_TEXTURE_1D || (is_cube && !failure.profile().gl(4, 5)))
        }
    };
    if is_unfit {
        let right = if is_flat || is_cube { "glFramebufferTexture2D" } else { "glFramebufferTextureLayer" };
        return Some(
            Diagnosis::new(format!("{} cannot attach {texture}, which is {}", call.name(), kind_of(texture.target)))
                .related(texture.history()?.born.as_ref(), format!("its target became {} here", name(texture.target)))
                .help(format!("attach one image with {right}, or the whole texture with glFramebufferTexture")),
        );
    }
    let limit = if texture.target == GL_TEXTURE_3D { GL_MAX_3D_TEXTURE_SIZE } else { GL_MAX_ARRAY_TEXTURE_LAYERS };
    let (layer, count) = (layer?, if is_cube { 6 } else { failure.int(limit)? });
    (!(0..count.into()).contains(&layer)).then(|| {
        Diagnosis::new(format!("the layer is {layer}, but {} has at most {count}, from 0", kind_of(texture.target)))
            .help("check the order of `level` and `layer`; a cube map's faces are 0 to 5 here")
    })
}

fn not_both(failure: &Failure) -> Option<Diagnosis> {
    failure.call.uint(Arg::Attachment).filter(|&point| point == GL_DEPTH_STENCIL_ATTACHMENT)?;
    let (kind, renderbuffer) = (ObjectKind::Renderbuffer, failure.call.uint(Arg::Renderbuffer)?);
    let image = failure.renderbuffer_image(renderbuffer).filter(|image| !image.is_empty())?;
    let (format, title) = (image.format().filter(|it| it.base != GL_DEPTH_STENCIL)?, failure.title(kind, renderbuffer));
    let message = format!("GL_DEPTH_STENCIL_ATTACHMENT needs a format with depth and stencil, but {title} is {format}");
    Some(
        Diagnosis::new(message)
            .related(failure.object(kind, renderbuffer)?.allocated.as_ref(), format!("made as {format} here"))
            .help("allocate it as GL_DEPTH24_STENCIL8, or attach it to GL_DEPTH_ATTACHMENT"),
    )
}

fn bare(failure: &Failure) -> Option<Diagnosis> {
    let (framebuffer, point) = (failure.framebuffer_of(&failure.call), failure.call.uint(Arg::Attachment)?);
    framebuffer.attachment_parameter(point, GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE).filter(|&kind| kind == GL_NONE)?;
    let asked = name(failure.call.uint(Arg::Pname)?);
    Some(
        Diagnosis::new(format!("{framebuffer} has nothing at {}, so there is no {asked} to ask for", name(point)))
            .help("ask for GL_FRAMEBUFFER_ATTACHMENT_OBJECT_TYPE first, and go on only if it is not GL_NONE"),
    )
}
