use crate::rules::prelude::*;
use crate::state::{Matrix, Program};

rule! {
    /// A vertex shader applies the projection before the model or view matrix.
    ///
    /// In `a * b * v`, the matrix next to the vector acts first. So the order in the shader is the reverse of the
    /// order of the steps.
    ///
    /// ## Fix
    /// Write `projection * view * model * position`.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = use("#version 330\n uniform mat4 projection, view; in vec4 position; out vec2 uv; void main() {"
    /// -                  "uv = position.xy; gl_Position = view * projection * position; }", FRAGMENT);
    /// +                  "uv = position.xy; gl_Position = projection * view * position; }", FRAGMENT);
    ///  set_perspective(made, "projection", 1.0f, 1.0f, 0.1f, 10.0f);
    ///  set_matrix(made, "view", (float[]){1, 0, 0, 0,  0, 1, 0, 0,  0, 0, 1, 0,  0, 0, -3, 1});
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the matrices are multiplied in reverse order: the projection `projection` is applied before `view`
    "matrices-in-reverse-order": Warning,
    OnDraw(|draw| draw.find_in_programs(check)),
}

fn check(program: &Program) -> Option<Diagnosis> {
    let matrices: Vec<_> = program.matrices().collect();
    let (lens, _) = matrices.iter().find(|(_, matrix)| matrix.perspective().is_some())?;
    // A matrix after the projection may be meant, to flip, turn or shift the picture or to rescale its depths.
    let placements = || matrices.iter().filter(|(_, matrix)| matrix.is_affine() && moves_in_depth(matrix));
    placements().next()?;
    let shader = program.shader(glwhy_glsl::ShaderStage::Vertex)?;
    shader.facts()?.products().iter().filter(|it| it.is_position && !it.is_row_vector).find_map(|product| {
        let place = |name: &str| product.matrices.iter().position(|it| it == name);
        let lens_at = place(lens.name())?;
        let (late, _) = placements().find(|(it, _)| place(it.name()).is_some_and(|at| at < lens_at))?;
        let message =
            format!("the matrices are multiplied in reverse order: the projection {lens} is applied before {late}");
        Some(
            Diagnosis::new(message)
                .quote(shader, product.place, "the rightmost matrix acts first")
                .about(lens.subject())
                .about(late.subject())
                .help("write projection * view * model * position")
                .tried(Trial::of_uniform(late).or_if_unseen()),
        )
    })
}

/// Whether a matrix turns about x or y, or steps further along z than clip space is deep.
fn moves_in_depth(matrix: &Matrix) -> bool {
    (0..2).any(|axis| matrix.at(axis, 2) != 0.0 || matrix.at(2, axis) != 0.0) || matrix.at(3, 2).abs() > 1.0
}
