use super::pipeline::is_plain;
use crate::rules::prelude::*;
use Family as F;

rule! {
    /// `glLoadIdentity` erases a projection before anything is drawn with it.
    ///
    /// Matrix calls act on whichever matrix `glMatrixMode` last chose. If the mode is left at `GL_PROJECTION`, or was
    /// never set to it, then the reset that is meant for the modelview matrix wipes out the projection.
    ///
    /// ## Fix
    /// Call `glMatrixMode(GL_PROJECTION)` before setting the projection, and `glMatrixMode(GL_MODELVIEW)` after it.
    ///
    /// ## Example
    /// ```diff compat21
    ///  glMatrixMode(GL_PROJECTION);
    ///  glOrtho(0, 64, 0, 64, -1, 1);
    /// +glMatrixMode(GL_MODELVIEW);
    ///  EACH_FRAME {
    ///      glLoadIdentity();
    ///      glRectf(0, 0, 32, 32);
    ///  }
    /// ```
    /// > glLoadIdentity erases the projection that glOrtho set: the matrix mode is still GL_PROJECTION
    "projection-erased": Warning,
    OnDraw(check),
}

/// What, after the projection was set, may have used it, kept it, or turned to another matrix.
#[rustfmt::skip]
const EXCUSES: &[Family] = &[
    F::MatrixMode, F::PushMatrix, F::PopMatrix, F::PopAttrib, F::Get, F::Begin, F::Rect, F::DrawArrays, F::DrawElements,
    F::RasterPos,
];

fn check(draw: &Draw) -> Option<Diagnosis> {
    let history = draw.history;
    let reset = history.last(F::LoadIdentity)?;
    let set = history.last_of(&[F::Ortho, F::Frustum, F::MultMatrix]).filter(|set| reset.is_after(set))?;
    if history.last_of(EXCUSES).is_some_and(|excuse| excuse.is_after(set)) || !is_plain(draw) {
        return None;
    }
    let (cause, help) = match draw.uint(GL_MATRIX_MODE)? {
        GL_PROJECTION => ("is still GL_PROJECTION", "call glMatrixMode(GL_MODELVIEW) after setting the projection"),
        GL_MODELVIEW if set.call().family() != F::MultMatrix => (
            "was GL_MODELVIEW for both, not GL_PROJECTION",
            "call glMatrixMode(GL_PROJECTION) before setting the projection, and glMatrixMode(GL_MODELVIEW) after it",
        ),
        _ => return None,
    };
    Some(
        Diagnosis::new(format!("glLoadIdentity erases the projection that {} set: the matrix mode {cause}", set.func))
            .note("no glMatrixMode comes between the two, and nothing is drawn with the projection")
            .related(reset, "erased here")
            .related(set, "the projection was set here")
            .related(history.last(F::MatrixMode), "the matrix mode was last set here")
            .help(help)
            .tried(Trial::writes()),
    )
}
