use crate::evidence::{Explanation, Grounds, Obstacle, Probed};
use crate::rules::prelude::*;
use crate::state::{Program, Uniform};

rule! {
    /// Every position is multiplied by a matrix that is all zeros.
    ///
    /// All vertices then fall on one point, and nothing is drawn. The usual cause is a matrix that was never made the
    /// identity: translating or rotating a zero matrix leaves it zero. GLM does not initialise `glm::mat4 m;`.
    ///
    /// Programs also hide an object in this way. So it is a warning where the window is blank, or the matrix is not set
    /// from frame to frame, and otherwise a note.
    ///
    /// ## Fix
    /// Start from the identity, as with `glm::mat4(1.0f)`.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    /// -float transform[16] = {0};
    /// +float transform[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    ///  set_matrix(use(TRANSFORMED, FRAGMENT), "transform", transform);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the matrix `transform` is all zeros, and every position is multiplied by it
    ///
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = use(TRANSFORMED, FRAGMENT);
    /// -float transform[16] = {0};
    /// +float transform[16] = {[0] = 1, [5] = 1, [10] = 1, [15] = 1};
    ///  EACH_FRAME {
    ///      set_matrix(made, "transform", transform);
    ///      glDrawArrays(GL_TRIANGLES, 0, 3);
    ///  }
    /// ```
    /// > the window stays black: the matrix `transform` is all zeros
    "zero-matrix": Warning,
    OnDraw(|draw| draw.find_in_programs(of_draw)),
    OnProbe(of_blank_window),
}

fn zero_matrix<'p, 'a>(program: &'p Program<'a>) -> Option<(Uniform<'p, 'a>, Diagnosis)> {
    let (uniform, _) =
        program.matrices().find(|(it, matrix)| matrix.is_zero() && it.set_by().is_some() && it.scales_position())?;
    let diagnosis =
        Diagnosis::new(format!("the matrix {uniform} is all zeros, and every position is multiplied by it"))
            .note(
                "all vertices fall on one point; a matrix that changes nothing, the identity, has ones on its diagonal",
            )
            .help("start from the identity, as with glm::mat4(1.0f), before translating or rotating");
    Some((uniform, uniform.blame(diagnosis)))
}

fn of_draw(program: &Program) -> Option<Diagnosis> {
    let (uniform, diagnosis) = zero_matrix(program)?;
    let is_left = uniform.set_by()?.frame == 1 && program.view().history.frame > 1;
    Some(diagnosis.tried(Trial::vanishes()).provisional_or_note(is_left).provisional())
}

fn of_blank_window(probed: &Probed) -> Option<Explanation> {
    probed.obstacle.filter(|it| matches!(it, Obstacle::Geometry(_)))?;
    zero_matrix(probed.program()?)?.1.label("0 pixels").on(Grounds::Geometry)
}
