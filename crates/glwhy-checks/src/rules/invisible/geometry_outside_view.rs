use super::prelude::*;

rule! {
    /// The window is blank, because the draw lies outside the view volume.
    ///
    /// After the division by w, only x, y and z from -1 to 1 are drawn. Pixel coordinates need a projection that maps them
    /// there, and distances must lie between the near and far planes.
    ///
    /// ## Fix
    /// Compare the sample positions with the range, and correct the matrix or the data that the finding lists.
    ///
    /// ## Example
    /// ```diff es20
    ///  GLuint made = use("attribute vec2 position; uniform vec2 offset;"
    ///                    "void main() { gl_Position = vec4(position + offset, 0.0, 1.0); }",
    ///                    "void main() { gl_FragColor = vec4(1.0); }");
    ///  triangle();
    /// -glUniform2f(glGetUniformLocation(made, "offset"), 32, 0);
    /// +glUniform2f(glGetUniformLocation(made, "offset"), 32.0 / SIZE, 0);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the triangle of this draw is off screen, to the right of the view volume
    ///
    /// ```diff compat21
    ///  glMatrixMode(GL_PROJECTION);
    /// -glOrtho(-1, 1, -1, 1, 1, 10);
    /// +glOrtho(-1, 1, -1, 1, 1, 100);
    ///  EACH_FRAME {
    ///      glBegin(GL_TRIANGLES);
    ///      glVertex3f(-1, -1, -50), glVertex3f(1, -1, -50), glVertex3f(0, 1, -50);
    ///      glEnd();
    ///  }
    /// ```
    /// > the triangle of this draw is clipped, beyond the far plane
    ///
    /// ```diff core33
    ///  triangle();
    ///  GLuint made = use("#version 330\n uniform mat4 lens; in vec2 position; out vec2 uv; void main() { uv = position;"
    /// -                  "gl_Position = vec4(position, -3, 1); }", FRAGMENT);
    /// +                  "gl_Position = lens * vec4(position, -3, 1); }", FRAGMENT);
    ///  set_perspective(made, "lens", 1.0f, 1.0f, 0.1f, 10.0f);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the program looks up `lens`, which the vertex shader declares but leaves out of gl_Position
    "geometry-outside-view": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    let Some(Obstacle::Geometry(fate @ Fate::Outside(side))) = probed.obstacle else { return None };
    let positions = probed.evidence.positions.as_ref()?;
    let (place, axis) = match side {
        Side::Left => ("off screen, to the left of the view volume", 0),
        Side::Right => ("off screen, to the right of the view volume", 0),
        Side::Below => ("off screen, below the view volume", 1),
        Side::Above => ("off screen, above the view volume", 1),
        Side::Near => ("clipped, on the camera's side of the near plane", 2),
        Side::Far => ("clipped, beyond the far plane", 2),
    };
    let least = number_text(if axis == 2 { positions.near? } else { -1.0 });
    let range = positions.span(axis).map(|span| {
        let (letter, span) = (["x", "y", "z"][axis], range_text(span));
        format!("{letter} / w is {span}, outside the clip range of {least} to 1")
    });
    let diagnosis = Diagnosis::new(format!("{} {place}", primitives(probed, Some(fate), "is/are"))).note_if(range);
    let help = match axis {
        2 => "move the model, or widen the projection's near and far planes so that they hold it",
        _ => "bring the positions into -1 to 1: pixel or world coordinates need a projection matrix",
    };
    blame_positions(probed, fate, diagnosis.help(help)).label("0 pixels").on(Grounds::Geometry)
}
