use super::prelude::*;

rule! {
    /// The vertex shader multiplies its matrices by a vector whose fourth component is 0, and the draw is lost.
    ///
    /// `vec4(position, 0.0)` is a direction. Matrices turn it but cannot move it, and a perspective puts it beyond the
    /// far plane.
    ///
    /// ## Fix
    /// Write `vec4(position, 1.0)`.
    ///
    /// ## Example
    /// ```diff es20
    ///  GLuint made = use("attribute vec3 position; uniform mat4 camera;"
    /// -    "void main() { gl_Position = camera * vec4(position, 0.0); }",
    /// +    "void main() { gl_Position = camera * vec4(position, 1.0); }",
    ///      "void main() { gl_FragColor = vec4(1.0); }");
    ///  triangle();
    ///  float camera[] = {1, 0, 0, 0, 0, 1, 0, 0, 0, 0, -1.2, -1, 0, 0, 1.4, 3};
    ///  glUniformMatrix4fv(glGetUniformLocation(made, "camera"), 1, GL_FALSE, camera);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the vertex shader gives the position a w of 0, so `camera` cannot move it into view
    "position-given-as-direction": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    let covers_nothing = probed.evidence.outline == Some(0) && probed.obstacle.is_none();
    if !covers_nothing && !matches!(probed.obstacle, Some(Obstacle::Geometry(_))) {
        return None;
    }
    let (program, shader) = (probed.program()?, probed.last_vertex_stage()?);
    let mut products = shader.facts()?.products().iter().filter(|it| !it.is_row_vector);
    let (product, w) = products.find_map(|it| Some((it, it.zero_w?)))?;
    let (mover, _) = program.matrices().find(|(uniform, matrix)| {
        product.matrices.iter().any(|name| name == uniform.name())
            && matrix.perspective().is_none()
            && matrix.translation() != [0.0; 3]
    })?;
    let stage = shader.source.stage()?;
    Diagnosis::new(format!("the {stage} shader gives the position a w of 0, so {mover} cannot move it into view"))
        .quote(shader, w, "0 makes it a direction")
        .label("0 pixels")
        .help("make the fourth component 1, as in vec4(position, 1.0)")
        .on(Grounds::Geometry)
}
