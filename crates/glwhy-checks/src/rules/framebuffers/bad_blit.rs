use super::blit::Blit;
use crate::rules::prelude::*;
use crate::state::Framebuffer;

rule! {
    /// `glBlitFramebuffer` cannot copy between two framebuffers in this way.
    ///
    /// Depth, stencil and integers are never filtered or converted: they need `GL_NEAREST` and formats that match.
    /// A multisampled source is resolved without scaling. OpenGL ES also needs equal formats and rectangles for that,
    /// and cannot blit into a multisampled framebuffer.
    ///
    /// ## Fix
    /// Blit colour and depth in separate calls. To resolve and scale, blit twice, through a framebuffer of the
    /// source's size.
    ///
    /// ## Example
    /// ```diff core33
    ///  render_target(64, 64);
    ///  glBindFramebuffer(GL_DRAW_FRAMEBUFFER, 0);
    /// -glBlitFramebuffer(0, 0, 64, 64, 0, 0, 64, 64, GL_COLOR_BUFFER_BIT | GL_DEPTH_BUFFER_BIT, GL_LINEAR);
    /// +glBlitFramebuffer(0, 0, 64, 64, 0, 0, 64, 64, GL_COLOR_BUFFER_BIT, GL_LINEAR);
    /// ```
    /// > a blit of depth or stencil needs the filter GL_NEAREST, not GL_LINEAR
    ///
    /// ```diff core45
    ///  GLuint colour, smooth = render_target(32, 32);
    ///  glCreateRenderbuffers(1, &colour);
    ///  glNamedRenderbufferStorageMultisample(colour, 4, GL_RGBA8, 32, 32);
    ///  glNamedFramebufferRenderbuffer(smooth, GL_COLOR_ATTACHMENT0, GL_RENDERBUFFER, colour);
    /// -glBlitNamedFramebuffer(smooth, 0, 0, 0, 32, 32, 0, 0, 64, 64, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    /// +glBlitNamedFramebuffer(smooth, 0, 0, 0, 32, 32, 0, 0, 32, 32, GL_COLOR_BUFFER_BIT, GL_NEAREST);
    /// ```
    /// > the blit cannot scale, but its rectangles differ in size: 32 x 32 and 64 x 64
    ///
    /// ```diff core45
    ///  GLuint depth, scene = render_target(64, 64);
    ///  glCreateRenderbuffers(1, &depth);
    /// -glNamedRenderbufferStorage(depth, GL_DEPTH_COMPONENT16, 64, 64);
    /// +glNamedRenderbufferStorage(depth, GL_DEPTH24_STENCIL8, 64, 64);
    ///  glNamedFramebufferRenderbuffer(scene, GL_DEPTH_ATTACHMENT, GL_RENDERBUFFER, depth);
    ///  glBlitNamedFramebuffer(scene, 0, 0, 0, 64, 64, 0, 0, 64, 64, GL_DEPTH_BUFFER_BIT, GL_NEAREST);
    /// ```
    /// > a blit needs depth and stencil formats that match, but framebuffer 1 has 16 bits of depth
    "bad-blit": Error,
    OnFailure(&[Family::BlitFramebuffer], &[GL_INVALID_OPERATION], check),
}

