use super::prelude::*;

rule! {
    /// The vertex shader gives positions that are NaN or infinite, and GL drops such primitives.
    ///
    /// Where a division by zero or its like is found, that is reported instead. Otherwise they come from an input that holds
    /// NaN already, or from numbers that overflow.
    ///
    /// ## Fix
    /// Follow the inputs that the finding lists back to where the value goes wrong.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = use("#version 330 core\n in vec2 position; uniform float zoom;"
    ///                    "void main() { gl_Position = vec4(position * zoom * zoom, 0.0, 1.0); }", FRAGMENT);
    ///  triangle();
    /// -glUniform1f(glGetUniformLocation(made, "zoom"), 1e30);
    /// +glUniform1f(glGetUniformLocation(made, "zoom"), 1);
    ///  EACH_FRAME { glDrawArrays(GL_TRIANGLES, 0, 3); }
    /// ```
    /// > the triangle of this draw has a position that is NaN or infinite
    "position-not-finite": Warning,
    OnProbe(check),
}

fn check(probed: &Probed) -> Option<Explanation> {
    let fate = Fate::NotFinite;
    probed.obstacle.filter(|&it| it == Obstacle::Geometry(fate))?;
    let subject = primitives(probed, Some(fate), "has/have");
    blame_positions(probed, fate, Diagnosis::new(format!("{subject} a position that is NaN or infinite")))
        .label("0 pixels")
        .help("look for a division by zero, or a zero vector that is normalised, in these inputs or the shader")
        .on(Grounds::State)
}
