use super::pipeline::{is_plain, matrix};
use crate::rules::prelude::*;
use crate::state::{Matrix, vector_text};
use Family as F;

rule! {
    /// A matrix is multiplied again and again, with no `glLoadIdentity` to reset it.
    ///
    /// `glOrtho`, `glFrustum` and `glTranslate` multiply the current matrix; they do not replace it. The first frame
    /// looks right, and then the picture shrinks or flies away. A small step in each frame may be an animation, and is
    /// a note.
    ///
    /// ## Fix
    /// Call `glLoadIdentity` first, or put the calls between `glPushMatrix` and `glPopMatrix`.
    ///
    /// ## Example
    /// ```diff compat21
    ///  glMatrixMode(GL_PROJECTION);
    ///  EACH_FRAME {
    /// +    glLoadIdentity();
    ///      glOrtho(0, 4, 0, 4, -1, 1);
    ///      glRectf(0, 0, 4, 4);
    ///  }
    /// ```
    /// > glOrtho multiplies onto the projection that is already there
    ///
    /// ```diff compat21
    ///  glMatrixMode(GL_PROJECTION);
    ///  glFrustum(-1, 1, -1, 1, 1, 100);
    ///  glMatrixMode(GL_MODELVIEW);
    ///  EACH_FRAME {
    /// +    glLoadIdentity();
    ///      glTranslatef(0, 0, -3);
    ///      glRectf(-1, -1, 1, 1);
    ///  }
    /// ```
    /// > the modelview matrix accumulates from frame to frame
    "matrix-accumulates": Warning,
    OnSuccess(&[F::Ortho, F::Frustum], projection),
    OnDraw(translation),
}

/// How many frames must have added to the matrix.
const MIN_FRAMES: u64 = 3;
const HELP: &str = "call glLoadIdentity before it, or put it between glPushMatrix and glPopMatrix";
const TOLERANCE: f32 = 1e-3;

/// What a `glOrtho` or `glFrustum` multiplies x and y by.
fn zoom(call: &Call) -> [f32; 2] {
    let near = if call.family() == F::Frustum { call.float_at(4) } else { 1.0 };
    [0, 2].map(|side| (2.0 * near / (call.float_at(side + 1) - call.float_at(side))) as f32)
}

fn is_close(value: f32, expected: f32) -> bool {
    (value - expected).abs() <= TOLERANCE * expected.abs()
}

fn projection(success: &Success) -> Option<Diagnosis> {
    let earlier = success.history.last_of(&[F::Ortho, F::Frustum])?;
    let (before, now) = (zoom(&earlier.call()), zoom(&success.call));
    let current = match success.uint(GL_MATRIX_MODE)? {
        GL_PROJECTION => matrix(success, GL_PROJECTION_MATRIX)?,
        GL_MODELVIEW => matrix(success, GL_MODELVIEW_MATRIX)?,
        _ => return None,
    };
    let is_product = (0..2).all(|axis| is_close(current.at(axis, axis), before[axis] * now[axis]));
    // One after another of a different kind can be meant, to pick out a tile of the view.
    let is_repeat = earlier.call().family() == success.call.family();
    let differs = (0..2).any(|axis| !is_close(current.at(axis, axis), now[axis]))
        || success.call.family() == F::Frustum && current.at(3, 3) != 0.0;
    (is_product && is_repeat && differs).then(|| {
        Diagnosis::new(format!("{} multiplies onto the projection that is already there", success.call.name()))
            .note("the matrix is not reset with glLoadIdentity in between, so the two accumulate")
            .related(earlier, "the earlier projection was set here")
            .help(HELP)
    })
}

fn translation(draw: &Draw) -> Option<Diagnosis> {
    let history = draw.history;
    let step = history.last(F::Translate).filter(|step| step.frame == history.frame)?;
    let reset = history.last_of(&[F::LoadIdentity, F::LoadMatrix, F::PopMatrix]);
    let frames = (history.frame + 1).saturating_sub(reset.map_or(1, |reset| reset.frame));
    if frames < MIN_FRAMES || !is_plain(draw) {
        return None;
    }
    let (modelview, projection) = (matrix(draw, GL_MODELVIEW_MATRIX)?, matrix(draw, GL_PROJECTION_MATRIX)?);
    let (by, total) = ([0, 1, 2].map(|at| step.call().float_at(at) as f32), modelview.translation());
    let length = |vector: [f32; 3]| vector.iter().map(|it| it * it).sum::<f32>().sqrt();
    let steps = length(total) / length(by);
    if !(steps > 0.8 * frames as f32 && steps < 1.1 * frames as f32) {
        return None;
    }
    let severity = if is_placement(&projection, by) { Severity::Warning } else { Severity::Note };
    Some(
        Diagnosis::new("the modelview matrix accumulates from frame to frame: it is never reset with glLoadIdentity")
            .note(format!(
                "each frame moves it by {}, and it has now drifted to {}",
                vector_text(by),
                vector_text(total)
            ))
            .related(step, "this is added in every frame")
            .help(HELP)
            .certain()
            .severity(severity),
    )
}

/// Whether a step is too large for one frame of an animation: past the near plane, or a tenth of the view.
fn is_placement(projection: &Matrix, step: [f32; 3]) -> bool {
    match projection.perspective() {
        Some(perspective) => -step[2] >= perspective.near.max(1.0),
        None => (0..2).any(|axis| (projection.at(axis, axis) * step[axis]).abs() > 0.2),
    }
}
