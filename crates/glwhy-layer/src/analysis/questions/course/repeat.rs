//! Repeats a whole draw with its tests lifted, to see what it covers.

use crate::replay::kept::{Builds, Event, Filter, Image, KeptDraw, KeptFrame, TexelProbe, Variant};
use crate::replay::{ProbeContext, is_workable};
use glwhy_checks::evidence::Rect;
use glwhy_gl::consts::*;

/// What repeating a draw shows. Each mask has a flag for each texel of its target.
pub struct Repeated {
    pub covered: Vec<bool>,
    pub unculled: Vec<bool>,
    /// Whether any fragment in the scissor box gets past `discard` and the alpha test, where the draw has either.
    pub is_kept: Option<bool>,
}

pub fn texels_of(image: &Image) -> impl Iterator<Item = Rect> {
    let Rect { width, height, .. } = image.area;
    let rows = if is_workable(&image.area) { height } else { 0 };
    (0..rows).flat_map(move |y| (0..width).map(move |x| Rect { x, y, width: 1, height: 1 }))
}

pub fn is_in_scissor(event: &Event, texel: &Rect) -> bool {
    event.scissor_against((texel.x, texel.y)).is_none()
}

pub fn repeat(
    context: &ProbeContext,
    (frame, builds): (&KeptFrame, &mut Builds),
    event: &Event,
    draw: &KeptDraw,
    image: &Image,
) -> Result<Repeated, &'static str> {
    let probe = TexelProbe::of_whole(context, image)?;
    let replay = probe.enter(frame, draw)?;
    let culled = draw.state.is_on(GL_CULL_FACE).then(|| draw.state.uint(GL_CULL_FACE_MODE));
    let (covered, unculled) = {
        let run = replay.run_without_discard(builds)?;
        (run.coverage(Filter::default())?, run.coverage(Filter { culled, ..Filter::default() })?)
    };
    let filter =
        Filter { culled, tests_alpha: draw.state.is_on(GL_ALPHA_TEST), within: event.scissor, ..Filter::default() };
    let kept = || replay.run(builds, Variant::Original)?.count(replay.geometry.all_parts(), filter);
    let is_kept = (filter.tests_alpha || draw.mentions("discard")).then(kept).transpose()?.map(|count| count > 0);
    Ok(Repeated { covered, unculled, is_kept })
}
