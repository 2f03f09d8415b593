use super::prelude::*;

rule! {
    /// The window is blank, because the draw's primitives have no area, or are too small to cover a pixel's centre.
    ///
    /// All corners meet when the positions are all alike: a buffer of zeros, indices of zero, or a scale of zero. A shape is
    /// tiny when coordinates from -1 to 1 go through a projection that is made for pixels.
    ///
    /// ## Fix
    /// Compare the sample positions with the data that you meant, and check the scale.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = use("#version 330 core\n in vec2 position; uniform float scale;"
    ///                    "void main() { gl_Position = vec4(position * scale, 0.0, 1.0); }", FRAGMENT);
    ///  triangle();
    /// -glUniform1f(glGetUniformLocation(made, "scale"), 1 / 2);
    /// +glUniform1f(glGetUniformLocation(made, "scale"), 1 / 2.0f);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the triangle of this draw is degenerate, with all corners at the same position
    "geometry-covers-no-pixel": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    let Some(Obstacle::Geometry(fate @ (Fate::Point | Fate::Flat | Fate::InView))) = probed.obstacle else {
        return None;
    };
    let positions = probed.evidence.positions.as_ref()?;
    let subject = primitives(probed, Some(fate), "is/are");
    let sizes_itself = probed.profile().is_es() || probed.is_on(GL_PROGRAM_POINT_SIZE);
    let size = positions.largest(&probed.viewport_rect()?);
    let (message, help) = match fate {
        Fate::Point => (
            format!("{subject} degenerate, with all corners at the same position"),
            "check that the position array, the indices and the scale hold what you meant",
        ),
        Fate::Flat => (
            format!("{subject} degenerate, with zero area: the corners lie on one line, as when seen edge-on"),
            "check the order and layout of the vertices, and that no axis is scaled by 0",
        ),
        _ if positions.corners == 1 && sizes_itself => {
            (format!("{subject} in view, but gl_PointSize gives them no size"), "set gl_PointSize in the vertex shader")
        }
        _ if positions.corners > 1 && size[0].min(size[1]) < 2.0 => {
            let [width, height] = size.map(number_text);
            (
                format!("{subject} too small to cover a pixel: the largest is {width} x {height} pixels"),
                "scale the shape up, or use a projection that fits its units",
            )
        }
        _ => return None,
    };
    blame_positions(probed, fate, Diagnosis::new(message)).label("0 pixels").help(help).on(Grounds::Geometry)
}
