use super::read_from_multisampled::READS;
use crate::rules::prelude::*;
use crate::rules::textures::arguments::{REFUSED, existing};
use crate::state::{Encoding, Format, Framebuffer, channel_count, is_integer_pixel_format};

rule! {
    /// A read or copy asks a framebuffer for pixels of a kind that it does not have.
    ///
    /// Depth needs a depth buffer, and colour a read buffer with something attached. Integers are read only from
    /// integer formats, with a format that ends in `_INTEGER`. OpenGL ES reads only as `GL_RGBA`, or as the one other
    /// pair that the driver names.
    ///
    /// ## Fix
    /// Bind the right framebuffer to `GL_READ_FRAMEBUFFER`, choose the attachment with `glReadBuffer`, and pass the
    /// format that the finding names.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLfloat depth;
    ///  render_target(64, 64);
    /// +glBindFramebuffer(GL_READ_FRAMEBUFFER, 0);
    ///  glReadPixels(0, 0, 1, 1, GL_DEPTH_COMPONENT, GL_FLOAT, &depth);
    /// ```
    /// > glReadPixels reads depth from framebuffer 1, which has no depth buffer
    ///
    /// ```diff core33
    ///  GLuint id, ids = texture_2d(64, 64);
    ///  glTexImage2D(GL_TEXTURE_2D, 0, GL_R32UI, 64, 64, 0, GL_RED_INTEGER, GL_UNSIGNED_INT, NULL);
    ///  render_target(64, 64);
    ///  glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, ids, 0);
    /// -glReadPixels(0, 0, 1, 1, GL_RED, GL_UNSIGNED_INT, &id);
    /// +glReadPixels(0, 0, 1, 1, GL_RED_INTEGER, GL_UNSIGNED_INT, &id);
    /// ```
    /// > holds unsigned integers (GL_R32UI), which cannot be read as GL_RED
    ///
    /// ```diff es30
    ///  GLubyte pixel[4];
    /// -glReadPixels(0, 0, 1, 1, GL_RGB, GL_UNSIGNED_BYTE, pixel);
    /// +glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel);
    /// ```
    /// > OpenGL ES cannot read the window's framebuffer as GL_RGB and GL_UNSIGNED_BYTE
    "bad-read-format": Error,
    OnFailure(READS, REFUSED, check),
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let call = &failure.call;
    let wanted = match call.family() {
        Family::ReadPixels => call.uint(Arg::Format).filter(|&format| channel_count(format).is_some())?,
        Family::CopyTexImage => Format::of(call.uint(Arg::InternalFormat)?)?.pixel_format(),
        _ => existing(failure, call)?.1.format()?.pixel_format(),
    };
    let framebuffer = failure.read_framebuffer();
    let diagnosis = match wanted {
        GL_DEPTH_COMPONENT | GL_DEPTH_STENCIL | GL_STENCIL_INDEX => depth(failure, &framebuffer, wanted)?,
        _ => colour(failure, &framebuffer, wanted)?,
    };
    Some(diagnosis.related(failure.history.set(Setting::ReadFramebuffer), "bound for reading here"))
}

fn depth(failure: &Failure, framebuffer: &Framebuffer, wanted: u32) -> Option<Diagnosis> {
    let (function, profile) = (failure.call.name(), failure.profile());
    let lacks_depth = wanted != GL_STENCIL_INDEX && framebuffer.depth_bits() == Some(0);
    let lacks_stencil = wanted != GL_DEPTH_COMPONENT && framebuffer.stencil_bits() == Some(0);
    let kind = if lacks_depth { "depth" } else { "stencil" };
    if lacks_depth || lacks_stencil {
        let message = format!("{function} reads {kind} from {framebuffer}, which has no {kind} buffer");
        return Some(Diagnosis::new(message).help(format!("read from a framebuffer that has {kind}")));
    }
    let has_extension = failure.call.family() == Family::ReadPixels && profile.has_extension("GL_NV_read_depth");
    (profile.is_es() && !has_extension).then(|| {
        Diagnosis::new(format!("in OpenGL ES {function} reads only colour, not {}", name(wanted)))
            .help("attach a depth texture, and turn it into colour with a shader")
    })
}