type Fault = Option<(String, &'static str)>;

fn check(failure: &Failure) -> Option<Diagnosis> {
    let blit = Blit::of(failure, &failure.call)?;
    let is_es = failure.profile().is_es();
    let has_depth = blit.mask & (GL_DEPTH_BUFFER_BIT | GL_STENCIL_BUFFER_BIT) != 0;
    if has_depth && blit.filter != GL_NEAREST {
        let message = format!("a blit of depth or stencil needs the filter GL_NEAREST, not {}", name(blit.filter));
        return Some(Diagnosis::new(message).help("pass GL_NEAREST, or blit the colour in a call of its own"));
    }
    let of_colour = || (blit.mask & GL_COLOR_BUFFER_BIT != 0).then(|| colour(&blit, is_es)).flatten();
    let of_depth = || has_depth.then(|| depth(&blit)).flatten();
    let (point, (message, help)) = match samples(&blit, is_es).or_else(of_colour) {
        Some(fault) => (GL_COLOR_ATTACHMENT0, fault),
        None => (GL_DEPTH_ATTACHMENT, of_depth().or_else(|| onto_itself(&blit).filter(|_| is_es))?),
    };
    let images = [blit.source, blit.target].map(|end| end.attached(point));
    Some(images.iter().flatten().fold(Diagnosis::new(message).help(help), |diagnosis, attached| {
        diagnosis
            .related(attached.allocated_at, format!("{} was allocated here, as {}", attached.title, attached.image))
    }))
}

fn samples(blit: &Blit, is_es: bool) -> Fault {
    let (source, target) = (blit.source, blit.target);
    let (from, to) = (source.samples()?, target.samples()?);
    let multisampled = if from > 0 { source } else { target };
    Some(if is_es && to > 0 {
        (format!("{target} is multisampled, and OpenGL ES cannot blit into that"), "draw a textured quad instead")
    } else if from > 0 && to > 0 && from != to {
        (format!("{source} has {from} samples and {target} has {to}"), "give both the same number, or one of them none")
    } else if from + to > 0 && blit.from.size() != blit.to.size() && matches!(blit.filter, GL_NEAREST | GL_LINEAR) {
        let sizes = format!("{} and {}", blit.from.size_text(), blit.to.size_text());
        (
            format!(
                "{multisampled} is multisampled, so the blit cannot scale, but its rectangles differ in size: {sizes}"
            ),
            "resolve into a framebuffer of the same size, then scale with a second blit",
        )
    } else if is_es && from > 0 && blit.from != blit.to {
        let rectangles = format!("{} and {}", blit.from, blit.to);
        (
            format!("{source} is multisampled, so OpenGL ES needs the same rectangle twice, not {rectangles}"),
            "resolve first, then move or flip with a second blit",
        )
    } else {
        return None;
    })
}

fn colour(blit: &Blit, is_es: bool) -> Fault {
    let (source, target) = (blit.source, blit.target);
    let describe = |end: Framebuffer, point| match end.is_window() {
        true => Some(("normalised colours", None)),
        false => end.format_at(point).map(|format| (format.contents(), Some(format))),
    };
    let (held, from) = describe(source, source.read_buffer().unwrap_or(GL_BACK))?;
    let is_integer = from.is_some_and(|format| format.is_integer());
    if is_integer && blit.filter != GL_NEAREST {
        return Some((format!("{source} holds {held}, which cannot be filtered"), "pass GL_NEAREST"));
    }
    target.draw_buffers()?.into_iter().filter(|&point| point != GL_NONE).find_map(|point| {
        let (taken, to) = describe(target, point)?;
        if held != taken && (is_integer || to.is_some_and(|format| format.is_integer())) {
            let message = format!("{source} holds {held} and {target} holds {taken}, and a blit does not convert them");
            return Some((message, "convert in a shader"));
        }
        let from = from.filter(|_| is_es && source.samples() > Some(0))?;
        let to = to.filter(|to| to.sized() != from.sized())?;
        let message =
            format!("OpenGL ES resolves only between equal formats, but {source} is {from} and {target} is {to}");
        Some((message, "give both the same format"))
    })
}

fn depth(blit: &Blit) -> Fault {
    let describe = |end: Framebuffer| {
        let is_float = end.format_at(GL_DEPTH_ATTACHMENT).is_some_and(|it| it.types == [GL_FLOAT] || it.bits == 64);
        Some((end.depth_bits()?, is_float, end.stencil_bits()?))
    };
    let (from, to) = (describe(blit.source)?, describe(blit.target)?);
    let differ = |one: u32, other: u32| one != 0 && other != 0 && one != other;
    let words = |(depth, is_float, stencil)| {
        format!("{depth} bits of {}depth and {stencil} of stencil", if is_float { "floating-point " } else { "" })
    };
    (differ(from.0, to.0) || differ(from.2, to.2) || from.1 != to.1 || (from.2 != to.2 && from.0 != 0 && to.0 != 0))
        .then(|| {
            let formats = format!("{} has {}, and {} has {}", blit.source, words(from), blit.target, words(to));
            let message = format!("a blit needs depth and stencil formats that match, but {formats}");
            (message, "allocate both with one format; a window's is usually GL_DEPTH24_STENCIL8")
        })
}

fn onto_itself(blit: &Blit) -> Fault {
    (blit.source.name == blit.target.name).then(|| {
        let message = format!("{} is both source and destination, which OpenGL ES does not allow", blit.source);
        (message, "bind one to GL_READ_FRAMEBUFFER and the other to GL_DRAW_FRAMEBUFFER")
    })
}
