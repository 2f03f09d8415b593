use crate::Target;
use crate::rules::prelude::*;
use crate::state::{Encoding, Format, Framebuffer, Image, Sampled};

rule! {
    /// A format is drawn to, filtered or read back in a way that the target does not promise.
    ///
    /// Having a format does not mean that it can be an attachment, or take a linear filter. OpenGL ES draws to no
    /// floating-point format before 3.2, never promises to filter 32-bit floats, and reads a framebuffer back in only
    /// one format besides the one that the driver chooses.
    ///
    /// ## Fix
    /// Use a format that `glwhy info --target` lists, or test for the extension that adds this one.
    ///
    /// ## Example
    /// ```diff es30 es3.0
    ///  render_target(64, 64);
    /// -glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA16F, 64, 64, 0, GL_RGBA, GL_FLOAT, NULL);
    ///  glClear(GL_COLOR_BUFFER_BIT);
    /// ```
    /// > is GL_RGBA16F, which OpenGL ES 3.0 does not promise to draw to
    "format-not-on-target": Error,
    OnTargetCall(|family| matches!(family, Family::Clear | Family::ClearBuffer | Family::GenerateMipmap | Family::ReadPixels), of_call),
    OnTargetDraw(of_draw),
}

fn of_call(success: &Success, target: &Target) -> Option<Diagnosis> {
    match success.call.family() {
        Family::Clear | Family::ClearBuffer => unrenderable(&success.framebuffer_of(&success.call), target),
        Family::GenerateMipmap if target.profile.is_es() => without_mipmaps(success, target),
        Family::ReadPixels if target.profile.is_es() => unreadable(success, target),
        _ => None,
    }
}

fn of_draw(draw: &Draw, target: &Target) -> Vec<Diagnosis> {
    let attachment = (draw.call.family() != Family::DispatchCompute).then(|| unrenderable(draw.framebuffer(), target));
    draw.textures().iter().filter_map(|it| unfilterable(it, target)).chain(attachment.flatten()).collect()
}

fn does_not(target: &Target, verb: &str) -> String {
    format!("{target} {} {verb}", if target.is_specification { "does not promise to" } else { "cannot" })
}

/// In OpenGL ES, the type of the pixels completes an unsized format.
fn sized(image: Image, made: Option<&Past>, target: &Target) -> Option<Format> {
    let format = image.format().filter(|it| it.is_colour() && it.block.is_none())?;
    let floats = |half, full| Format::of(if made?.call().uint(Arg::Type)? == GL_FLOAT { full } else { half });
    match (made.and_then(|it| it.call().uint(Arg::Type)), format.base) {
        _ if format.is_sized() || format.is_legacy() => Some(format),
        (Some(GL_FLOAT | GL_HALF_FLOAT_OES), GL_RGB) if target.profile.is_es() => floats(GL_RGB16F, GL_RGB32F),
        (Some(GL_FLOAT | GL_HALF_FLOAT_OES), GL_RGBA) if target.profile.is_es() => floats(GL_RGBA16F, GL_RGBA32F),
        _ => Format::of(format.sized()),
    }
}

fn unrenderable(framebuffer: &Framebuffer, target: &Target) -> Option<Diagnosis> {
    framebuffer.all_attached().into_iter().find_map(|attached| {
        let format = sized(attached.image, attached.allocated_at, target);
        let format = format.filter(|it| !target.renders(it.value) && (!it.is_legacy() || target.is_specification))?;
        let help = match (format.base, format.encoding) {
            (GL_RGB, _) if !target.profile.is_es() || format.encoding != Encoding::Float => {
                "use the same format with an alpha channel"
            }
            (_, Encoding::Float) => {
                "test for GL_EXT_color_buffer_float, and draw to GL_RGBA8 or GL_RGB10_A2 without it"
            }
            _ => "draw to GL_RGBA8, or another format that `glwhy info --target` lists",
        };
        let is_checked = framebuffer.history().is_some_and(|it| it.last(Family::CheckFramebufferStatus).is_some());
        Some(
            Diagnosis::new(format!("{attached} is {format}, which {}", does_not(target, "draw to")))
                .note_if(is_checked.then_some(
                    "glCheckFramebufferStatus gave this driver's answer, so a fallback on that was not tried",
                ))
                .caused_by(attached.allocated_at, "its format was chosen here")
                .related(attached.attached_at, "attached here")
                .help(help),
        )
    })
}