fn colour(failure: &Failure, framebuffer: &Framebuffer, wanted: u32) -> Option<Diagnosis> {
    let point = framebuffer.read_buffer()?;
    if point == GL_NONE || (!framebuffer.is_window() && framebuffer.attachment(point).is_none()) {
        let state =
            if point == GL_NONE { "GL_NONE".to_owned() } else { format!("{}, where nothing is attached", name(point)) };
        return Some(
            Diagnosis::new(format!(
                "{} reads colour, but the read buffer of {framebuffer} is {state}",
                failure.call.name()
            ))
            .related(framebuffer.history().and_then(|it| it.last(Family::ReadBuffer)), "chosen here")
            .help("choose a colour attachment with glReadBuffer, or bind another framebuffer"),
        );
    }
    let attached = framebuffer.attached(point);
    let own = if framebuffer.is_window() { Format::of(GL_RGBA8)? } else { attached.as_ref()?.image.format()? };
    let source = attached.as_ref().map_or_else(|| framebuffer.to_string(), |it| format!("{it} of {framebuffer}"));
    let diagnosis = if own.is_integer() != is_integer_pixel_format(wanted) {
        let format = attached.as_ref().map(|_| format!(" ({own})")).unwrap_or_default();
        Diagnosis::new(format!("{source} holds {}{format}, which cannot be read as {}", own.contents(), name(wanted)))
            .help(format!("read it as {}, or choose another attachment with glReadBuffer", name(own.pixel_format())))
    } else if !failure.profile().is_es() {
        return None;
    } else if failure.call.family() == Family::ReadPixels {
        es_pair(failure, &source, own, wanted)?
    } else {
        let has_alpha = |format| matches!(format, GL_RGBA | GL_RGBA_INTEGER | GL_ALPHA | GL_LUMINANCE_ALPHA);
        let lacks = channel_count(wanted)? > channel_count(own.base)? || (has_alpha(wanted) && !has_alpha(own.base));
        let message =
            format!("{source} is {own}, and OpenGL ES cannot copy it as {}, which has other channels", name(wanted));
        lacks.then(|| Diagnosis::new(message).help("give the texture no channel that the framebuffer lacks"))?
    };
    Some(diagnosis.related(attached.and_then(|it| it.allocated_at), format!("made as {own} here")))
}

fn es_pair(failure: &Failure, source: &str, own: Format, format: u32) -> Option<Diagnosis> {
    let given = (format, failure.call.uint(Arg::Type)?);
    let usual = match own.encoding {
        Encoding::Float => (GL_RGBA, GL_FLOAT),
        Encoding::Int => (GL_RGBA_INTEGER, GL_INT),
        Encoding::Uint => (GL_RGBA_INTEGER, GL_UNSIGNED_INT),
        Encoding::Snorm => (GL_RGBA, GL_BYTE),
        Encoding::Unorm => (GL_RGBA, GL_UNSIGNED_BYTE),
    };
    let native = failure.uint(GL_IMPLEMENTATION_COLOR_READ_FORMAT).zip(failure.uint(GL_IMPLEMENTATION_COLOR_READ_TYPE));
    let words = |(format, kind)| format!("{} and {}", name(format), name(kind));
    (given != usual && Some(given) != native).then(|| {
        let second = native.filter(|&native| native != usual).map(|it| format!(", or on this driver as {}", words(it)));
        Diagnosis::new(format!("OpenGL ES cannot read {source} as {}", words(given)))
            .note(format!("it can be read only as {}{}", words(usual), second.unwrap_or_default()))
            .help(format!("pass {}, and convert the pixels in the program", words(usual)))
    })
}
