use super::outputs::{is_rasterised, live_draw_buffers};
use crate::rules::prelude::*;
use crate::rules::textures::samplers::judge;
use crate::state::{Attached, Reading, Sampled, needs_mipmaps, root_name};
use glwhy_glsl::facts::Texel;

rule! {
    /// A draw samples the very image that it draws into, so its result is undefined.
    ///
    /// It may seem to work on one driver, and show blocks or flicker on another. It is no loop if the levels that can
    /// be sampled leave out the attached one, if that is not written, or if the program uses `glTextureBarrier`.
    ///
    /// GL 4.5 and `GL_ARB_texture_barrier` also allow one read of the fragment's own texel, and reads of texels that
    /// the draw does not write. There, a shader that reads just one texel of its own choosing gets a note at most,
    /// unless the draw is repeated with no barrier between.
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
    ///
    /// ```diff core45
    ///  render_target(64, 64);
    ///  use_colour("uniform sampler2D picture;", "0.5 * texelFetch(picture, ivec2(gl_FragCoord.xy), 0)");
    ///  triangle();
    ///  for (int i = 0; i < 2; i++) {
    /// +    glTextureBarrier();
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  }
    /// ```
    /// > note: the same draw has just written these texels
    "feedback-loop": Error,
    OnDraw(|draw| judge(draw, Reading::Likely, check)),
}

/// The functions that read a level of their own choosing.
#[rustfmt::skip]
const LEVEL_READS: &[&str] = &[
    "texelFetch", "texelFetchOffset", "texelFetch2D", "textureLod", "textureLodOffset", "textureProjLod",
    "texture2DLod", "texture2DLodEXT", "texture3DLod", "textureCubeLod", "textureCubeLodEXT",
];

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
            .about(Subject::Call(Family::BindTexture))
            .about(Subject::Call(Family::BindFramebuffer))
            .help(match own.level {
                0 => advice(draw, sampled),
                _ => "set GL_TEXTURE_BASE_LEVEL and GL_TEXTURE_MAX_LEVEL to the level that is read",
            })
            .provisional();
    let has_barriers = draw.driver.has(Func::TextureBarrier) || draw.profile().has_extension("GL_NV_texture_barrier");
    match has_barriers.then(|| texel_read_by(draw, sampled)).flatten() {
        Some(Texel::Own) => is_repeat(draw).then(|| Diagnosis {
            provisional: false,
            ..diagnosis
                .note("the same draw has just written these texels")
                .help("call glTextureBarrier between the draws")
        }),
        Some(Texel::Chosen) => Some(diagnosis.severity(Severity::Note)),
        None if may_be_disjoint(draw, &attached) => Some(diagnosis.severity(Severity::Note)),
        None => Some(diagnosis),
    }
}

fn texel_read_by(draw: &Draw, sampled: &Sampled) -> Option<Texel> {
    let uniform = sampled.uniform.as_ref()?;
    let program = draw.program_named(uniform.program)?;
    let readers: Vec<_> = program.globals(root_name(&uniform.name)).filter(|it| it.is_used()).collect();
    if let [reader] = readers[..] { reader.sole_texel() } else { None }
}

/// Whether the call before this one was the same draw, which therefore covered the same pixels.
fn is_repeat(draw: &Draw) -> bool {
    draw.history.last_draw().is_some_and(|last| {
        let is_same = |at| last.call().int_at(at) == draw.call.int_at(at);
        last.order + 1 == draw.history.order
            && last.func == draw.call.function.func
            && (0..last.words.len()).all(is_same)
    })
}

/// Of the texture and the framebuffer, one that was bound for an earlier draw is the likelier leftover.
fn advice(draw: &Draw, sampled: &Sampled) -> &'static str {
    let is_fresh =
        |bind: Option<&Past>| bind.is_some_and(|bind| draw.history.last_draw().is_none_or(|last| bind.is_after(last)));
    match (is_fresh(sampled.bound_at()), is_fresh(draw.history.set(Setting::DrawFramebuffer))) {
        (false, true) => "the texture is still bound from an earlier draw: bind the one that this draw should read",
        (true, false) => "the framebuffer is still bound from an earlier draw: bind another, or 0 for the window",
        _ => "draw into another texture than the one that is read",
    }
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
    let names_level =
        || draw.program().is_some_and(|it| it.may(|facts| LEVEL_READS.iter().any(|name| facts.uses(name))));
    draw.ints(GL_VIEWPORT).is_some_and(is_part)
        || (draw.is_enabled(GL_SCISSOR_TEST) && draw.ints(GL_SCISSOR_BOX).is_some_and(is_part))
        || (attached.attachment.level > 0 && draw.profile().gl(4, 5) && names_level())
}
