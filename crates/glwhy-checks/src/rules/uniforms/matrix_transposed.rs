use crate::rules::prelude::*;
use crate::state::{MatrixFlaw, Program, vector_text};

rule! {
    /// A transform's rows and columns are exchanged.
    ///
    /// GL reads a matrix column by column, so one that is written row by row in C arrives transposed. Writing
    /// `vector * matrix` in the shader transposes it too. The translation then lands in w, and the picture is skewed
    /// or clipped away.
    ///
    /// ## Fix
    /// Pass `GL_TRUE` as `transpose` for a row-major matrix and `GL_FALSE` for a column-major one, such as GLM's. In
    /// the shader, write `matrix * vector`.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLint transform = glGetUniformLocation(use(TRANSFORMED, FRAGMENT), "transform");
    ///  float rows[] = {1, 0, 0, 0.25,  0, 1, 0, 0,  0, 0, 1, 0,  0, 0, 0, 1};
    /// -glUniformMatrix4fv(transform, 1, GL_FALSE, rows);
    /// +glUniformMatrix4fv(transform, 1, GL_TRUE, rows);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the matrix `transform` looks transposed: it was uploaded in row-major order with `transpose` GL_FALSE
    ///
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = use("#version 330\n uniform mat4 transform; in vec4 position; out vec2 uv; void main() {"
    /// -                  "uv = position.xy; gl_Position = position * transform; }", FRAGMENT);
    /// +                  "uv = position.xy; gl_Position = transform * position; }", FRAGMENT);
    ///  set_matrix(made, "transform", (float[]){1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0.25, 0, 0, 1});
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the shader multiplies in the order vector * `transform`, which applies the matrix transposed
    "matrix-transposed": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
}

fn check(program: &Program) -> Option<Diagnosis> {
    let (uniform, matrix) = program.matrices().find(|(uniform, matrix)| {
        // A matrix that flattens a model into its shadow has numbers in the bottom row too.
        !matrix.is_singular() && uniform.flaw() == Some(MatrixFlaw::Transposed) && uniform.scales_position()
    })?;
    let is_row_vector = uniform.multiplies_row_vectors()?;
    let applied = if is_row_vector { matrix.transposed() } else { matrix };
    let was_flipped = uniform.set_by().and_then(|it| it.call().int(Arg::Transpose)).is_some_and(|it| it != 0);
    let (message, help) = match (is_row_vector, was_flipped) {
        (true, _) => (
            format!("the shader multiplies in the order vector * {uniform}, which applies the matrix transposed"),
            "write the matrices first and the vector last",
        ),
        (false, true) => (
            format!("the matrix {uniform} looks transposed: it was already column-major, and `transpose` is GL_TRUE"),
            "pass GL_FALSE as `transpose`",
        ),
        (false, false) => (
            format!(
                "the matrix {uniform} looks transposed: it was uploaded in row-major order with `transpose` GL_FALSE"
            ),
            "store the matrix column by column, or (except in ES 2.0) pass GL_TRUE as `transpose`",
        ),
    };
    let w_row = vector_text((0..4).map(|column| applied.at(column, 3)));
    let kind = if applied.transposed().is_affine() { "translation" } else { "perspective projection's last column" };
    let diagnosis =
        Diagnosis::new(message).note(format!("w is computed from {w_row}, which looks like a {kind}")).help(help);
    let trial = Trial::of([Change::uniform(&uniform, 0, matrix.transposed().values())]).saying("with it transposed");
    Some(uniform.blame(diagnosis).tried(trial.or_if_unseen().untried(Untried::Warning)).provisional())
}
