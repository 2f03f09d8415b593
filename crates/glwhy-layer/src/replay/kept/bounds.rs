//! Where a draw lands, so that only that part of its targets is read back.

use super::builds::{Builds, Variant};
use super::draw::KeptDraw;
use super::store::digest_words;
use crate::replay::{ProbeContext, feedback, refusal};
use glwhy_checks::Draw;
use glwhy_checks::evidence::{Fate, Positions, Rect};
use glwhy_checks::words::counted;
use glwhy_gl::Arg;
use glwhy_gl::consts::*;
use glwhy_glsl::ShaderStage;

/// The positions that are captured of one draw. A multiple of every primitive's corners.
const MOST_VERTICES: u64 = 6 << 17;

pub struct Bounds {
    /// `None` where it may be anywhere.
    pub reach: Option<Rect>,
    /// Of the positions.
    pub digest: u64,
    /// Why no primitive can show.
    pub fate: Option<String>,
}

/// `repeat` makes the draw again, which has just run.
pub fn find(
    context: &ProbeContext,
    draw: &Draw,
    kept: &KeptDraw,
    builds: &mut Builds,
    repeat: &dyn Fn(),
) -> Option<Bounds> {
    let (mut undo, geometry) = (context.undo.nested(), kept.geometry.as_ref()?);
    (feedback::is_possible(undo.gl) && kept.flaw.is_none() && refusal(draw).is_none()).then_some(())?;
    builds.get(&undo, draw, kept, Variant::Positions).ok()?.enter(&mut undo, draw, kept).ok()?;
    let is_reshaped = kept.shaders().any(|it| !matches!(it.stage, ShaderStage::Vertex | ShaderStage::Fragment));
    let vertices = geometry.batches.iter().map(|it| it.count.saturating_mul(it.instances)).fold(1, u64::saturating_add);
    let most = if is_reshaped || !geometry.has_single_vertices() {
        MOST_VERTICES
    } else {
        vertices.saturating_mul(6).min(MOST_VERTICES)
    };
    let (corners, clip, is_whole) =
        feedback::capture(&undo, draw.call.uint(Arg::Mode).filter(|_| !is_reshaped), most as usize, repeat)?;
    let positions = Some(Positions { corners, clip, is_whole, near: draw.near_plane() }).filter(|it| it.is_whole)?;
    let state = &kept.state;
    let is_filled = corners == 3 && state.values(GL_POLYGON_MODE).iter().all(|&it| it == 0.0 || it as u32 == GL_FILL);
    let has_own_size = corners != 2
        && !is_filled
        && (draw.profile().is_es()
            || state.is_on(GL_PROGRAM_POINT_SIZE)
            || draw.history.last(glwhy_gl::Family::PointParameter).is_some());
    let width = [GL_LINE_WIDTH, GL_POINT_SIZE].map(|it| if is_filled { 0 } else { state.uint(it) });
    let is_flipped = state.uint(GL_CLIP_ORIGIN) == GL_UPPER_LEFT;
    let reach = draw
        .viewport_rect()
        .filter(|_| !has_own_size && !is_flipped)
        .map(|it| positions.reach(&it, width[0].max(width[1]) as f32 + 2.0));
    let all = counted(positions.count(), positions.noun());
    let is_culled = || {
        state.uint(GL_CULL_FACE_MODE) == GL_FRONT_AND_BACK
            || draw.culls_clockwise().is_some_and(|it| positions.are_all_wound(it))
    };
    let fate = match positions.fate() {
        None => Some("it has no whole primitive".to_owned()),
        Some(Fate::InView) => (corners == 3 && is_culled()).then(|| format!("{all}: culled")),
        Some(fate) => Some(format!("{all}: {}", fate.words())),
    };
    Some(Bounds { reach, digest: digest_words(positions.clip.as_flattened().iter().map(|it| it.to_bits())), fate })
}
