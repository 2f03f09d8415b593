use super::pipeline::{enabled, is_plain, matrix};
use crate::rules::prelude::*;
use crate::state::number_text;

rule! {
    /// A lit draw is scaled, and its normals are not brought back to unit length.
    ///
    /// The modelview matrix acts on normals too. A shape that is made larger gets short normals and turns dark, and
    /// one that is made smaller is washed out.
    ///
    /// ## Fix
    /// Call `glEnable(GL_NORMALIZE)`.
    ///
    /// ## Example
    /// ```diff compat21
    ///  glEnable(GL_LIGHTING);
    ///  glEnable(GL_LIGHT0);
    /// +glEnable(GL_NORMALIZE);
    ///  glScalef(5, 5, 5);
    ///  glNormal3f(0, 0, 1);
    ///  EACH_FRAME { glRectf(-0.1f, -0.1f, 0.1f, 0.1f); }
    /// ```
    /// > this draw is lit too darkly: the modelview matrix scales it by 5, and GL_NORMALIZE is not enabled
    "scaled-normals": Warning,
    OnDraw(check),
}

/// The scale, up or down, past which the lighting is plainly wrong. Games are tuned around a halving or a doubling.
const MIN_FACTOR: f32 = 2.1;

fn check(draw: &Draw) -> Option<Diagnosis> {
    let history = draw.history;
    let scale = history.last(Family::Scale)?;
    let is_handled = [GL_NORMALIZE, GL_RESCALE_NORMAL].iter().any(|&it| history.set(Setting::Capability(it)).is_some());
    enabled(draw, GL_LIGHTING).filter(|_| !is_handled && is_plain(draw))?;
    let modelview = matrix(draw, GL_MODELVIEW_MATRIX)?;
    let length = |column| (0..3).map(|row| modelview.at(column, row).powi(2)).sum::<f32>().sqrt();
    let lengths = [0, 1, 2].map(length);
    let effect = match lengths {
        _ if lengths.iter().all(|&it| it > MIN_FACTOR) => "darkly",
        _ if lengths.iter().all(|&it| it > 0.0 && it < MIN_FACTOR.recip()) => "brightly",
        _ => return None,
    };
    // A program may give normals that make up for the scale.
    let normal_length = draw.floats::<3>(GL_CURRENT_NORMAL)?.iter().map(|it| it * it).sum::<f32>().sqrt();
    let cause =
        format!("the modelview matrix scales it by {}, and GL_NORMALIZE is not enabled", number_text(lengths[0]));
    ((normal_length - 1.0).abs() < 0.1).then(|| {
        Diagnosis::new(format!("this draw is lit too {effect}: {cause}"))
            .note("the scale changes the length of the normals, and lighting needs them at unit length")
            .related(scale, "scaled here")
            .help("call glEnable(GL_NORMALIZE)")
            .about(Subject::Topic("fixed-function lighting", 0))
            .tried(Trial::enabling(GL_NORMALIZE))
            .provisional()
    })
}
