use super::outputs::{is_rasterised, live_draw_buffers};
use crate::rules::prelude::*;
use crate::rules::textures::samplers::judge;
use crate::state::{Attached, Reading, Sampled, needs_mipmaps};

rule! {
    /// A draw samples the very image that it draws into, so its result is undefined.
    ///
    /// It may seem to work on one driver, and show blocks or flicker on another. It is no loop if the levels that can
    /// be sampled leave out the attached one, if that is not written, or if the program uses `glTextureBarrier`.
    ///
    /// ## Fix
    /// Draw into a second texture, and exchange the two between passes.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint scene = texture_2d(64, 64), result = texture_2d(64, 64);
    ///  render_target(64, 64);
    /// -glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, scene, 0);
    /// +glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, result, 0);
    ///  glBindTexture(GL_TEXTURE_2D, scene);
    ///  use_textured();
    ///  triangle();
    ///  glDrawArrays(GL_TRIANGLES, 0, 3);
    /// ```
    /// > `picture` samples texture 1 while the draw writes to it, as GL_COLOR_ATTACHMENT0 of framebuffer 1
    "feedback-loop": Error,
    OnDraw(|draw| judge(draw, Reading::Likely, check)),
}

fn check(draw: &Draw, sampled: &Sampled) -> Option<Diagnosis> {
    let (framebuffer, texture) = (draw.framebuffer(), sampled.texture);
    // Layers and faces can be kept apart by the coordinates, which are not known here.
    let is_flat = matches!(texture.target, GL_TEXTURE_2D | GL_TEXTURE_RECTANGLE | GL_TEXTURE_2D_MULTISAMPLE);
    if framebuffer.is_window() || texture.name == 0 || !is_flat || draw.history.last(Family::TextureBarrier).is_some() {
        return None;
    }
    let writes_depth = draw.is_enabled(GL_DEPTH_TEST) && draw.int(GL_DEPTH_WRITEMASK) != Some(0);
    let points =
        live_draw_buffers(draw).into_iter().map(|(_, point)| point).chain(writes_depth.then_some(GL_DEPTH_ATTACHMENT));
    let mut attachments = points.filter_map(|point| framebuffer.attachment(point));
    let own = attachments
        .find(|it| (it.kind, it.name) == (ObjectKind::Texture, texture.name) && is_reachable(sampled, it.level))?;
    let attached = framebuffer.attached(own.point).filter(|_| is_rasterised(draw))?;
    let (reader, point) = (sampled.reader(), name(own.point));
    let diagnosis =
        Diagnosis::new(format!("{reader} samples {texture} while the draw writes to it, as {point} of {framebuffer}"))
            .note("this is a feedback loop, and its result is undefined")
            .note_if((own.level > 0).then(|| format!("level {} is attached, and the sampler can reach it", own.level)))
            .related(sampled.bound_at(), format!("bound to unit {} here", sampled.unit))
            .related(draw.history.set(Setting::DrawFramebuffer), format!("{framebuffer} bound here"))
            .related(attached.attached_at, "attached here")
            .help(match own.level {
                0 => "draw into another texture than the one that is read",
                _ => "set GL_TEXTURE_BASE_LEVEL and GL_TEXTURE_MAX_LEVEL to the level that is read",
            })
            .provisional();
    Some(if may_be_disjoint(draw, &attached) { diagnosis.severity(Severity::Note) } else { diagnosis })
}

fn is_reachable(sampled: &Sampled, level: u32) -> bool {
    let (base, max) = sampled.texture.level_range();
    level == base
        || ((base..=max).contains(&level) && sampled.parameter(GL_TEXTURE_MIN_FILTER).is_some_and(needs_mipmaps))
}

/// Whether the texels that are read may be others than those written, which newer versions allow.
fn may_be_disjoint(draw: &Draw, attached: &Attached) -> bool {
    let is_part = |[_, _, width, height]: [i32; 4]| {
        (width as u32) < attached.image.width || (height as u32) < attached.image.height
    };
    let names_level = || {
        draw.program().is_some_and(|it| {
            it.shaders().iter().any(|it| it.source.text().contains("Lod") || it.source.text().contains("texelFetch"))
        })
    };
    draw.ints(GL_VIEWPORT).is_some_and(is_part)
        || (draw.is_enabled(GL_SCISSOR_TEST) && draw.ints(GL_SCISSOR_BOX).is_some_and(is_part))
        || (attached.attachment.level > 0 && draw.profile().gl(4, 5) && names_level())
}
