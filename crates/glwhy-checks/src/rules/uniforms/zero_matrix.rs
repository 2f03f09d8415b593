use crate::rules::prelude::*;
use crate::state::Program;

rule! {
    /// Every position is multiplied by a matrix that is all zeros.
    ///
    /// All vertices then fall on one point, and nothing is drawn. The usual cause is a matrix that was never made the
    /// identity: translating or rotating a zero matrix leaves it zero. GLM does not initialise `glm::mat4 m;`.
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
    "zero-matrix": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
}

fn check(program: &Program) -> Option<Diagnosis> {
    let (uniform, _) =
        program.matrices().find(|(it, matrix)| matrix.is_zero() && it.set_by().is_some() && it.scales_position())?;
    let diagnosis =
        Diagnosis::new(format!("the matrix {uniform} is all zeros, and every position is multiplied by it"))
            .note(
                "all vertices fall on one point; a matrix that changes nothing, the identity, has ones on its diagonal",
            )
            .help("start from the identity, as with glm::mat4(1.0f), before translating or rotating");
    Some(uniform.blame(diagnosis).tried(Trial::vanishes()).provisional())
}