fn unfilterable(sampled: &Sampled, target: &Target) -> Option<Diagnosis> {
    let (texture, made) = (sampled.texture, sampled.texture.image_made_at(sampled.texture.first_face(), 0));
    let is_filtered =
        !matches!(texture.target, GL_TEXTURE_BUFFER | GL_TEXTURE_2D_MULTISAMPLE | GL_TEXTURE_2D_MULTISAMPLE_ARRAY);
    let format = sized(sampled.image()?, made, target);
    let format = format.filter(|it| is_filtered && it.encoding == Encoding::Float && !target.filters(it.value))?;
    let (parameter, filter) = [GL_TEXTURE_MIN_FILTER, GL_TEXTURE_MAG_FILTER].into_iter().find_map(|parameter| {
        Some((
            parameter,
            sampled.parameter(parameter).filter(|it| !matches!(*it, GL_NEAREST | GL_NEAREST_MIPMAP_NEAREST))?,
        ))
    })?;
    let (reader, filter, lacks) = (sampled.reader(), name(filter), does_not(target, "filter"));
    Some(
        Diagnosis::new(format!("{reader} reads {texture} with {filter}, but it is {format}, which {lacks}"))
            .note("the texture is then incomplete, and reads as black")
            .caused_by(made, "its format was chosen here")
            .related(sampled.parameter_set_at(parameter), format!("{} set here", name(parameter)))
            .help("use GL_NEAREST or 16-bit floats, or test for GL_OES_texture_float_linear"),
    )
}

fn without_mipmaps(success: &Success, target: &Target) -> Option<Diagnosis> {
    let texture = success.texture_of(&success.call)?;
    let made = texture.image_made_at(texture.first_face(), 0);
    let format =
        sized(texture.image(texture.first_face(), 0)?, made, target).filter(|it| it.encoding == Encoding::Float)?;
    let verb = [(!target.renders(format.value), "draw to"), (!target.filters(format.value), "filter")]
        .into_iter()
        .find(|it| it.0)?
        .1;
    Some(
        Diagnosis::new(format!(
            "{} is given {texture}, which is {format}, a format that {}",
            success.call.name(),
            does_not(target, verb)
        ))
        .caused_by(made, "its format was chosen here")
        .help("compute the levels in the program, or use a format of 8 bits a channel"),
    )
}

fn unreadable(success: &Success, target: &Target) -> Option<Diagnosis> {
    let (call, framebuffer) = (&success.call, success.read_framebuffer());
    let given = [call.uint(Arg::Format)?, call.uint(Arg::Type)?];
    let attached = framebuffer.read_buffer().and_then(|point| framebuffer.attached(point));
    let format = attached.and_then(|it| sized(it.image, it.allocated_at, target));
    let promised = match format.map(|it| it.encoding) {
        Some(Encoding::Int) => [GL_RGBA_INTEGER, GL_INT],
        Some(Encoding::Uint) => [GL_RGBA_INTEGER, GL_UNSIGNED_INT],
        Some(Encoding::Float) => [GL_RGBA, GL_FLOAT],
        _ => [GL_RGBA, GL_UNSIGNED_BYTE],
    };
    let is_chosen = || {
        let chosen =
            [GL_IMPLEMENTATION_COLOR_READ_FORMAT, GL_IMPLEMENTATION_COLOR_READ_TYPE].map(|it| success.uint(it));
        target.has_asked_read_format && chosen == given.map(Some)
    };
    let extension = match given {
        [GL_BGRA, _] => "GL_EXT_read_format_bgra",
        [GL_DEPTH_COMPONENT, _] => "GL_NV_read_depth",
        [GL_STENCIL_INDEX, _] => "GL_NV_read_stencil",
        [GL_DEPTH_STENCIL, _] => "GL_NV_read_depth_stencil",
        [GL_RGBA, GL_BYTE | GL_SHORT] => "GL_EXT_render_snorm",
        [_, GL_UNSIGNED_SHORT] => "GL_EXT_texture_norm16",
        _ => "",
    };
    let is_packed =
        given == [GL_RGBA, GL_UNSIGNED_INT_2_10_10_10_REV] && format.is_some_and(|it| it.value == GL_RGB10_A2);
    if given == promised || is_packed || target.extensions.contains(extension) || is_chosen() {
        return None;
    }
    let ([format, ty], [right_format, right_type]) = (given.map(name), promised.map(name));
    let is_colour = Format::of(given[0]).is_none_or(|it| it.is_colour());
    Some(
        Diagnosis::new(format!("{} reads {format} and {ty}, which {}", call.name(), does_not(target, "read")))
            .note_if(target.name_of_extension(extension).filter(|it| !it.is_empty()).map(|it| format!("that needs {it}")))
            .help(match is_colour {
                true => format!("read {right_format} and {right_type}, or the pair that GL_IMPLEMENTATION_COLOR_READ_FORMAT and _TYPE give"),
                false => "draw the values into a colour buffer, and read that".to_owned(),
            }),
    )
}
