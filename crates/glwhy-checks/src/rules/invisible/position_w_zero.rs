use super::prelude::*;

rule! {
    /// The fourth component of every position is 0, which puts the draw at infinity.
    ///
    /// GL divides x, y and z by w. A point is written `vec4(position, 1.0)`; with 0 it is a direction. Under a perspective, w
    /// is the distance from the camera, so it is also 0 for a flat shape that lies in the camera's own plane.
    ///
    /// ## Fix
    /// Give positions a w of 1, and put the shape in front of the camera.
    ///
    /// ## Example
    /// ```diff es20
    ///  use("attribute vec2 position;"
    /// -    "void main() { gl_Position = vec4(position, 0.5, 0.0); }",
    /// +    "void main() { gl_Position = vec4(position, 0.5, 1.0); }",
    ///      "void main() { gl_FragColor = vec4(1.0); }");
    ///  triangle();
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the vertex shader gives gl_Position a w of 0
    "position-w-zero": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    let fate = Fate::ZeroW;
    probed.obstacle.filter(|&it| it == Obstacle::Geometry(fate))?;
    let example = probed.evidence.positions.as_ref()?.example(fate);
    let matrices = probed.program().into_iter().flat_map(|program| program.matrices()).map(|(_, matrix)| matrix);
    let fixed = probed.uses_fixed_matrices().then(|| probed.fixed_matrix(GL_PROJECTION_MATRIX)).flatten();
    let has_perspective = matrices.chain(fixed).any(|matrix| matrix.perspective().is_some());
    let writer = match probed.last_vertex_stage().and_then(|shader| shader.source.stage()) {
        Some(stage) => format!("the {stage} shader gives gl_Position"),
        None => "the matrices give each position".to_owned(),
    };
    let (message, help) = if example.iter().all(|corner| *corner == [0.0; 4]) {
        (
            format!("{writer} a w of 0, and x, y and z of 0 too, so the draw collapses to nothing"),
            "look for a matrix that is all zeros, and make sure that gl_Position is assigned",
        )
    } else if has_perspective && example.iter().all(|corner| corner[2] < 0.0) {
        (
            format!(
                "{} at the camera itself, where w is 0, before the near plane",
                primitives(probed, Some(fate), "is/are")
            ),
            "move the shape along -z or the camera back, so that it is beyond the near plane",
        )
    } else {
        (
            format!("{writer} a w of 0, which puts every vertex at infinity"),
            "make the fourth component 1, as in vec4(position, 1.0)",
        )
    };
    blame_positions(probed, fate, Diagnosis::new(message)).label("0 pixels").help(help).on(Grounds::Geometry)
}
