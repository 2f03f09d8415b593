use crate::rules::prelude::*;
use glwhy_glsl::ShaderStage;

rule! {
    /// A geometry shader is sent another kind of primitive than it declares.
    ///
    /// `layout(points) in` takes `GL_POINTS`, `lines` takes the line modes, and `triangles` the triangle modes. What
    /// the shader puts out does not matter here. After tessellation, it is sent what the tessellator makes.
    ///
    /// ## Fix
    /// Draw with the mode that the shader's input layout names, or change the layout.
    ///
    /// ## Example
    /// ```diff core33
    ///  triangle();
    ///  use_with(GL_GEOMETRY_SHADER, "#version 330\n layout(points) in; layout(points, max_vertices = 1) out;"
    ///           "out vec2 uv; void main() { uv = vec2(1); gl_Position = gl_in[0].gl_Position; EmitVertex(); }");
    /// -glDrawArrays(GL_TRIANGLES, 0, 3);
    /// +glDrawArrays(GL_POINTS, 0, 3);
    /// ```
    /// > takes points, but the draw's mode is GL_TRIANGLES
    "mode-unlike-geometry-input": Error,
    OnFailure(super::DRAWS, &[GL_INVALID_OPERATION], check),
}

/// Each input layout, and the modes that feed it. The first mode is what `GL_GEOMETRY_INPUT_TYPE` answers.
const INPUTS: [(&str, &[u32]); 5] = [
    ("points", &[GL_POINTS]),
    ("lines", &[GL_LINES, GL_LINE_STRIP, GL_LINE_LOOP]),
    ("lines_adjacency", &[GL_LINES_ADJACENCY, GL_LINE_STRIP_ADJACENCY]),
    ("triangles", &[GL_TRIANGLES, GL_TRIANGLE_STRIP, GL_TRIANGLE_FAN]),
    ("triangles_adjacency", &[GL_TRIANGLES_ADJACENCY, GL_TRIANGLE_STRIP_ADJACENCY]),
];

fn check(failure: &Failure) -> Option<Diagnosis> {
    let program = failure.current_program().or_else(|| failure.pipeline_program(ShaderStage::Geometry))?;
    let input = program.parameter(GL_GEOMETRY_INPUT_TYPE)? as u32;
    let (layout, modes) = INPUTS.into_iter().find(|(_, modes)| modes[0] == input)?;
    let mode_name = |&mode: &u32| name_in(Group::PrimitiveType, mode);
    let (sent, sender, help) = match failure.stage_program(ShaderStage::TessEvaluation) {
        Some(it) => {
            let made = match (it.parameter(GL_TESS_GEN_POINT_MODE)?, it.parameter(GL_TESS_GEN_MODE)? as u32) {
                (0, GL_ISOLINES) => GL_LINES,
                (0, _) => GL_TRIANGLES,
                _ => GL_POINTS,
            };
            (made, "tessellation makes", "change the geometry shader's input layout".to_owned())
        }
        None => {
            let help = format!("draw {}, or change the input layout", listed(modes.iter().map(mode_name), "or"));
            (failure.call.uint(Arg::Mode)?, "the draw's mode is", help)
        }
    };
    if modes.contains(&sent) {
        return None;
    }
    let message = format!("the geometry shader of {program} takes {layout}, but {sender} {}", mode_name(&sent));
    let diagnosis =
        Diagnosis::new(message).related(failure.history.set(Setting::Program), "put in use here").help(help);
    let Some(shader) = program.shader(ShaderStage::Geometry) else { return Some(diagnosis) };
    Some(diagnosis.quote(shader, shader.facts().and_then(|it| it.layout_item(layout)), "the input is declared here"))
}
