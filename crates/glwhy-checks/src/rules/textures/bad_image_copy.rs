use super::arguments::REFUSED;
use super::region_outside_texture::overhang;
use crate::rules::prelude::*;
use crate::state::{Format, Image, Incomplete};

rule! {
    /// `glCopyImageSubData` cannot copy between two images.
    ///
    /// It copies bits and converts nothing, so both images need pixels of one size and as many samples. Both textures
    /// must be complete, as if they were sampled, and the box must lie inside both.
    ///
    /// ## Fix
    /// Give both textures a filter that needs no missing mipmaps. To convert or scale, use `glBlitFramebuffer`.
    ///
    /// ## Example
    /// ```diff core45
    ///  GLuint from = texture_2d(8, 8), to = texture_2d(4, 4);
    /// -glCopyImageSubData(from, GL_TEXTURE_2D, 0, 0, 0, 0, to, GL_TEXTURE_2D, 0, 0, 0, 0, 8, 8, 1);
    /// +glCopyImageSubData(from, GL_TEXTURE_2D, 0, 0, 0, 0, to, GL_TEXTURE_2D, 0, 0, 0, 0, 4, 4, 1);
    /// ```
    /// > the region does not fit in texture 2: dstX 0 + width 8 = 8, but the width of level 0 is 4
    ///
    /// ```diff core45
    ///  GLuint from = texture_2d(4, 4), to = texture_2d(4, 4);
    /// -glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_MIN_FILTER, GL_NEAREST_MIPMAP_LINEAR);
    ///  glCopyImageSubData(from, GL_TEXTURE_2D, 0, 0, 0, 0, to, GL_TEXTURE_2D, 0, 0, 0, 0, 4, 4, 1);
    /// ```
    /// > glCopyImageSubData needs complete textures, but texture 2 has no level 1
    "bad-image-copy": Error,
    OnFailure(&[Family::CopyImageSubData], REFUSED, check),
}

/// The source or the destination.
struct End<'a> {
    corner: [Arg; 3],
    title: String,
    level: u32,
    image: Image,
    made: Option<&'a Past>,
    flaw: Option<String>,
}

fn end<'a>(failure: &Failure<'a>, [object, target, level]: [Arg; 3], corner: [Arg; 3]) -> Option<End<'a>> {
    let (object, level) = (failure.call.uint(object)?, failure.call.uint(level)?);
    if failure.call.uint(target)? == GL_RENDERBUFFER {
        let made = failure.object(ObjectKind::Renderbuffer, object)?.allocated.as_ref();
        let (title, image) = (failure.title(ObjectKind::Renderbuffer, object), failure.renderbuffer_image(object)?);
        return Some(End { corner, title, level, image, made, flaw: None });
    }
    let texture = failure.texture(object)?;
    let (mut image, made) =
        (texture.image(texture.first_face(), level)?, texture.image_made_at(texture.first_face(), level));
    if texture.target == GL_TEXTURE_CUBE_MAP && !image.is_empty() {
        image.depth = 6;
    }
    let alone = failure.sampled_alone(texture);
    // Drivers differ on whether a filter that the format does not allow counts here.
    let flaw = alone.describe_flaw().filter(|_| !matches!(alone.flaw(), Some(Incomplete::Filter { .. })));
    Some(End { corner, title: texture.to_string(), level, image, made, flaw })
}

fn check(failure: &Failure) -> Option<Diagnosis> {
    let ends = [
        end(failure, [Arg::SrcName, Arg::SrcTarget, Arg::SrcLevel], [Arg::SrcX, Arg::SrcY, Arg::SrcZ])?,
        end(failure, [Arg::DstName, Arg::DstTarget, Arg::DstLevel], [Arg::DstX, Arg::DstY, Arg::DstZ])?,
    ];
    let (message, help) = if failure.error == GL_INVALID_VALUE {
        (ends.iter().find_map(|end| outside(failure, end, &ends[0]))?, "keep the region inside both images")
    } else if let Some(flaw) = ends.iter().find_map(|end| end.flaw.as_ref()) {
        let message = format!("{} needs complete textures, but {flaw}", failure.call.name());
        (message, "give the texture its images, and a filter that needs no others")
    } else {
        (unlike(&ends[0], &ends[1])?, "use glBlitFramebuffer, which converts and resolves")
    };
    let point =
        |diagnosis: Diagnosis, end: &End| diagnosis.related(end.made, format!("{} was allocated here", end.title));
    Some(ends.iter().fold(Diagnosis::new(message).help(help), point))
}

fn outside(failure: &Failure, end: &End, source: &End) -> Option<String> {
    if end.image.is_empty() {
        return Some(format!("{} has no image at level {}", end.title, end.level as i32));
    }
    // Between a compressed and a plain image, the size means something else at each end.
    if end.image.format()?.block != source.image.format()?.block {
        return None;
    }
    let side = |name| u32::try_from(failure.call.int(name)?).ok();
    let size =
        Image { width: side(Arg::SrcWidth)?, height: side(Arg::SrcHeight)?, depth: side(Arg::SrcDepth)?, ..end.image };
    let overhang = overhang(&failure.call, end.corner, size, end.image, end.level)?;
    Some(format!("the region does not fit in {}: {overhang}", end.title))
}

fn unlike(from: &End, to: &End) -> Option<String> {
    if from.image.samples != to.image.samples {
        let samples = counted(from.image.samples, "sample");
        return Some(format!(
            "{} has {samples} and {} has {}, but a copy needs as many",
            from.title, to.title, to.image.samples
        ));
    }
    let (one, other) = (from.image.format()?, to.image.format()?);
    let bits = |format: Format| format.block.map_or(format.bits, |block| block.bytes * 8);
    let is_alike = one.is_colour() && other.is_colour() && bits(one) == bits(other);
    (one != other && !is_alike).then(|| {
        format!("{} is {one} and {} is {other}, and a copy does not convert between them", from.title, to.title)
    })
}
