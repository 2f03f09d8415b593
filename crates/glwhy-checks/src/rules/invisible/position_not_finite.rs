use super::prelude::*;

rule! {
    /// The vertex shader gives positions that are NaN or infinite, and GL drops such primitives.
    ///
    /// They come from dividing by zero, from normalising a vector of length zero, or from an input that holds NaN already.
    ///
    /// ## Fix
    /// Follow the inputs that the finding lists back to the division.
    ///
    /// ## Example
    /// ```diff core33
    ///  GLuint made = use("#version 330 core\n in vec2 position; uniform vec2 window;"
    ///                    "void main() { gl_Position = vec4(position * 64.0 / window, 0.0, 1.0); }", FRAGMENT);
    ///  triangle();
    /// -glUniform2f(glGetUniformLocation(made, "window"), 0, 0);
    /// +glUniform2f(glGetUniformLocation(made, "window"), SIZE, SIZE);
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
