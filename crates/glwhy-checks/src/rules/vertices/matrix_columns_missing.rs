use super::inputs::{matrices, quote_input, unfed};
use crate::rules::prelude::*;

rule! {
    /// Only some columns of a matrix input have an array.
    ///
    /// A `mat4` input takes up four consecutive locations, one for each column. Each must be described, enabled and given
    /// its divisor. The others read (0, 0, 0, 1), which flattens the geometry.
    ///
    /// ## Fix
    /// Set up each column in a loop.
    ///
    /// ## Example
    /// ```diff core33
    ///  const char *PLACED = "#version 330 core\n"
    ///      "layout(location = 0) in vec4 position; layout(location = 1) in mat4 model;\n"
    ///      "void main() { gl_Position = model * position; }";
    ///
    ///  use(PLACED, FRAGMENT);
    ///  triangle();
    ///  buffer(GL_ARRAY_BUFFER, 64, (float[16]){[0] = 1, [5] = 1, [10] = 1, [15] = 1});
    /// -for (size_t column = 0; column < 1; column++) {
    /// +for (size_t column = 0; column < 4; column++) {
    ///      glVertexAttribPointer(1 + column, 4, GL_FLOAT, GL_FALSE, 64, (void *)(16 * column));
    ///      glEnableVertexAttribArray(1 + column);
    ///      glVertexAttribDivisor(1 + column, 1);
    ///  }
    ///  glDrawArraysInstanced(GL_TRIANGLES, 0, 3, 1);
    /// ```
    /// > `model` is a mat4 with a column at each of locations 1 to 4, but the array is not enabled at 2, 3 and 4
    "matrix-columns-missing": Warning,
    OnDraw(check),
}

fn check(draw: &Draw) -> Option<Diagnosis> {
    matrices(draw).find_map(|columns| {
        let (fed, last) = (columns.iter().find(|column| column.enabled)?, columns.last()?.index);
        let missing: Vec<u32> = unfed(draw).filter(|it| it.input == fed.input).map(|it| it.index).collect();
        // The default value is the right last column of an affine matrix.
        if missing.is_empty() || (columns.len() == 4 && missing == [last]) {
            return None;
        }
        let (input, glsl) = (fed.input.as_ref()?, fed.input_type()?);
        let shape =
            format!("`{}` is a {glsl} with a column at each of locations {} to {last}", input.name, input.location);
        let diagnosis = Diagnosis::new(format!("{shape}, but the array is not enabled at {}", listed(&missing, "and")))
            .caused_by(draw.described_by(fed), format!("location {} was described here", fed.index))
            .about(draw.input_subject())
            .help("describe and enable each column as an attribute of its own, with the same stride and divisor")
            .tried(Trial::of_attribute(fed));
        Some(quote_input(diagnosis, draw, fed, "declared here"))
    })
}
