//! Which of a fragment shader's outputs, and which of their channels, a draw uses.

use glwhy_checks::Draw;
use glwhy_checks::state::Encoding;
use glwhy_gl::consts::*;
use glwhy_gl::{Api, Func};
use glwhy_glsl::ShaderStage;
use glwhy_glsl::sanitize::{Output, OutputKind};

pub struct UsedOutput {
    /// Its position in the plan.
    pub index: usize,
    pub title: String,
    /// The channels that the target keeps, and those of them that an unset value is looked for in.
    pub kept: [bool; 4],
    pub expected: [bool; 4],
    pub is_unclamped: bool,
    pub blends: bool,
    /// Whether alpha decides what becomes of the other channels.
    pub alpha_weighs: bool,
    pub covers_by_alpha: bool,
    /// Whether what the target holds may weigh it.
    pub needs_target: bool,
}

pub fn used(draw: &Draw, outputs: &[Output]) -> Vec<UsedOutput> {
    if draw.is_on(GL_RASTERIZER_DISCARD) {
        return Vec::new();
    }
    let mut used: Vec<_> = outputs.iter().enumerate().filter_map(|(index, it)| colour(draw, index, it)).collect();
    // Of what fixed function makes of a vertex shader's outputs, only the pixels that it covers are looked at.
    let is_fixed = draw.stage(ShaderStage::Fragment).is_none() && draw.profile().api == Api::Compatibility;
    let title = match () {
        () if is_fixed && !draw.masks_colour() && !draw.lacks_draw_buffer() => Some("the target"),
        () if draw.writes_depth() => Some("the depth buffer"),
        () => draw.writes_stencil().then_some("the stencil buffer"),
    };
    let plain = |index, title: &str, channels, is_unclamped| UsedOutput {
        index,
        title: title.to_owned(),
        kept: channels,
        expected: [channels[0], channels[1], channels[2], false],
        is_unclamped,
        blends: false,
        alpha_weighs: false,
        covers_by_alpha: false,
        needs_target: false,
    };
    let is_used = |it: &Output| matches!(it.kind, OutputKind::Depth(is_written) if is_written || used.is_empty());
    let depth = outputs.iter().enumerate().find(|(_, it)| is_used(it)).zip(title);
    used.extend(depth.map(|((index, it), title)| plain(index, title, it.channels, false)));
    let images = outputs.iter().position(|it| it.kind == OutputKind::Images);
    used.extend(images.map(|index| plain(index, "what the draw stores in images", [true; 4], true)));
    used
}

fn colour(draw: &Draw, index: usize, output: &Output) -> Option<UsedOutput> {
    let (framebuffer, program) = (draw.framebuffer(), draw.program()?);
    let location = match &output.kind {
        OutputKind::Depth(_) | OutputKind::Images => return None,
        OutputKind::Buffer(location) | OutputKind::Named(_, Some(location)) => *location,
        OutputKind::Named(name, None) => {
            draw.driver.location(Func::GetFragDataLocation, program.name, name)?.try_into().ok()?
        }
    };
    let point = match framebuffer.draw_buffers() {
        Some(buffers) => *buffers.get(location as usize).filter(|&&it| it != GL_NONE)?,
        None => (location == 0).then_some(GL_COLOR_ATTACHMENT0)?,
    };
    let (title, format) = match framebuffer.is_window() {
        true => ("the window".to_owned(), None),
        false => (framebuffer.attached(point)?.title, framebuffer.format_at(point)),
    };
    let stored = match format.map(|it| it.base) {
        _ if framebuffer.is_window() => 3,
        Some(GL_RED) => 1,
        Some(GL_RG) => 2,
        Some(GL_RGB) => 3,
        _ => 4,
    };
    let is_indexed = location > 0 && draw.driver.has(Func::ColorMaski);
    let mask = is_indexed.then(|| draw.ask(Func::GetIntegeri_v, &[GL_COLOR_WRITEMASK, location])).flatten();
    let mask = mask.map_or_else(|| draw.colour_mask(), |it| it.ints().map(|channel| channel != 0));
    let kept: [bool; 4] = std::array::from_fn(|at| at < stored && mask[at] && output.channels[at]);
    let factors = [GL_BLEND_SRC_RGB, GL_BLEND_DST_RGB].map(|name| draw.uint(name).unwrap_or(GL_ONE));
    let is_dual =
        |it: &u32| matches!(*it, GL_SRC1_COLOR | GL_ONE_MINUS_SRC1_COLOR | GL_SRC1_ALPHA | GL_ONE_MINUS_SRC1_ALPHA);
    let is_on = match is_indexed {
        true => draw.driver.test(glwhy_checks::Scope::Current, Func::IsEnabledi, &[GL_BLEND, location]) == Some(1),
        false => draw.is_enabled(GL_BLEND),
    };
    let blends = is_on && !factors.iter().any(is_dual) && !format.is_some_and(|it| it.is_integer());
    let is_weight = |it: &u32| matches!(*it, GL_SRC_ALPHA | GL_ONE_MINUS_SRC_ALPHA | GL_SRC_ALPHA_SATURATE);
    let covers_by_alpha = draw.is_on(GL_SAMPLE_ALPHA_TO_COVERAGE) && draw.int(GL_SAMPLE_BUFFERS) == Some(1);
    let needs_target =
        blends && matches!(factors[0], GL_DST_ALPHA | GL_ONE_MINUS_DST_ALPHA | GL_DST_COLOR | GL_ONE_MINUS_DST_COLOR);
    // Both are known only for the first output.
    if location > 0 && (covers_by_alpha || needs_target) {
        return None;
    }
    let alpha_weighs = output.channels[3]
        && (covers_by_alpha
            || (blends && factors.iter().any(is_weight))
            || (location == 0 && draw.is_on(GL_ALPHA_TEST)));
    // A texture often has more channels than the program cares for.
    let expected = std::array::from_fn(|at| kept[at] && at < 3 && (framebuffer.is_window() || output.written[at]));
    let is_unclamped = format.is_some_and(|it| it.encoding != Encoding::Unorm);
    kept.contains(&true).then_some(UsedOutput {
        index,
        title,
        kept,
        expected,
        is_unclamped,
        blends,
        alpha_weighs,
        covers_by_alpha,
        needs_target,
    })
}
